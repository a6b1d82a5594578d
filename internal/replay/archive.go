package replay

import (
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/replay/coder"
)

const (
	// RecentTime is how far back a bug report reaches.
	RecentTime = 30 * time.Second
	// recentSize is the packed bytes past which less than that is kept.
	recentSize = 64 << 20
)

// archive is the recorder's background half: it packs blocks, passes them to the file, and keeps the recent ones.
type archive struct {
	packer packer
	file   *file
	info   Info
	frames int
	now    time.Duration

	changed  client.Inventory // since the newest keyframe
	base     client.Inventory // as of the oldest that is kept
	segments []segment
	size     int
}

// segment is a keyframe and the frames up to the next, as blocks.
type segment struct {
	at     time.Duration
	blocks [][]byte
}

func (a *archive) setInfo(info Info) {
	a.info = info
	a.file.write(info.block())
}

func (a *archive) addKeyframe(at time.Duration, head []byte, fresh bool) {
	kind, changes := startBlock, []byte(nil)
	if !fresh {
		kind, changes = keyframeBlock, a.changed.Append(nil)
	}
	a.changed = client.Inventory{Partial: true}
	a.segments = append(a.segments, segment{at: at})
	a.keep(a.packer.pack(kind, head, changes))
}

func (a *archive) addFrames(b batch) {
	_ = a.changed.Apply(b.changes) // the client has just written them
	if a.frames, a.now = a.frames+len(b.frames), b.frames[len(b.frames)-1].At; a.frames > maxFrames {
		a.file.stop(fmt.Errorf("it has reached the limit of %d drawn frames", maxFrames))
	}
	measures := coder.Writer(nil)
	codeFrames(measures, &b.frames)
	a.keep(a.packer.pack(framesBlock, measures.Data, b.scripts))
}

func (a *archive) keep(block []byte) {
	a.file.write(block)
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
		a.base = client.Inventory{}
	}
	changes, _ := a.packer.unpack(keyframe[blockHeader:], 1, maxBlock) // they were packed here
	_ = a.base.Apply(changes)
}

func (a *archive) recent() []byte {
	data := append(preamble(), a.info.block()...)
	for i, s := range a.segments {
		for j, block := range s.blocks {
			if i+j == 0 {
				head, _ := a.packer.unpack(block[blockHeader:], 0, maxBlock)
				block = a.packer.pack(startBlock, head, a.base.Append(nil))
			}
			data = append(data, block...)
		}
	}
	return append(data, newBlock(endBlock, nil)...)
}
