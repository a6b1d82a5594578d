package replay

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/replay/coder"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/textfile"
)

// runUp is how long before its target a seek starts. A keyframe holds what the
// simulation needs; interpolation and fades take this long to be as they were.
const runUp = 1500 * time.Millisecond

// PlayOptions sets up a Player. Every field is optional.
type PlayOptions struct {
	Engine physics.Engine // that of the recording's Info; nil is the built-in solver
	Start  int            // the index of the frame to open at
	// Prepare gets each new client while it is still empty, and may set its Dresser.
	Prepare func(*client.Client)
	OnHash  func(client.Hash) // hears of every tick that is simulated
}

// Player plays a recording by simulating it again.
type Player struct {
	// Client is as the last frame played left it. A seek may put another in its place.
	Client *client.Client
	// Mismatch is the earliest tick seen so far whose hash is not the recorded one, or nil.
	Mismatch *Mismatch

	recording *Recording
	options   PlayOptions
	next      int           // the index of the frame to play
	at        time.Duration // may lie between two frames
	started   int           // the index of the keyframe that Client came from

	batch   int
	scripts [][]byte // of that batch
	script  client.Script
}

// Mismatch is a tick that came out otherwise than it was recorded.
type Mismatch struct {
	Tick uint64
	At   time.Duration
}

func (m *Mismatch) Error() string {
	return fmt.Sprintf("tick %d, at %s, is the first that differs from the recording", m.Tick, FormatTime(m.At))
}

// NewPlayer returns a player that is showing its Start. Call Close when done.
func NewPlayer(recording *Recording, options PlayOptions) (*Player, error) {
	p := &Player{recording: recording, options: options, batch: -1}
	if err := p.SeekFrame(options.Start); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// At returns the time that has been reached.
func (p *Player) At() time.Duration { return p.at }

// Index returns that of the frame that is showing.
func (p *Player) Index() int { return p.next - 1 }

// Ended reports whether the last frame is showing.
func (p *Player) Ended() bool { return p.next == len(p.recording.Frames) }

// Advance plays on for some game time.
func (p *Player) Advance(d time.Duration) error {
	at := min(p.at+d, p.recording.End())
	for !p.Ended() && p.recording.Frames[p.next].At <= at {
		if err := p.Step(); err != nil {
			return err
		}
	}
	p.at = at
	return nil
}

// Seek goes to the frame that is showing at a time, backwards or forwards.
func (p *Player) Seek(at time.Duration) error { return p.SeekFrame(p.recording.FrameAt(at)) }

// SeekFrame goes to the frame with an index, or to the nearer end.
func (p *Player) SeekFrame(index int) error {
	r := p.recording
	index = min(max(index, 0), len(r.Frames)-1)
	keyframe := lastAt(r.keyframes, min(r.FrameAt(r.Frames[index].At-runUp), index))
	if p.Client == nil || index < p.Index() || r.keyframes[keyframe].frame > p.next {
		if err := p.restore(keyframe); err != nil {
			return err
		}
	}
	for p.next <= index {
		if err := p.Step(); err != nil {
			return err
		}
	}
	p.at = r.Frames[index].At
	return nil
}

// Step plays one drawn frame, unless the last is showing.
func (p *Player) Step() (err error) {
	if p.Ended() {
		return nil
	}
	r := p.recording
	if k := lastAt(r.keyframes, p.next); k > p.started && r.keyframes[k].kind == startBlock {
		if err := p.restore(k); err != nil { // the player joined another game
			return err
		}
	}
	frame := &r.Frames[p.next]
	if err := p.readScript(); err != nil {
		return p.damaged(frame.At, err)
	}
	defer p.catch(frame.At, &err)
	for _, hash := range p.Client.Repeat(&p.script) {
		if !hash.Matches && (p.Mismatch == nil || frame.At < p.Mismatch.At) {
			p.Mismatch = &Mismatch{hash.Tick, frame.At}
		}
		if p.options.OnHash != nil {
			p.options.OnHash(hash)
		}
	}
	p.next, p.at = p.next+1, frame.At
	return nil
}

func (p *Player) readScript() error {
	r := p.recording
	if batch := lastAt(r.batches, p.next); batch != p.batch {
		data, err := r.part(r.batches[batch], 1)
		if err != nil {
			return err
		}
		p.batch, p.scripts = batch, p.scripts[:0]
		for reader := coder.Reader(data); reader.More() && len(p.scripts) < maxBatch; {
			p.scripts = append(p.scripts, nil)
			reader.Bytes(&p.scripts[len(p.scripts)-1])
		}
	}
	index := p.next - r.batches[p.batch].frame
	if index >= len(p.scripts) {
		return coder.ErrMalformed
	}
	return p.script.Read(p.scripts[index])
}

func (r *Recording) part(b block, part int) ([]byte, error) {
	payload, err := r.payload(b)
	if err != nil {
		return nil, err
	}
	return r.packer.unpack(payload, part, maxBlock)
}

// inventory returns all that had been admitted at a keyframe.
func (r *Recording) inventory(keyframe int) (*client.Inventory, error) {
	first, inventory := keyframe, &client.Inventory{}
	for r.keyframes[first].kind != startBlock {
		first--
	}
	for _, b := range r.keyframes[first : keyframe+1] {
		changes, err := r.part(b, 1)
		if err == nil {
			err = inventory.Apply(changes)
		}
		if err != nil {
			return nil, err
		}
	}
	return inventory, nil
}

func (p *Player) restore(keyframe int) (err error) {
	r, start := p.recording, time.Now()
	b := r.keyframes[keyframe]
	at := r.Frames[b.frame].At
	defer p.catch(at, &err)
	inventory, err := r.inventory(keyframe)
	if err != nil {
		return p.damaged(at, err)
	}
	head, err := r.part(b, 0)
	if err != nil {
		return p.damaged(at, err)
	}
	options := client.Options{Engine: p.options.Engine, Stopwatch: func() time.Duration { return time.Since(start) }}
	restored, err := client.Restore(options, head, inventory, p.options.Prepare)
	if err != nil {
		return p.damaged(at, err)
	}
	p.Close()
	p.Client, p.next, p.started = restored, b.frame, keyframe
	return nil
}

func (p *Player) damaged(at time.Duration, err error) error {
	return textfile.Errorf(p.recording.Name, 0, "the recording is damaged at %s: %v", FormatTime(at), err)
}

// catch turns a panic into an error: a file can hold states that no game could reach.
func (p *Player) catch(at time.Duration, err *error) {
	if cause := recover(); cause != nil {
		*err = textfile.Errorf(p.recording.Name, 0, "the recording cannot be played at %s: %v", FormatTime(at), cause)
	}
}

// Close stops the client's workers, and takes down its pictures.
func (p *Player) Close() {
	if p.Client != nil {
		p.Client.Undress()
		p.Client.Close()
		p.Client = nil
	}
}
