package game

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
)

// Create spawns an entity under the next free id. Only a server's world does.
func (w *World) Create(def Def, birth Birth) (*Entity, error) {
	w.lastID++
	def.ID = w.lastID
	return w.Spawn(def, birth)
}

// goldenAngle turns each copy of a rock from the last, so that no two look alike.
const goldenAngle = 2.399963229728653

// Populate fills an empty world with a checked scenario's things.
func (w *World) Populate(s *scenario.Scenario) error {
	p := populator{World: w, seed: s.Seed, named: map[string]*frames.Frame{"": w.Frames.Root()}, waiting: map[string][]func(*frames.Frame){}}
	for _, f := range s.Frames {
		p.add(f.Parent, Def{Kind: KindPlace, Name: f.Name, Size: f.Radius, Detail: &Detail{Script: Script{f.Motion, f.Orbit}, Gravity: f.Gravity}}, f.Motion, false)
	}
	for i, f := range s.Planets {
		p.add(f.Parent, Def{Kind: KindPlanet, Name: f.Name, Size: f.Radius, Detail: &Detail{
			Script: Script{f.Motion, f.Orbit}, Surface: f.Gravity, Relief: f.Relief, Plain: f.Plain, Sky: f.Sky, Reach: f.Reach, Seed: s.Seed + int64(i),
		}}, f.Motion, false)
	}
	for _, star := range s.Stars {
		motion := scenario.Motion{Position: star.Position}
		p.add(star.Frame, Def{Kind: KindStar, Name: star.Name, Size: star.Radius, Detail: &Detail{Script: Script{Motion: motion}}}, motion, false)
	}
	for _, m := range s.Markers {
		p.add(m.Frame, Def{Kind: KindMarker, Name: m.Name, Detail: &Detail{Script: Script{Motion: m.Motion}}}, m.Motion, false)
	}
	for _, ship := range s.Ships {
		p.addShips(ship)
	}
	for i, prop := range s.Props {
		for n, position := range prop.Positions(prop.Position, prop.Size*1.5, s.Seed+int64(i)) {
			motion := prop.Motion
			if motion.Position = position; prop.Kind == scenario.Rock {
				motion.Angle += fmath.Wrap(float64(float64(n) * goldenAngle))
			}
			p.add(prop.Frame, Def{Kind: KindProp, Prop: prop.Kind, Size: prop.Size, Inertial: prop.Inertial}, motion, prop.Asleep)
		}
	}
	w.ECS.Flush()
	return p.err
}

// populator adds things in any order: one whose frame is not there yet waits for it.
type populator struct {
	*World
	seed    int64
	named   map[string]*frames.Frame
	waiting map[string][]func(*frames.Frame)
	err     error
}

func (p *populator) add(in string, def Def, motion scenario.Motion, asleep bool) {
	create := func(frame *frames.Frame) {
		e, err := p.Create(def, Birth{In: frame, State: Script{Motion: motion}.At(0), Asleep: asleep})
		if err != nil {
			p.err = err
			return
		}
		if e.Frame != nil {
			p.named[e.Name] = e.Frame
			for _, inner := range p.waiting[e.Name] {
				inner(e.Frame)
			}
		}
	}
	if frame := p.named[in]; frame != nil {
		create(frame)
	} else {
		p.waiting[in] = append(p.waiting[in], create)
	}
}

func (p *populator) addShips(ship scenario.Ship) {
	const crateSize = 0.8
	hull := NewHull(ship.Tiles)
	for i, position := range ship.Positions(ship.Position, 2*hull.Reach, p.seed) {
		name, motion := ship.Name, ship.Motion
		if motion.Position = position; i > 0 {
			name = fmt.Sprintf("%s %d", name, i+1)
		}
		p.add(ship.Parent, Def{Kind: KindShip, Name: name, Detail: &Detail{
			Script: Script{Motion: motion}, Gravity: mgl64.Vec2{0, -ship.Gravity}, Tiles: ship.Tiles, Station: ship.Station, Manoeuvre: ship.Manoeuvre,
		}}, motion, false)
		for _, floor := range hull.Crates {
			p.add(name, Def{Kind: KindProp, Prop: scenario.Crate, Size: crateSize}, scenario.Motion{Position: mgl64.Vec2{floor[0], floor[1] + crateSize/2}}, false)
		}
	}
}
