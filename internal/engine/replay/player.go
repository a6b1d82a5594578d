package replay

import (
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/textfile"
)

// runUp is how long before its target a seek starts. A keyframe holds the server's last word
// on each entity, and it takes this long until there are as many to interpolate as there were.
const runUp = 1500 * time.Millisecond

// PlayOptions sets up a Player. It needs a Game.
type PlayOptions struct {
	Game  *world.Game
	Start int // the index of the frame to open at
	// Prepare gets each new client while it is still empty, and may set its Bakers.
	Prepare func(*client.Client)

	engine physics.Engine
	play   func(*client.Client, *journal.Frame) // nil follows
}

// Player shows what a recording's client showed.
type Player struct {
	// Client is as the last frame played left it. A seek may put another in its place.
	Client *client.Client

	recording  *Recording
	options    PlayOptions
	translator *translator   // nil if the game is declared as it was
	next       int           // the index of the frame to play
	at         time.Duration // may lie between two frames
	started    int           // the index of the keyframe that Client came from

	batch  int
	frames []journal.Frame // of that batch
}

// NewPlayer returns a player that is showing its Start. Call Close when done.
func NewPlayer(recording *Recording, options PlayOptions) (*Player, error) {
	p, err := newPlayer(recording, options)
	if err != nil {
		return nil, err
	}
	if err := p.SeekFrame(options.Start); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func newPlayer(recording *Recording, options PlayOptions) (p *Player, err error) {
	if err := options.Game.Seal(); err != nil {
		return nil, err
	}
	if recording.Info.Game != options.Game.Name {
		return nil, textfile.Errorf(recording.Name, 0, "it was recorded in the game %s, and this is %q", textfile.Quote(recording.Info.Game), options.Game.Name)
	}
	p = &Player{recording: recording, options: options, batch: -1}
	if options.play == nil {
		p.options.play = (*client.Client).Follow
	}
	if recording.Version == 1 {
		p.recording, err = recording.upgrade()
	}
	if err == nil && !p.recording.layout.fits(options.Game) {
		p.translator, err = newTranslator(p.recording.layout.Declared, options.Game)
	}
	if err != nil {
		return nil, textfile.Errorf(recording.Name, 0, "the recording is damaged: %v", err)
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
	at := r.Frames[p.next].At
	defer r.catch(at, &err)
	frame, err := p.frame(p.next)
	if err != nil {
		return r.damaged(at, err)
	}
	p.options.play(p.Client, frame)
	p.next, p.at = p.next+1, at
	return nil
}

func (p *Player) frame(index int) (_ *journal.Frame, err error) {
	batches := p.recording.batches
	if batch := lastAt(batches, index); batch != p.batch {
		p.batch = -1
		p.frames, err = p.read(batches[batch], 1)
		if err != nil {
			return nil, err
		}
		p.batch = batch
	}
	index -= batches[p.batch].frame
	if index >= len(p.frames) {
		return nil, codec.ErrMalformed
	}
	return &p.frames[index], nil
}

// read returns the frames in one part of a block, in the game's terms.
func (p *Player) read(b block, part int) ([]journal.Frame, error) {
	data, err := p.recording.part(b, part)
	if err != nil {
		return nil, err
	}
	frames, err := takeFrames(p.recording.layout.frames, data)
	for i := 0; i < len(frames) && err == nil && p.translator != nil; i++ {
		err = p.translator.frame(&frames[i])
	}
	return frames, err
}

// keyframe returns a frame that builds the whole world, or nil if that starts empty.
func (p *Player) keyframe(index int) (*journal.Frame, error) {
	keyframes, first := p.recording.keyframes, index
	heads, err := p.read(keyframes[index], 0)
	if len(heads) == 0 || err != nil {
		return nil, err
	}
	for keyframes[first].kind != startBlock {
		first--
	}
	all := newInventory(p.options.Game, false)
	for _, b := range keyframes[first : index+1] {
		changes, err := p.read(b, 1)
		if err != nil {
			return nil, err
		}
		for i := range changes {
			all.apply(changes[i].Events)
		}
	}
	head := &heads[0]
	head.Events = slices.Concat(all.events(), head.Events)
	return head, nil
}

func (p *Player) restore(index int) (err error) {
	r, start := p.recording, time.Now()
	next := r.keyframes[index].frame
	defer r.catch(r.Frames[next].At, &err)
	key, err := p.keyframe(index)
	if err != nil {
		return r.damaged(r.Frames[next].At, err)
	}
	c, err := client.New(client.Options{
		Game: p.options.Game, Engine: p.options.engine, Settings: settings.Default(), Stopwatch: func() time.Duration { return time.Since(start) },
	})
	if err != nil {
		return err
	}
	p.Close()
	p.Client, p.next, p.started = c, next, index
	if p.options.Prepare != nil {
		p.options.Prepare(c)
	}
	if key != nil {
		p.options.play(c, key)
	}
	return nil
}

func (r *Recording) damaged(at time.Duration, err error) error {
	return textfile.Errorf(r.Name, 0, "the recording is damaged at %s: %v", FormatTime(at), err)
}

// catch turns a panic into an error: a file can hold states that no game could reach.
func (r *Recording) catch(at time.Duration, err *error) {
	if cause := recover(); cause != nil {
		*err = textfile.Errorf(r.Name, 0, "the recording cannot be played at %s: %v", FormatTime(at), cause)
	}
}

// Close takes down the client's pictures.
func (p *Player) Close() {
	if p.Client != nil {
		p.Client.RemovePictures()
		p.Client.Close()
		p.Client = nil
	}
}
