package replay

import (
	"cmp"
	"encoding/json"
	"reflect"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
)

// The codecs that this build writes with.
var (
	frameCodec    = codec.Of[journal.Frame]()
	measuresCodec = codec.Of[journal.Measures]()
)

// layout names every field that a recording stores, so that it can be read after the engine and the game have changed.
type layout struct {
	Frame    codec.Schema     `json:"frame"`
	Measures codec.Schema     `json:"measures"`
	Declared []world.Declared `json:"declared"`

	frames   codec.Typed[journal.Frame]
	measures codec.Typed[journal.Measures]
}

func layoutOf(declared []world.Declared) *layout {
	return &layout{frameCodec.Schema, measuresCodec.Schema, declared, frameCodec, measuresCodec}
}

func (l *layout) block(p packer) []byte {
	data, _ := json.Marshal(l) // it holds nothing that JSON cannot
	return p.pack(layoutBlock, data)
}

func readLayout(data []byte) (*layout, error) {
	l := &layout{}
	if err := json.Unmarshal(data, l); err != nil {
		return nil, err
	}
	var framesErr, measuresErr error
	l.frames.Codec, framesErr = frameCodec.From(l.Frame)
	l.measures.Codec, measuresErr = measuresCodec.From(l.Measures)
	return l, cmp.Or(framesErr, measuresErr)
}

// fits reports whether a game declares exactly what the recording's did.
func (l *layout) fits(game *world.Game) bool {
	return reflect.DeepEqual(l.Declared, game.Layout())
}

// takeAll reads values until data ends.
func takeAll[T any](c codec.Typed[T], data []byte) (list []T, err error) {
	for len(data) > 0 && err == nil {
		if len(list) == maxBatch {
			return nil, codec.ErrMalformed
		}
		var value T
		data, err = c.Take(data, &value)
		list = append(list, value)
	}
	return list, err
}

// takeFrames reads those of one block.
func takeFrames(c codec.Typed[journal.Frame], data []byte) ([]journal.Frame, error) {
	frames, err := takeAll(c, data)
	trends := trends{}
	for i := range frames {
		trends.expand(&frames[i])
	}
	return frames, err
}
