package pluginhost

import (
	"cmp"
	"errors"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

var (
	errNotFinite  = errors.New("a number is infinite or NaN")
	errServerOnly = errors.New("only a server can do that")
)

// command carries out a command. In a replay only those that move bodies count: the rest were done the first time.
func (in *instance) command(op abi.Op, r *abi.Reader) {
	switch op {
	case abi.Spawn:
		entity, err := in.spawn(r.Text(), abi.Take[plugin.Motion](r))
		in.answerError(err)
		in.answer = abi.Put(in.answer, entity)
	case abi.Despawn:
		in.refused("Despawn", in.despawn(abi.Take[ecs.ID](r)))
	case abi.Push:
		in.refused("Push", in.push(abi.Take[ecs.ID](r), abi.Take[[2]float64](r)))
	case abi.SetGravity:
		in.refused("SetGravity", in.setGravity(abi.Take[systems.FrameID](r), abi.Take[plugin.Gravity](r)))
	case abi.Draw:
		in.refused("Draw", in.draw(plugin.Gizmo{
			Frame: abi.Take[systems.FrameID](r), On: abi.Take[ecs.ID](r), From: abi.Take[[2]float64](r), To: abi.Take[[2]float64](r),
			Radius: abi.Take[float64](r), Color: abi.Take[color.RGBA](r), Label: printable(r.Text()),
		}))
	case abi.Log:
		if text := r.Text(); !in.replaying {
			in.log(text)
		}
	default:
		in.play(op, r)
	}
}

// refused names a call that failed, once for each system that makes it.
func (in *instance) refused(call string, err error) {
	if err == nil {
		return
	}
	rule := cmp.Or(in.running, in.name)
	if in.firstTime(rule + " " + call) {
		in.host.options.Commands.Refuse(rule, line(call), err)
	}
}

func (in *instance) spawn(kind string, at plugin.Motion) (ecs.ID, error) {
	switch {
	case in.host.options.Side != plugin.Server:
		return 0, errServerOnly
	case !finiteMotion(at):
		return 0, errNotFinite
	}
	return in.host.options.Commands.Spawn(kind, at)
}

func (in *instance) despawn(entity ecs.ID) error {
	if o := &in.host.options; o.Side != plugin.Server && !strings.Contains(o.Game.Inspect(entity).Kind, ":") {
		return errServerOnly
	}
	return in.host.options.Commands.Despawn(entity)
}

func (in *instance) push(entity ecs.ID, change [2]float64) error {
	if !finite(change[0], change[1]) {
		return errNotFinite
	}
	return in.host.options.Commands.Push(entity, change)
}

func (in *instance) setGravity(frame systems.FrameID, g plugin.Gravity) error {
	switch {
	case !finite(g.Uniform[0], g.Uniform[1], g.Surface, g.Radius):
		return errNotFinite
	case g.Surface != 0 && g.Radius <= 0:
		return errors.New("a radial field needs a positive radius")
	}
	return in.host.options.Commands.SetGravity(frame, g)
}

func (in *instance) draw(g plugin.Gizmo) error {
	if !finite(g.From[0], g.From[1], g.To[0], g.To[1], g.Radius) {
		return errNotFinite
	}
	if g.Color == (color.RGBA{}) {
		g.Color = color.RGBA{255, 255, 255, 255}
	}
	if !in.replaying {
		in.host.options.Commands.Draw(g)
	}
	return nil
}

func finite(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) })
}

func finiteMotion(m plugin.Motion) bool {
	return finite(m.Position[0], m.Position[1], m.Velocity[0], m.Velocity[1], m.Angle, m.Spin)
}
