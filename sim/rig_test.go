package sim_test

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

type controls struct {
	Run  mgl64.Vec2 // m/s
	Aim  mgl64.Vec2
	Fire sim.Press
}

// rink is a game of discs in empty space, to which each test adds what it is about.
type rink struct {
	*sim.Game
	input *sim.Input[controls]
	disc  *sim.Kind[float64] // by its radius
	start sim.Place
}

func newRink() *rink {
	r := &rink{Game: sim.NewGame("rink", "1")}
	r.input = sim.NewInput[controls](r.Game)
	r.disc = sim.NewKind(r.Game, "disc", func(_ *sim.Entity, radius *float64) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Kind: physics.Dynamic, Mass: 1, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, *radius)}}}
	})
	r.OnJoin(func(p *sim.Player) error {
		e, err := r.disc.Spawn(p.World(), 0.5, r.start)
		if err != nil {
			return err
		}
		r.start.Position[1] += 10
		return p.Control(e)
	})
	r.Predicted(systems.Tick, "run", "moves each player's disc", func(w *sim.World) {
		for e := range r.disc.Each(w) {
			if motion := e.Motion(); e.Player() != nil {
				motion.Velocity = r.input.Of(e).Run
				e.SetMotion(motion)
			}
		}
	})
	return r
}

// onFire adds a predicted rule for each press of Fire.
func (r *rink) onFire(fire func(e *sim.Entity)) {
	r.Predicted(systems.PreTick, "fire", "acts on the fire key", func(w *sim.World) {
		for e := range r.disc.Each(w) {
			if r.input.Of(e).Fire {
				fire(e)
			}
		}
	})
}

// jostle has the server shove every player's disc where no client can foresee it, so that they keep replaying.
func (r *rink) jostle() {
	r.Authority(systems.PostTick, "jostle", "shoves the players", func(w *sim.World) {
		for p := range w.Players() {
			motion := p.Entity().Motion()
			motion.Position[0] += 0.001
			p.Entity().SetMotion(motion)
		}
	})
}

func at(x, y, vx, vy float64) sim.Place {
	return sim.Place{State: frames.State{Pose: frames.Pose{Position: frames.Local{x, y}}, Velocity: mgl64.Vec2{vx, vy}}}
}

func drawnAt(e *sim.Entity) mgl64.Vec2 {
	in, state := e.Drawn()
	return mgl64.Vec2(frames.ConvertShown(state.Pose, in, e.World().Root()).Point())
}
