package rules

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Script is motion that every side works out from the time alone.
type Script struct {
	scenario.Motion
	Orbit float64       // rad/s at which Position circles the parent's origin
	Path  scenario.Path // along which Position goes
}

// At returns the state in the enclosing frame at a time.
func (s Script) At(seconds float64) frames.State {
	position, pace := s.Path.At(s.Position, seconds)
	position = fmath.Rotate(position, s.Orbit*seconds)
	start := frames.State{Pose: frames.Pose{Position: frames.Local(position), Angle: s.Angle}, Velocity: s.Velocity, Spin: s.Spin}
	state := start.After(seconds)
	state.Velocity = fmath.AddScaled(s.Velocity, fmath.Perp(position), s.Orbit)
	if len(s.Path.Points) > 0 {
		state.Velocity = fmath.Add(state.Velocity, fmath.Rotate(pace, s.Orbit*seconds))
	}
	return state
}

// Region is an empty frame that follows a script.
type Region struct {
	Name    string
	Script  Script
	Radius  float64    // of its bounds; zero means none
	Gravity mgl64.Vec2 // uniform
}

// Planet is a scripted frame with round ground and radial gravity.
type Planet struct {
	Name       string
	Script     Script
	Ground     terrain.Planet
	Surface    float64 // gravity, m/s²
	Sky, Reach float64 // the heights at which the sky has faded, and the frame ends
}

// Star is a light to look at.
type Star struct {
	Name     string
	Position mgl64.Vec2
	Radius   float64
}

// Marker is a point whose drawn position is measured.
type Marker struct {
	Name   string
	Script Script
}

// The kinds that follow a script.
var (
	RegionKind = sim.NewKind(Game, "place", func(_ *sim.Entity, p *Region) sim.Parts {
		frame := frames.FrameDef{Bounds: frames.Bounds{Radius: p.Radius}, Gravity: physics.Gravity{Uniform: p.Gravity}}
		return sim.Parts{Name: p.Name, Script: p.Script.At, Frame: &frame}
	})
	PlanetKind = sim.NewKind(Game, "planet", func(_ *sim.Entity, p *Planet) sim.Parts {
		radius := p.Ground.Radius
		frame := frames.FrameDef{Bounds: frames.Bounds{Radius: radius + p.Reach}, Gravity: physics.Gravity{Surface: p.Surface, Radius: radius}}
		return sim.Parts{Name: p.Name, Script: p.Script.At, Frame: &frame, Reach: radius}
	})
	StarKind = sim.NewKind(Game, "star", func(_ *sim.Entity, s *Star) sim.Parts {
		return sim.Parts{Name: s.Name, Script: Script{Motion: scenario.Motion{Position: s.Position}}.At, Reach: s.Radius}
	})
	MarkerKind = sim.NewKind(Game, "marker", func(_ *sim.Entity, m *Marker) sim.Parts {
		return sim.Parts{Name: m.Name, Script: m.Script.At}
	})
)
