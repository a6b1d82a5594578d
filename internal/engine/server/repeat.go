package server

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

// StartOf returns what a journal needs to build a server's world again. The source is what its scenario was loaded by.
func StartOf(options Options, source string) (start journal.Start, err error) {
	shared := options.Settings
	shared.Player, shared.Keys = settings.Player{}, nil
	start = journal.Start{Source: source, Settings: shared.Changes(settings.Default()), Lasting: options.Lasting}
	if options.Saved != nil {
		start.Saved = options.Saved.Encode()
	}
	if file := options.Scenario.File; file != "" {
		start.Text, err = os.ReadFile(file)
	}
	if err == nil {
		start.Sum, err = options.Scenario.Sum()
	}
	return start, err
}

// Repeater runs a server's rules again, on its journal and with no client.
type Repeater struct{ s *Server }

// NewRepeater builds the world that a journal began with. Close it when done.
func NewRepeater(game *world.Game, engine physics.Engine, start *journal.Start, scenario *world.Scenario) (*Repeater, error) {
	stopped := func() time.Duration { return 0 }
	options := Options{Game: game, Engine: engine, Scenario: scenario, Clock: stopped, Stopwatch: stopped, Lasting: start.Lasting, unbroken: start.Unbroken}
	var err error
	options.Settings, err = settings.Resolve("", start.Settings)
	if err == nil && len(start.Saved) > 0 {
		options.Saved, err = DecodeSaved(start.Saved)
	}
	if err != nil {
		return nil, err
	}
	s, err := New(options)
	if err != nil {
		return nil, err
	}
	s.repeating, s.World.Policy = true, s.tape.Verdict
	return &Repeater{s}, nil
}

// ScenarioOf returns the very scenario that a world began with, though its file may have changed or gone.
func ScenarioOf(game *world.Game, start *journal.Start) (*world.Scenario, error) {
	load := func(source string) (*world.Scenario, error) {
		scenario, err := game.Scenario(source)
		if err != nil {
			return nil, err
		}
		if sum, err := scenario.Sum(); err != nil || sum != start.Sum {
			return nil, errors.Join(err, fmt.Errorf("the scenario %q is not what it was", scenario.Name))
		}
		return scenario, nil
	}
	// The file itself comes first, since it may name others beside it.
	scenario, err := load(start.Source)
	if err == nil || len(start.Text) == 0 {
		return scenario, err
	}
	folder, err := os.MkdirTemp("", "scenario")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	file := filepath.Join(folder, filepath.Base("x/"+start.Source))
	if err := os.WriteFile(file, start.Text, 0o600); err != nil {
		return nil, err
	}
	scenario, err = load(file)
	if err == nil {
		scenario.File = ""
	}
	return scenario, err
}

// Tick runs a frame's tick, if it has one, and returns its hash.
func (r *Repeater) Tick(frame *journal.Frame) []uint32 {
	if frame.Plan.Count == 0 {
		return nil
	}
	r.s.tape.Left, r.s.tape.repeated = frame.Events, frame.Events
	r.s.Tick()
	return []uint32{r.s.tape.hash()}
}

// HandOn returns the world as it is now, with each player's seat open to whoever joins under their name, and
// those names. The players who were there come first.
func (r *Repeater) HandOn() (saved *Saved, names []string) {
	saved = r.s.Save()()
	for i := range saved.Seats {
		seat := &saved.Seats[i]
		seat.Open, seat.Identity = true, Identity("seat of "+seat.Name)
		if !seat.Left {
			seat.Due = 0
		}
		names = append(names, seat.Name)
	}
	return saved, names
}

// Close stops the world's workers.
func (r *Repeater) Close() { r.s.Close("") }

// catchUp does a journal's events up to the present step. What cannot be done is passed over, and shows in a hash.
func (t *tape) catchUp() {
	for event := range t.Cursor.Due() {
		switch {
		case event.Served != nil:
			t.repeatServed(event.Served)
		case event.Command != nil:
			_ = t.World.Carry(*event.Command)
		case event.Switches != nil:
			t.switches.Set(t.World, *event.Switches)
		}
	}
}

// standIn adds a player whom the journal speaks for.
func (t *tape) standIn(number int, join journal.Join) *player {
	conn, _ := transport.Pair(t.options.Clock)
	conn.Close("nobody is there")
	p := &player{conn: conn, typed: join.Typed}
	p.visitor = visitor{number: number, name: join.Name, identity: Identity(join.Identity), bot: join.Bot, invited: true}
	t.players = append(t.players, p)
	return p
}

// seatAgain puts a player back exactly as a save found them. To the rules they have been there all along.
func (t *tape) seatAgain(seat Seat, playing *Playing) {
	p := t.standIn(playing.Number, journal.Join{Name: seat.Name, Typed: seat.Typed, Identity: string(seat.Identity), Bot: seat.Bot})
	t.lobby.addPlayer(p)
	p.Pawn = seat.Pawn
	p.start, p.given = seat.Start, seat.Given
	p.Delay, p.Age = playing.Input.Delay, playing.Input.Age
	p.welcomed, p.announced = true, true
	copy(p.input, playing.Input.Words)
	if pawn := p.Entity(); pawn != nil {
		pawn.ResetInput(p.input)
	}
}

func (t *tape) repeatServed(served *journal.Served) {
	if served.Tune != nil {
		t.host.tune(*served.Tune)
		return
	}
	if join := served.Join; join != nil {
		p := t.standIn(served.Player, *join)
		_ = t.lobby.enter(p) // a failure is followed by a Leave
		return
	}
	p, err := t.numbered(served.Player)
	switch {
	case err != nil:
	case served.Leave:
		t.lobby.drop(p, "")
	case served.Input != nil:
		p.Delay, p.Age = served.Input.Delay, served.Input.Age
		copy(p.input, served.Input.Words)
	case served.Message != nil:
		_ = t.receiver.deliver(p, *served.Message)
	case served.Bring != nil:
		_ = t.host.Bring(p.number, *served.Bring)
	}
}

// saw tells a cast whether a player's client predicts an entity.
func (t *tape) saw(p *player, e *world.Entity) bool {
	if t.repeating {
		return slices.ContainsFunc(t.repeated, func(event journal.Event) bool {
			return event.Served != nil && event.Served.Player == p.number && event.Served.Saw == e.ID
		})
	}
	predicts := p.predicts(e)
	if predicts {
		t.noteServed(p, journal.Served{Saw: e.ID})
	}
	return predicts
}
