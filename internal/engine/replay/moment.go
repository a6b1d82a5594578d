package replay

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/textfile"
)

// Moment is a server's world as it was at a time in its recording, to play on from.
type Moment struct {
	At       time.Duration
	Scenario *world.Scenario
	Source   string   // what the scenario was loaded by
	Text     []byte   // of its file
	Settings []string // the server's, as assignments
	Saved    *server.Saved
	Players  []string // each one's seat is open to whoever joins under that name
	// Caveat says how the world may differ from what was recorded, or is empty if it is the same to the bit.
	Caveat string
}

// MomentAt builds the world from the last checkpoint before a time, and runs this build's rules on the recorded inputs from there.
func (r *Recording) MomentAt(game *world.Game, engine physics.Engine, at time.Duration) (_ *Moment, err error) {
	if !r.Info.Server {
		return nil, textfile.Errorf(r.Name, 0, "it is a player's recording, and holds only what they saw: play on from the server's")
	}
	if at < r.Start()-time.Second || at > r.End()+time.Second {
		return nil, textfile.Errorf(r.Name, 0, "it runs from %s to %s, and %s is outside that", FormatTime(r.Start()), FormatTime(r.End()), FormatTime(at))
	}
	p, err := newPlayer(r, PlayOptions{Game: game})
	if err != nil {
		return nil, err
	}
	defer r.catch(at, &err)
	m, err := p.momentAt(r.FrameAt(at), engine)
	if err != nil {
		return nil, textfile.Errorf(r.Name, 0, "cannot play on from %s: %v", FormatTime(at), err)
	}
	return m, nil
}

func (p *Player) momentAt(last int, engine physics.Engine) (*Moment, error) {
	r, game := p.recording, p.options.Game
	start, first, err := p.startBefore(last)
	if err != nil {
		return nil, err
	}
	m := &Moment{At: r.Frames[last].At, Source: start.Source, Text: start.Text, Settings: start.Settings}
	m.Scenario, err = server.ScenarioOf(game, start)
	if err != nil { // one that is built in may have changed with the build
		m.Scenario, err = game.Scenario(start.Source)
		m.Caveat = "the scenario has changed since, and the world may not fit its ground"
	}
	if err != nil {
		return nil, err
	}
	repeater, err := server.NewRepeater(game, engine, start, m.Scenario)
	if err != nil {
		return nil, err
	}
	defer repeater.Close()
	if !p.inputsFit() {
		last = first - 1
		m.At = r.Frames[last].At
		m.Caveat = "the game's input has changed since, so this is the last checkpoint before that time"
	}
	for index := first; index <= last; index++ {
		frame, err := p.frame(index)
		if err != nil {
			return nil, err
		}
		hashes := repeater.Tick(frame)
		if m.Caveat == "" && !slices.Equal(hashes, frame.Hashes) {
			m.Caveat = fmt.Sprintf("this build differs from the recording's, so the last %s were played again under its rules, with the recorded inputs",
				FormatTime(m.At-r.Frames[index-1].At))
		}
	}
	m.Saved, m.Players = repeater.HandOn()
	return m, nil
}

// startBefore returns the last start or checkpoint that a frame follows from, and the index of the first frame after that.
func (p *Player) startBefore(index int) (start *journal.Start, next int, err error) {
	r := p.recording
	keyframe := lastAt(r.keyframes, index)
	for r.keyframes[keyframe].kind != startBlock {
		keyframe--
	}
	began := r.keyframes[keyframe].frame
	frame, err := p.frame(began)
	if err != nil {
		return nil, 0, err
	}
	if len(frame.Events) == 0 || frame.Events[0].Start == nil {
		return nil, 0, errors.New("the start of its world is missing")
	}
	start = new(*frame.Events[0].Start)
	checkpoint := lastAt(r.checkpoints, index+1)
	if checkpoint < 0 || r.checkpoints[checkpoint].frame <= began {
		return start, began + 1, nil
	}
	start.Unbroken = true
	start.Saved, err = r.part(r.checkpoints[checkpoint], 0)
	return start, r.checkpoints[checkpoint].frame, err
}

// inputsFit reports whether the recorded words of the players' input still mean what they did.
func (p *Player) inputsFit() bool {
	if p.translator == nil || p.options.Game.Input == nil {
		return true
	}
	m, found := p.translator.Find(world.SortInput, 0)
	return found && reflect.DeepEqual(m.Reader.Schema, m.Now.Codec.Schema)
}
