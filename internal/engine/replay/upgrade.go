package replay

import (
	"bytes"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay/format1"
	"github.com/orrery/orrery/internal/engine/world"
)

// upgrader writes a recording of format 1 again, in the present one.
type upgrader struct {
	*Recording
	archive    *archive
	reader     *format1.Reader
	written    int // frames
	keyframeAt time.Duration
}

// upgrade returns the same drawn frames as a journal, in memory.
func (r *Recording) upgrade() (*Recording, error) {
	var out bytes.Buffer
	// Format 1 has no component that is sent once, which is all that the archive asks a game about.
	u := upgrader{Recording: r, archive: newArchive(&world.Game{}, layoutOf(format1.Declarations()), func(block []byte) { out.Write(block) })}
	u.archive.setInfo(r.Info)
	keyframes := r.keyframes
	for _, b := range r.batches {
		var err error
		for ; err == nil && len(keyframes) > 0 && keyframes[0].offset < b.offset; keyframes = keyframes[1:] {
			err = u.readKeyframe(keyframes[0])
		}
		if err == nil {
			err = u.readFrames(b)
		}
		if err != nil {
			return nil, fmt.Errorf("at %s: %w", FormatTime(r.Frames[b.frame].At), err)
		}
	}
	u.write(u.reader.Rest())
	return readBare(r.Name, bytes.NewReader(out.Bytes()), int64(out.Len()))
}

func (u *upgrader) readKeyframe(b block) error {
	inventory, err := u.part(b, 1)
	if err != nil {
		return err
	}
	if b.kind == keyframeBlock {
		return u.reader.CatchUp(inventory)
	}
	head, err := u.part(b, 0)
	if err != nil {
		return err
	}
	if u.reader != nil {
		u.write(u.reader.Rest())
	}
	u.archive.addKeyframe(nil)
	u.reader, err = format1.NewReader(head, inventory)
	return err
}

func (u *upgrader) readFrames(b block) error {
	scripts, err := u.part(b, 1)
	end := len(u.Frames)
	if next := lastAt(u.batches, b.frame) + 1; next < len(u.batches) {
		end = u.batches[next].frame
	}
	for i := b.frame; i < end && err == nil; i++ {
		scripts, err = u.reader.Read(scripts, &u.Frames[i])
	}
	if err == nil && len(scripts) > 0 {
		err = codec.ErrMalformed
	}
	if err == nil {
		u.write(u.reader.Ready())
	}
	return err
}

func (u *upgrader) write(frames []*journal.Frame) {
	for len(frames) > 0 {
		count := min(len(frames), maxBatch)
		u.archive.addFrames(batch{u.Frames[u.written:][:count], frames[:count]})
		if now := u.archive.now; now-u.keyframeAt >= keyframeTime {
			u.keyframeAt = now
			u.archive.addKeyframe(headAfter(frames[count-1]))
		}
		u.written, frames = u.written+count, frames[count:]
	}
}
