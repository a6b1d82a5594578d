package replay

import (
	"math"
	"runtime"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/internal/wire"
)

const (
	// A batch of frames is written after this much game or real time, or at this size in bytes.
	batchTime = 400 * time.Millisecond
	batchSize = 1 << 20

	// A keyframe is due after this much game time, or this many frames of a paused game, or bytes.
	keyframeTime   = 5 * time.Second
	keyframeFrames = 4096
	keyframeSize   = 16 << 20
	// patience is how many times overdue a keyframe gets before it stops waiting for a settled client.
	patience = 4
)

// Options sets up a Recorder.
type Options struct {
	Path      string // of the file to write; empty for none
	Build     string
	Engine    string // the physics engine's name
	Arguments []string
}

// Recorder records one client after another, and belongs to their goroutine.
// That only copies bytes: packing and writing happen on others.
type Recorder struct {
	info    Info
	client  *client.Client
	named   bool // the info has this client's player
	archive *archive
	file    *file // nil without a path
	work    chan func()
	done    chan struct{}

	now   time.Duration
	shake int32

	batch      batch
	batchStart time.Time
	keyframeAt time.Duration
	frames     int // since the last keyframe
	size       int
}

// batch is the drawn frames that have yet to be handed over.
type batch struct {
	frames           []Frame
	scripts, changes []byte
}

// NewRecorder starts a recorder. If the file cannot be written, Err says so,
// and the last 30 s are kept all the same. Call Close when done.
func NewRecorder(options Options) *Recorder {
	r := &Recorder{work: make(chan func(), 256), done: make(chan struct{}), info: Info{
		Build: options.Build, Platform: runtime.GOOS + "/" + runtime.GOARCH, Protocol: wire.Protocol, Engine: options.Engine,
		Started: time.Now().UTC().Truncate(time.Second), Arguments: scrubAll(options.Arguments),
	}}
	if options.Path != "" {
		r.file = createFile(options.Path)
	}
	r.archive = &archive{packer: newPacker(), file: r.file}
	r.file.write(preamble())
	r.archive.setInfo(r.info)
	go func() {
		defer close(r.done)
		for job := range r.work {
			job()
		}
	}()
	return r
}

// Attach records a client from its first frame on, after whatever came before.
func (r *Recorder) Attach(c *client.Client) {
	r.client, r.named = c, false
	c.Record(r)
}

// Now returns the time of the last recorded frame.
func (r *Recorder) Now() time.Duration { return r.now }

// SetShake gives the pixels by which the picture jitters, to be stored with the frames from now on.
func (r *Recorder) SetShake(pixels float64) {
	if r.shake = 0; pixels > 0 {
		r.shake = int32(min(pixels*1e6, math.MaxInt32))
	}
}

// Frame is for the client to call.
func (r *Recorder) Frame(script, changes []byte, measures client.Measures) {
	b := &r.batch
	if len(b.frames) == 0 {
		r.batchStart = time.Now()
	}
	r.now, measures.Shake = r.now+measures.Interval.Duration(), r.shake
	w := coder.Writer(b.scripts)
	w.Bytes(&script)
	b.frames, b.scripts, b.changes = append(b.frames, Frame{r.now, measures}), w.Data, append(b.changes, changes...)
	r.frames, r.size = r.frames+1, r.size+len(script)
	if welcome := r.client.Welcome; welcome != nil && !r.named {
		r.named, r.info.Player, r.info.Scenario = true, Scrub(welcome.Name), welcome.Scenario
		info := r.info
		r.work <- func() { r.archive.setInfo(info) }
	}
	if r.now-b.frames[0].At >= batchTime || time.Since(r.batchStart) >= batchTime || len(b.scripts) >= batchSize || len(b.frames) == maxBatch {
		r.Flush()
	}
}

// KeyframeDue is for the client to call.
func (r *Recorder) KeyframeDue(settled bool) bool {
	overdue := max(int((r.now-r.keyframeAt)/keyframeTime), r.frames/keyframeFrames, r.size/keyframeSize)
	return overdue >= patience || overdue >= 1 && settled
}

// Keyframe is for the client to call.
func (r *Recorder) Keyframe(head []byte, fresh bool) {
	r.Flush()
	r.keyframeAt, r.frames, r.size = r.now, 0, 0
	at, kept := r.now, slices.Clone(head)
	r.work <- func() { r.archive.addKeyframe(at, kept, fresh) }
}

// Flush hands over the frames so far, to be written.
func (r *Recorder) Flush() {
	if full := r.batch; len(full.frames) > 0 {
		r.batch = batch{make([]Frame, 0, len(full.frames)+4), make([]byte, 0, min(len(full.scripts), 1<<16)+1024), nil}
		r.work <- func() { r.archive.addFrames(full) }
	}
}

// Recent returns a function that gives the last 30 s, up to now, as a recording.
// That function may wait, and any goroutine may call it, once.
func (r *Recorder) Recent() func() []byte {
	r.Flush()
	result := make(chan []byte, 1)
	r.work <- func() { result <- r.archive.recent() }
	return func() []byte { return <-result }
}

// Err says, in words for the player, why the file is no longer being written, or is nil.
func (r *Recorder) Err() error { return r.file.problem() }

// Close finishes the file, and returns what Err would.
func (r *Recorder) Close() error {
	r.Flush()
	close(r.work)
	<-r.done
	r.file.write(newBlock(endBlock, nil))
	r.file.close()
	return r.Err()
}
