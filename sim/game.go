package sim

import (
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems"
)

// Game is all that a game declares. It holds no state, so any number of worlds can share it.
type Game opaque.Of[world.Game]

func (g *Game) open() *world.Game { return opaque.Open((*opaque.Of[world.Game])(g)) }

// NewGame returns a game with nothing declared. Its name is the prefix of its rules and components,
// as plugins see them. A server refuses a client whose name, version or declarations differ.
func NewGame(name, version string) *Game {
	return (*Game)(opaque.Hide(&world.Game{Name: name, Version: version}))
}

// Name returns the game's name.
func (g *Game) Name() string { return g.open().Name }

// Predicted adds a rule that the server runs, and each client too for what it predicts, again
// whenever it has to go back. The phase is PreTick, Tick or PostTick. Physics follows the rules of Tick.
func (g *Game) Predicted(phase systems.Phase, name, description string, run func(*World)) {
	g.addRule(world.Rule{Name: name, Description: description, Phase: phase, Predicted: true}, run)
}

// Authority adds a rule that only the server runs, in a phase from PreTick to Tracking.
func (g *Game) Authority(phase systems.Phase, name, description string, run func(*World)) {
	g.addRule(world.Rule{Name: name, Description: description, Phase: phase}, run)
}

func (g *Game) addRule(rule world.Rule, run func(*World)) {
	if run != nil {
		rule.Run = func(w *world.World) { run(hideWorld(w)) }
	}
	g.open().AddRule(rule)
}

func (g *Game) changing() *world.Game {
	g.open().Changing()
	return g.open()
}

// OnStart sets what fills a server's new world, after its scenario has.
func (g *Game) OnStart(start func(*World) error) {
	g.changing().Start = func(w *world.World) error { return start(hideWorld(w)) }
}

// OnResume sets what runs once a saved world has been loaded, before its first tick.
func (g *Game) OnResume(resume func(*World) error) {
	g.changing().Resume = func(w *world.World) error { return resume(hideWorld(w)) }
}

// OnReturn sets what the server does when a player comes back to an entity that has waited for them.
func (g *Game) OnReturn(back func(*Player)) {
	g.changing().Return = func(p *world.Player) error {
		back(hidePlayer(p))
		return nil
	}
}

// OnJoin sets what the server does for a new player: usually [Player.Control] of a new entity.
// An error turns the player away. One who comes back to an entity that has waited is not new.
func (g *Game) OnJoin(join func(*Player) error) {
	g.changing().Join = func(p *world.Player) error { return join(hidePlayer(p)) }
}

// OnLeave sets what the server does when a player goes, such as freeing what they were using.
// Unless it is despawned here, their entity waits a minute for them. With --state it then leaves the world, and comes back
// when they do. So does what OnJoin spawned for them, or they were aboard, if the rules despawn that as soon as the entity has gone.
func (g *Game) OnLeave(leave func(*Player)) {
	g.changing().Leave = func(p *world.Player) error {
		leave(hidePlayer(p))
		return nil
	}
}

// SpawnPoints sets the places to which a host can bring players: names lists them, and bring takes
// a player to one by its index. Without it, a host can bring players to where each began.
func (g *Game) SpawnPoints(names func(*World) []string, bring func(p *Player, index int)) {
	g.changing().SpawnPoints = func(w *world.World) []string { return names(hideWorld(w)) }
	g.changing().Bring = func(p *world.Player, index int) { bring(hidePlayer(p), index) }
}

// OnCrossing sets the judge of each body's move into another frame. It is predicted, and must change nothing.
func (g *Game) OnCrossing(judge func(e *Entity, from, to *frames.Frame) frames.Verdict) {
	g.changing().Crossing = func(e *world.Entity, from, to *frames.Frame) frames.Verdict { return judge(hide(e), from, to) }
}

// OnDisplace sets what runs before a plugin sets an entity down somewhere else, such as getting it out of a seat.
func (g *Game) OnDisplace(prepare func(*Entity)) {
	g.changing().Displace = func(e *world.Entity) { prepare(hide(e)) }
}

// Compensate has the server keep so much of the past, up to a second, for [Entity.CastAsSeen].
func (g *Game) Compensate(limit time.Duration) {
	if limit < 0 || limit > world.MaxRewind {
		g.open().Refuse("lag is compensated by up to %v, not %v", world.MaxRewind, limit)
	}
	g.changing().Rewind = limit
}

// Scenario is a world for a server to start with.
type Scenario struct {
	Name     string
	File     string // to watch for changes; empty if it came from none
	Seed     int64  // of [Entity.Random]
	Populate func(*World) error
	JSON     func() ([]byte, error) // what the check command prints; may be nil
}

// Scenarios sets what finds the scenario that --scenario names. An empty name asks for the usual one.
// The names are those that the host's console offers.
func (g *Game) Scenarios(load func(nameOrFile string) (*Scenario, error), names ...string) {
	g.changing().Scenarios = names
	g.changing().Load = func(nameOrFile string) (*world.Scenario, error) {
		s, err := load(nameOrFile)
		if err != nil {
			return nil, err
		}
		loaded := &world.Scenario{Name: s.Name, File: s.File, Seed: s.Seed, JSON: s.JSON}
		if s.Populate != nil {
			loaded.Populate = func(w *world.World) error { return s.Populate(hideWorld(w)) }
		}
		return loaded, nil
	}
}
