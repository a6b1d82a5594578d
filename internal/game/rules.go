package game

import (
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
)

// AddRules registers the systems that both sides run, each at the end of its phase.
func (w *World) AddRules(registry *systems.Registry) {
	rule := func(phase systems.Phase, name, description string, run func(systems.Step)) {
		registry.MustAdd(systems.System{Name: name, Description: description, Phase: phase, Predicted: true, Run: func(step systems.Step) {
			w.Witness.BeforeRule()
			run(step)
		}})
	}
	rule(systems.PreTick, "orrery:intent", "turns inputs into jumps, uses and a ship's controls", w.readIntent)
	rule(systems.Tick, "orrery:gravity", "gives each frame the gravity of its scenario", w.setGravity)
	rule(systems.Tick, "orrery:doors", "slides doors open and shut", w.slideDoors)
	rule(systems.Tick, "orrery:pawns", "walks, jumps and jets pawns", w.movePawns)
	rule(systems.Tick, "orrery:ships", "fires ships' engines, and moves stations along their scripts", w.flyShips)
	rule(systems.Tick, "orrery:physics", "steps every frame's scene, outermost first", func(step systems.Step) {
		w.Frames.Step(w.Time(step.Tick), step.Delta)
	})
	rule(systems.PostTick, "orrery:crossings", "moves each body to the deepest frame that holds it", func(step systems.Step) {
		w.replaying = step.Replaying
		w.Frames.Cross()
		w.replaying = false
	})
	registry.MustAdd(systems.System{
		Name: "orrery:poses", Description: "copies what moved into the pose component", Phase: systems.PostTick,
		Run: func(systems.Step) { w.EachMoved(w.RecordPose) },
	})
}

// EachMoved visits the entities that the last step moved.
func (w *World) EachMoved(visit func(*Entity)) {
	w.frameList = w.Frames.AppendFrames(w.frameList[:0])
	for _, frame := range w.frameList {
		w.bodyList = frame.AppendMoving(w.bodyList[:0])
		for _, body := range w.bodyList {
			if e := w.Of(body); e != nil {
				visit(e)
			}
		}
	}
}

// RecordPose brings an entity's pose component up to date with its body.
func (w *World) RecordPose(e *Entity) {
	if pose := w.Poses.Get(e.Handle); pose != nil {
		*pose = w.poseOf(e.Body)
	}
}

func (w *World) poseOf(body *frames.Body) Pose {
	state := body.State()
	return Pose{uint64(w.FrameID(body.Frame())), state.Point(), state.Velocity, state.Angle, state.Spin}
}

func (w *World) setGravity(systems.Step) {
	for batch := range ecs.Query2(w.Entities, w.Places) {
		for _, e := range batch.A {
			if gravity := e.gravity(); !e.Frame.Gone() && e.Frame.Gravity() != gravity {
				must(e.Frame.SetGravity(gravity))
			}
		}
	}
}

func (d Def) gravity() physics.Gravity {
	if d.Kind == KindPlanet {
		return physics.Gravity{Surface: d.Surface, Radius: d.Size}
	}
	return physics.Gravity{Uniform: d.Gravity}
}
