package rules

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Platform is a solid box that nothing pushes.
type Platform struct {
	Name   string
	Script Script
	Size   mgl64.Vec2
	Belt   float64 // m/s at which its top runs to the right
	Worked bool    // it is a lift, which moves when it is sent, and not by the time
}

// Lift is the state of a platform that buttons and zones work.
type Lift struct {
	Sent  bool   // by a button, to the far end
	Ticks uint32 // along its path
}

// What a platform is.
var (
	PlatformKind = sim.NewKind(Game, "platform", buildPlatform)
	Lifts        = sim.NewComponent[Lift](Game, "lift").Predicted()
)

func buildPlatform(e *sim.Entity, p *Platform) sim.Parts {
	half := fmath.Scale(p.Size, 0.5)
	body := &physics.BodyDef{Kind: physics.Static, Shapes: []physics.Shape{hullShape(physics.NewBox(fmath.Scale(half, -1), half))}}
	body.Shapes[0].SurfaceSpeed = p.Belt
	parts := sim.Parts{Name: p.Name, Body: body}
	switch {
	case p.Worked:
		body.Kind = physics.Kinematic
		Lifts.Set(e, Lift{})
	case len(p.Script.Path.Points) > 0:
		parts.Script = p.Script.At
	}
	return parts
}

func moveLifts(w *sim.World) {
	for e, lift := range Lifts.Each(w) {
		script := PlatformKind.Data(e).Script
		from, _ := script.Path.Along(script.Position, w.Time(uint64(lift.Ticks)))
		_, held := occupied(w, e, 0)
		switch out := lift.Sent || held; {
		case out && w.Time(uint64(lift.Ticks)) < script.Path.Seconds(script.Position):
			lift.Ticks++
		case !out && lift.Ticks > 0:
			lift.Ticks--
		}
		to, _ := script.Path.Along(script.Position, w.Time(uint64(lift.Ticks)))
		velocity := fmath.Scale(fmath.Sub(to, from), 1/w.Delta())
		e.SetMotion(physics.State{Position: mgl64.Vec2(e.In().ToSim(frames.Local(from))), Angle: script.Angle, Velocity: velocity})
	}
}
