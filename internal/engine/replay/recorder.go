package replay

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/version"
)

const (
	// A batch of frames is written after this much game or real time, or with this many events and updates.
	batchTime   = 400 * time.Millisecond
	batchEvents = 8 << 10
	eventSize   = 100 // bytes of notes that count as one

	// A keyframe is due after this much game time, or this many frames of a paused game.
	keyframeTime   = 5 * time.Second
	keyframeFrames = 4096

	maxNotes = 256 // of each of the info's lists
)

// Options sets up a Recorder.
type Options struct {
	Game      *world.Game
	Path      string // of the file to write; empty for none
	Engine    string // the physics engine's name
	Arguments []string
	// FileOnly keeps nothing for Recent.
	FileOnly bool
	Server   bool // it is a server's, of the whole world
}

// Recorder records one world after another, and belongs to their goroutine.
// That only hands frames over: encoding, packing and writing happen on others.
type Recorder struct {
	options Options
	info    Info
	archive *archive
	file    *file // nil without a path
	work    chan func()
	done    chan struct{}

	now   time.Duration
	shake uint32
	total int // frames

	resume func() *journal.Resume // nil unless the rules can start from a keyframe
	last   *journal.Frame         // of this world, or nil

	batch      batch
	events     int
	batchStart time.Time
	keyframeAt time.Duration
	frames     int // since the last keyframe

	checkpointAt   time.Duration
	nextCheckpoint atomic.Int64 // the file's size from which one is due
}

// NewRecorder starts a recorder. If the file cannot be written, Err says so,
// and the last 30 s are kept all the same. Call Close when done.
func NewRecorder(options Options) *Recorder {
	r := &Recorder{options: options, work: make(chan func(), 256), done: make(chan struct{}), info: Info{
		Build: version.String(), Platform: runtime.GOOS + "/" + runtime.GOARCH, Protocol: wire.Protocol, Engine: options.Engine,
		Game: options.Game.Name, Rules: wire.Sum(options.Game.Signature()), Started: time.Now().UTC().Truncate(time.Second), Arguments: scrubAll(options.Arguments),
		Server: options.Server,
	}}
	if options.Path != "" {
		r.file = createFile(options.Path)
	}
	r.archive = newArchive(options.Game, layoutOf(options.Game.Layout()), r.file.write)
	r.archive.keeps = !options.FileOnly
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
	r.Begin()
	r.resume = c.Resume
	c.Record(r)
}

// Begin says that the frames from now on are of a new world.
func (r *Recorder) Begin() {
	r.resume, r.last = nil, nil
	r.addKeyframe(nil)
}

// Now returns the time of the last recorded frame.
func (r *Recorder) Now() time.Duration { return r.now }

// SetShake gives the pixels by which the picture jitters, to be stored with the frames from now on.
func (r *Recorder) SetShake(pixels float64) { r.shake = journal.Millionths(pixels) }

// NotePlugins adds those that are new to the info.
func (r *Recorder) NotePlugins(running []pluginhost.Status) {
	for _, s := range running {
		plugin := Plugin{Name: s.Name, Version: s.Version, Side: s.Side, Hash: s.Hash}
		if s.Hash != "" && len(r.info.Plugins) < maxNotes && !slices.Contains(r.info.Plugins, plugin) {
			r.info.Plugins = append(r.info.Plugins, plugin)
			r.writeInfo()
		}
	}
}

func (r *Recorder) writeInfo() {
	info := r.info
	r.work <- func() { r.archive.setInfo(info) }
}

// Record is for the client or the server to call.
func (r *Recorder) Record(frame *journal.Frame) {
	b := &r.batch
	if len(b.frames) == 0 {
		r.batchStart = time.Now()
	}
	b.frames, b.measures = append(b.frames, frame), append(b.measures, r.measure(frame))
	r.last = frame
	r.frames++
	r.total++
	r.events += b.measures[len(b.measures)-1].Notes.Size() / eventSize
	for i := range frame.Events {
		r.events += 1 + len(frame.Events[i].Updates)
		if welcome := frame.Events[i].Welcome; welcome != nil {
			r.noteWelcome(welcome)
		}
	}
	if r.total > maxFrames {
		r.file.stop(fmt.Errorf("it has reached the limit of %d drawn frames", maxFrames))
	}
	switch {
	case frame.Plan.First > 1 && (r.now-r.keyframeAt >= keyframeTime || r.frames >= keyframeFrames):
		head := headAfter(frame)
		if r.resume != nil {
			head.Events = []journal.Event{{Resume: r.resume()}}
		}
		r.addKeyframe(head)
	case r.now-b.measures[0].At >= batchTime || time.Since(r.batchStart) >= batchTime || r.events >= batchEvents || len(b.frames) == maxBatch:
		r.Flush()
	}
}

// headAfter returns a frame that shows the same as another, and in which nothing happens.
func headAfter(frame *journal.Frame) *journal.Frame {
	head := &journal.Frame{Key: true, Plan: frame.Plan, Drawn: frame.Drawn, Gauges: frame.Gauges}
	head.Plan.First = frame.Plan.First + uint64(frame.Plan.Count)
	head.Plan.Count = 0
	head.Plan.Resync = false
	return head
}

func (r *Recorder) measure(frame *journal.Frame) journal.Measures {
	before, plan := r.last, &frame.Plan
	if before == nil {
		before = &journal.Frame{Plan: *plan}
	}
	m := frame.Gauges.Since(&before.Gauges)
	interval := max(plan.Now-before.Plan.Now, 0)
	r.now += interval
	m.At = r.now
	m.Interval = wire.InMicros(interval)
	m.Tick = max(plan.First+uint64(plan.Count), 1) - 1
	m.Shake = r.shake
	m.Notes, frame.Notes = frame.Notes, nil
	return m
}

func (r *Recorder) noteWelcome(w *wire.Welcome) {
	r.info.Player, r.info.Scenario = Scrub(w.Name), w.Scenario
	if len(r.info.Stays) < maxNotes {
		r.info.Stays = append(r.info.Stays, Stay{At: r.now.Seconds(), Run: w.Run})
	}
	r.writeInfo()
}

func (r *Recorder) addKeyframe(head *journal.Frame) {
	r.Flush()
	r.keyframeAt, r.frames = r.now, 0
	r.work <- func() { r.archive.addKeyframe(head) }
}

// Flush hands over the frames so far, to be written.
func (r *Recorder) Flush() {
	if full := r.batch; len(full.frames) > 0 {
		r.batch, r.events = batch{}, 0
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
