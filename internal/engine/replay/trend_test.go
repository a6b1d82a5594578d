package replay

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

func TestUpdatesComeBackFromTheirTrendsAndPackSmaller(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 9))
	var (
		written       []journal.Frame
		plain, shrunk []byte
	)
	trends := trends{}
	for tick := uint64(3); tick <= 24; tick += 3 {
		var updates []world.Update
		for id := range world.ID(40) {
			state := frames.State{Pose: frames.Pose{Position: frames.Local{37.1 * float64(id), 205000.3}}, Velocity: [2]float64{float64(id) / 8, 1}}
			state = state.After(float64(tick) / 60)
			state.Pose = replica.Rounded(state.Pose)
			updates = append(updates, world.Update{ID: 1 + id, Tick: tick, State: state, Sections: []uint64{uint64(id), tick / 12, 5}[:1+tick%2*2]})
		}
		// These lose bits in a difference.
		wild := world.Update{ID: 99, Tick: tick, State: frames.State{Spin: random.ExpFloat64() * float64(uint64(1)<<random.IntN(50))}}
		frame := journal.Frame{Events: []journal.Event{{Updates: updates}, {Updates: []world.Update{wild}}}}
		written = append(written, frame)
		plain, shrunk = frameCodec.Append(plain, &frame), frameCodec.Append(shrunk, trends.shrink(&frame))
	}
	if read, err := takeFrames(frameCodec, shrunk); err != nil || !reflect.DeepEqual(read, written) {
		t.Errorf("the frames came back otherwise, or with %v", err)
	}
	p := newPacker()
	if before, after := len(p.pack(framesBlock, plain)), len(p.pack(framesBlock, shrunk)); 3*after > 2*before {
		t.Errorf("they pack to %d bytes, and to %d as they were", after, before)
	}
}
