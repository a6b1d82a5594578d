package replay

import (
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
)

const (
	// RecentTime is how far back a bug report reaches.
	RecentTime = 30 * time.Second
	// recentSize is the packed bytes past which less than that is kept.
	recentSize = 64 << 20
)

// archive is the recorder's background half: it packs blocks, hands them on, and keeps the recent ones.
type archive struct {
	game   *world.Game
	packer packer
	write  func(block []byte)
	start  []byte // what comes before the first info
	info   Info
	now    time.Duration

	changed          *inventory // since the newest keyframe
	measures, frames []byte     // room for encoding a batch

	// These stay empty unless it keeps what is recent.
	keeps    bool
	base     *inventory // as of the oldest keyframe that is kept
	segments []segment
	size     int
}

// segment is a keyframe and the frames up to the next, as blocks.
type segment struct {
	at     time.Duration
	blocks [][]byte
}

// batch is drawn frames that go into one block.
type batch struct {
	measures []journal.Measures
	frames   []*journal.Frame
}

func newArchive(game *world.Game, l *layout, write func([]byte)) *archive {
	a := &archive{game: game, packer: newPacker(), write: write, base: newInventory(game, false)}
	a.start = append(preamble(), l.block(a.packer)...)
	write(a.start)
	return a
}

func (a *archive) setInfo(info Info) {
	a.info = info
	a.write(info.block())
}

// addKeyframe takes the head of a keyframe or, for a new world, nil.
func (a *archive) addKeyframe(head *journal.Frame) {
	block := a.packer.pack(startBlock, nil, nil)
	if head != nil {
		block = a.packer.pack(keyframeBlock, frameCodec.Append(nil, head), encodeInventory(a.changed))
	}
	a.changed = newInventory(a.game, true)
	if a.keeps {
		a.segments = append(a.segments, segment{at: a.now})
	}
	a.keep(block)
}

func encodeInventory(v *inventory) []byte {
	return frameCodec.Append(nil, &journal.Frame{Events: v.events()})
}

func (a *archive) addFrames(b batch) {
	measures, frames := a.measures[:0], a.frames[:0]
	trends := trends{}
	for i, frame := range b.frames {
		a.changed.apply(frame.Events)
		a.now = b.measures[i].At
		measures = measuresCodec.Append(measures, &b.measures[i])
		frames = frameCodec.Append(frames, trends.shrink(frame))
	}
	a.keep(a.packer.pack(framesBlock, measures, frames))
	a.measures, a.frames = measures, frames
}

func (a *archive) keep(block []byte) {
	a.write(block)
	if !a.keeps {
		return
	}
	last := &a.segments[len(a.segments)-1]
	last.blocks, a.size = append(last.blocks, block), a.size+len(block)
	for len(a.segments) > 1 && (a.now-a.segments[1].at >= RecentTime || a.size > recentSize) {
		a.dropOldest()
	}
}

func (a *archive) dropOldest() {
	for _, block := range a.segments[0].blocks {
		a.size -= len(block)
	}
	a.segments = slices.Delete(a.segments, 0, 1)
	keyframe := a.segments[0].blocks[0]
	if blockKind(keyframe[0]) == startBlock {
		a.base = newInventory(a.game, false)
		return
	}
	var changes journal.Frame
	data, _ := a.packer.unpack(keyframe[blockHeader:], 1, maxBlock) // they were packed here
	_ = frameCodec.Read(data, &changes)
	a.base.apply(changes.Events)
}

func (a *archive) recent() []byte {
	data := slices.Concat(a.start, a.info.block())
	for i, s := range a.segments {
		for j, block := range s.blocks {
			if i+j == 0 && blockKind(block[0]) == keyframeBlock {
				head, _ := a.packer.unpack(block[blockHeader:], 0, maxBlock)
				block = a.packer.pack(startBlock, head, encodeInventory(a.base))
			}
			data = append(data, block...)
		}
	}
	return append(data, newBlock(endBlock, nil)...)
}
