package rules

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

const (
	// shipsSeenFrom is the distance in metres from which ships and stations are sent.
	shipsSeenFrom = 500e3
	// goldenAngle turns each copy of a rock from the last, so that no two look alike.
	goldenAngle = 2.399963229728653
)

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
	p := &populator{
		world: w, named: map[string]*frames.Frame{"": w.Root()}, waiting: map[string][]func(*frames.Frame){},
		platforms: map[string]sim.ID{}, props: map[string]sim.ID{}, motors: map[string]Motor{},
	}
	for _, f := range s.Frames {
		add(p, f.Parent, RegionKind, Region{f.Name, Script{f.Motion, f.Orbit, f.Path}, f.Radius, f.Gravity}, sim.Place{})
	}
	for i, f := range s.Planets {
		ground := terrain.Planet{Radius: f.Radius, Seed: uint64(s.Seed + int64(i)), Relief: f.Relief, Plain: f.Plain}
		add(p, f.Parent, PlanetKind, Planet{f.Name, Script{Motion: f.Motion, Orbit: f.Orbit}, ground, f.Gravity, f.Sky, f.Reach}, sim.Place{})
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
	for _, r := range s.Rings {
		add(p, r.Parent, RingKind, Ring{r.Name, Script{Motion: r.Motion, Path: r.Path}, r.Radius, r.Gaps, r.Gap}, sim.Place{})
	}
	for _, f := range s.Platforms {
		motion := scenario.Motion{Position: f.Position, Angle: f.Angle}
		add(p, f.Frame, PlatformKind, Platform{f.Name, Script{Motion: motion, Path: f.Path}, f.Size, f.Belt, f.Worked}, start(motion))
	}
	if p.err != nil {
		return p.err
	}
	if err := streamGround(w, s); err != nil {
		return err
	}
	for _, e := range p.loose {
		unearth(e, 0)
		if len(s.Goals) > 0 {
			origins.Set(e, origin{w.Owner(e.In()).ID(), e.State()})
		}
	}
	for i := range s.Joints {
		if err := p.addJoint(&s.Joints[i]); err != nil {
			return err
		}
	}
	Brief.Set(w, p.brief(s))
	Pictures.Set(w, s.Pictures)
	return nil
}

// populator adds things in any order: one whose frame is not there yet waits for it.
type populator struct {
	world   *sim.World
	named   map[string]*frames.Frame
	waiting map[string][]func(*frames.Frame)
	err     error

	loose            []*sim.Entity
	motors           map[string]Motor
	platforms, props map[string]sim.ID // that have a name
}

func add[D any](p *populator, in string, kind *sim.Kind[D], data D, at sim.Place) {
	create := func(frame *frames.Frame) {
		at.In = frame
		e, err := kind.Spawn(p.world, data, at)
		if err != nil {
			p.err = err
			return
		}
		p.note(e)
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

// note keeps what goals and switches need to know of a new entity.
func (p *populator) note(e *sim.Entity) {
	if e.Body() != nil && e.Body().Kind() == physics.Dynamic {
		p.loose = append(p.loose, e)
	}
	switch {
	case e.Name() == "":
	case PropKind.Data(e) != nil:
		p.props[e.Name()] = e.ID()
	case PlatformKind.Data(e) != nil:
		p.platforms[e.Name()] = e.ID()
	}
}

func start(motion scenario.Motion) sim.Place { return sim.Place{State: Script{Motion: motion}.At(0)} }

func (p *populator) addShips(ship scenario.Ship, seed int64) {
	h, err := parseHull(ship.Tiles)
	if err != nil {
		p.err = fmt.Errorf("the ship %q: %w", ship.Name, err)
		return
	}
	for i, position := range ship.Positions(ship.Position, 2*h.Reach(), seed) {
		design := Design{Name: ship.Name, Tiles: ship.Tiles, Gravity: ship.Gravity, Manoeuvre: ship.Manoeuvre}
		if i > 0 {
			design.Name = fmt.Sprintf("%s %d", ship.Name, i+1)
		}
		motion := ship.Motion
		motion.Position = position
		if ship.Station {
			design.Station = &Script{Motion: motion, Path: ship.Path}
		}
		at := start(motion) // whose velocity is that of the centre of mass
		at.Velocity = fmath.Sub(at.Velocity, h.swing(at.Angle, at.Spin))
		add(p, ship.Parent, ShipKind, design, at)
		for c := range h.Find(hull.Tile(scenario.CrateSpot)) {
			floor := h.floor(c)
			at := start(scenario.Motion{Position: mgl64.Vec2{floor[0], floor[1] + usualSize/2}})
			add(p, design.Name, PropKind, Prop{Kind: scenario.Crate, Size: usualSize}, at)
		}
	}
}

func (p *populator) addProps(prop scenario.Prop, seed int64) {
	var own *Custom
	if prop.Name+prop.Colour+prop.Picture != "" || prop.Mass > 0 {
		own = &Custom{Name: prop.Name, Mass: prop.Mass, Colour: prop.Colour, Picture: prop.Picture}
	}
	for n, position := range prop.Positions(prop.Position, prop.Size*1.5, seed) {
		motion := prop.Motion
		motion.Position = position
		if prop.Kind == scenario.Rock {
			motion.Angle += fmath.Wrap(float64(float64(n) * goldenAngle))
		}
		at := start(motion)
		at.Asleep = prop.Asleep
		add(p, prop.Frame, PropKind, Prop{Kind: prop.Kind, Size: prop.Size, Inertial: prop.Inertial, Custom: own}, at)
	}
}
