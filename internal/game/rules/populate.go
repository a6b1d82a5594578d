package rules

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/sim"
)

const (
	// shipsSeenFrom is the distance in metres from which ships and stations are sent.
	shipsSeenFrom = 500e3
	// goldenAngle turns each copy of a rock from the last, so that no two look alike.
	goldenAngle = 2.399963229728653
)

// Briefing is what clients are told of the scenario.
type Briefing struct {
	Spawns []scenario.Spawn
	Route  []scenario.Step
	Camera *scenario.Camera // a precision case's scripted view
}

// Brief is the running scenario's briefing.
var Brief = sim.NewGlobal[Briefing](Game, "briefing")

func loadScenario(nameOrFile string) (*sim.Scenario, error) {
	nameOrFile = cmp.Or(nameOrFile, "tour")
	s, err := scenario.Load(nameOrFile)
	if err != nil {
		return nil, err
	}
	loaded := Scenario(s)
	if !scenario.IsBuiltin(nameOrFile) {
		loaded.File = nameOrFile
	}
	return loaded, nil
}

// Scenario returns a checked scenario as the engine takes it.
func Scenario(s *scenario.Scenario) *sim.Scenario {
	return &sim.Scenario{Name: s.Name, Seed: s.Seed, JSON: s.JSON, Populate: func(w *sim.World) error { return populate(w, s) }}
}

func populate(w *sim.World, s *scenario.Scenario) error {
	w.SetSight(sim.Sight{Entities: s.Interest.Radius, Carriers: shipsSeenFrom, Blobs: s.Interest.Ground})
	Brief.Set(w, Briefing{Spawns: s.Spawns, Route: s.Route, Camera: s.Camera})
	p := &populator{world: w, named: map[string]*frames.Frame{"": w.Root()}, waiting: map[string][]func(*frames.Frame){}}
	for _, f := range s.Frames {
		add(p, f.Parent, PlaceKind, Place{f.Name, Script{f.Motion, f.Orbit}, f.Radius, f.Gravity}, sim.Place{})
	}
	for i, f := range s.Planets {
		ground := terrain.Planet{Radius: f.Radius, Seed: uint64(s.Seed + int64(i)), Relief: f.Relief, Plain: f.Plain}
		add(p, f.Parent, PlanetKind, Planet{f.Name, Script{f.Motion, f.Orbit}, ground, f.Gravity, f.Sky, f.Reach}, sim.Place{})
	}
	for _, star := range s.Stars {
		add(p, star.Frame, StarKind, Star{star.Name, star.Position, star.Radius}, sim.Place{})
	}
	for _, m := range s.Markers {
		add(p, m.Frame, MarkerKind, Marker{m.Name, Script{Motion: m.Motion}}, sim.Place{})
	}
	for _, ship := range s.Ships {
		p.addShips(ship, s.Seed)
	}
	for i, prop := range s.Props {
		p.addProps(prop, s.Seed+int64(i))
	}
	if p.err != nil {
		return p.err
	}
	return streamGround(w, s)
}

// populator adds things in any order: one whose frame is not there yet waits for it.
type populator struct {
	world   *sim.World
	named   map[string]*frames.Frame
	waiting map[string][]func(*frames.Frame)
	err     error
}

func add[D any](p *populator, in string, kind *sim.Kind[D], data D, at sim.Place) {
	create := func(frame *frames.Frame) {
		at.In = frame
		e, err := kind.Spawn(p.world, data, at)
		if err != nil {
			p.err = err
			return
		}
		if e.Frame() != nil {
			p.named[e.Name()] = e.Frame()
			for _, inner := range p.waiting[e.Name()] {
				inner(e.Frame())
			}
		}
	}
	if frame := p.named[in]; frame != nil {
		create(frame)
	} else {
		p.waiting[in] = append(p.waiting[in], create)
	}
}

func start(motion scenario.Motion) sim.Place { return sim.Place{State: Script{Motion: motion}.At(0)} }

func (p *populator) addShips(ship scenario.Ship, seed int64) {
	hull := HullOf(ship.Tiles)
	for i, position := range ship.Positions(ship.Position, 2*hull.Reach, seed) {
		design := Design{Name: ship.Name, Tiles: ship.Tiles, Gravity: ship.Gravity, Manoeuvre: ship.Manoeuvre}
		if i > 0 {
			design.Name = fmt.Sprintf("%s %d", ship.Name, i+1)
		}
		motion := ship.Motion
		motion.Position = position
		if ship.Station {
			design.Station = &Script{Motion: motion}
		}
		add(p, ship.Parent, ShipKind, design, start(motion))
		for _, floor := range hull.Crates {
			at := start(scenario.Motion{Position: mgl64.Vec2{floor[0], floor[1] + usualSize/2}})
			add(p, design.Name, PropKind, Prop{Kind: scenario.Crate, Size: usualSize}, at)
		}
	}
}

func (p *populator) addProps(prop scenario.Prop, seed int64) {
	for n, position := range prop.Positions(prop.Position, prop.Size*1.5, seed) {
		motion := prop.Motion
		motion.Position = position
		if prop.Kind == scenario.Rock {
			motion.Angle += fmath.Wrap(float64(float64(n) * goldenAngle))
		}
		at := start(motion)
		at.Asleep = prop.Asleep
		add(p, prop.Frame, PropKind, Prop{Kind: prop.Kind, Size: prop.Size, Inertial: prop.Inertial}, at)
	}
}
