package rules

import (
	"cmp"
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/sim"
)

// Briefing is what clients are told of the scenario.
type Briefing struct {
	Spawns  []scenario.Spawn
	Route   []scenario.Step
	Camera  *scenario.Camera // a precision case's scripted view
	Mission scenario.Mission
	Goals   []Goal
	Zones   []Zone
	Buttons []Button
	Tool    []scenario.Work
}

// The running scenario's briefing, and the pictures of its props.
var (
	Brief    = sim.NewGlobal[Briefing](Game, "briefing")
	Pictures = sim.NewGlobal[[]scenario.Picture](Game, "pictures")
)

// brief puts ids in the place of a scenario's names, once all its things are there.
func (p *populator) brief(s *scenario.Scenario) Briefing {
	b := Briefing{Spawns: s.Spawns, Route: s.Route, Camera: s.Camera, Mission: s.Mission, Tool: s.Tool}
	owner := func(frame string) sim.ID { return p.world.Owner(p.named[frame]).ID() }
	zones := map[string]Area{}
	area := func(name string) Area {
		if zone, found := zones[name]; found {
			return zone
		}
		return Area{Name: name, In: owner(name), Whole: true}
	}
	worked := func(from scenario.Switch) Switch {
		to := Switch{Doors: math.MaxUint8}
		if from.Door > 0 {
			to.Doors = 1 << (from.Door - 1)
		}
		for _, name := range from.Works {
			if motor, found := p.motors[name]; found {
				to.Motors = append(to.Motors, motor)
			} else {
				to.Works = append(to.Works, cmp.Or(p.platforms[name], owner(name)))
			}
		}
		return to
	}
	for _, z := range s.Zones {
		pose := frames.Pose{Position: frames.Local(z.Position), Angle: z.Angle}
		zones[z.Name] = Area{Name: z.Name, In: owner(z.Frame), Pose: pose, Half: fmath.Scale(z.Size, 0.5), Radius: z.Radius}
		if z.Hint != "" || len(z.Works) > 0 {
			b.Zones = append(b.Zones, Zone{zones[z.Name], worked(z.Switch), z.Hint, p.props[z.Prop]})
		}
	}
	for _, button := range s.Buttons {
		b.Buttons = append(b.Buttons, Button{button.Name, owner(button.Frame), p.platforms[button.On], button.Position, worked(button.Switch), 0})
	}
	for _, t := range s.Tethers {
		b.Buttons = append(b.Buttons, Button{Name: "Clip on the tether", In: owner(t.To), On: p.platforms[t.To], Position: t.Position, Tether: t.Length})
	}
	for _, g := range s.Goals {
		goal := Goal{
			Do: g.Do, Text: g.Text, At: area(g.At), Ship: owner(g.Ship), To: owner(g.To), Prop: p.props[g.Prop],
			Speed: g.Speed, Seconds: g.Seconds, Zoom: g.Zoom, Shortcut: g.Shortcut,
		}
		for _, name := range g.Via {
			goal.Via = append(goal.Via, area(name))
		}
		for _, hint := range g.Hints {
			goal.Hints = append(goal.Hints, Hint{area(hint.In), area(hint.Arrow), hint.Text})
		}
		if g.Do == scenario.Land {
			gears.Set(p.world.Entity(goal.Ship), gear{})
		}
		b.Goals = append(b.Goals, goal)
	}
	return b
}
