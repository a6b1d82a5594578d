// Sail is a whole multiplayer game: steer a boat, shoot barrels and other boats, and board them for their chests.
package main

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

func main() { play.Main(client) }

var client = play.Game[Controls]{
	Rules: game, Title: "Sail", Root: "Sea", Zoom: 18, Background: render.RGB(0x14638c),
	Actions: append(play.Directions("Move"),
		play.Action{Name: "helm", Help: "Take the helm, or leave it", Keys: []ebiten.Key{ebiten.KeyF}, Pad: play.PadX},
		play.Action{Name: "fire", Help: "Fire both cannon", Keys: []ebiten.Key{ebiten.KeySpace}, Pad: play.PadA}),
	Controls: func(c *play.Client) Controls {
		return Controls{vec{c.Axis("left", "right"), c.Axis("down", "up")}, sim.Press(c.Pressed("helm")), sim.Press(c.Pressed("fire"))}
	},
	Autopilot: autopilot, Draw: draw, HUD: hud,
}

// autopilot plunders the hulk whenever that has a chest, and otherwise hunts barrels. It is done at 25 points.
func autopilot(c *play.Client) (in Controls, done bool, err error) {
	w, me := c.World(), c.Focus()
	boat, prize := w.Entity(sailors.Data(me).Boat), w.Owner(w.FrameNamed(hulk))
	way := func(to *sim.Entity) vec { return fmath.Rotate(to.State().From(boat.State().Pose), -boat.State().Angle) }
	walk := func(to *sim.Entity, point vec) vec {
		gap := fmath.Sub(frames.ConvertPoint(frames.Local(point), to.Frame(), me.In()), me.State().Point())
		return frames.ConvertDirection(vec(gap), me.In(), w.Root())
	}
	goal := fmath.Rotate(vec(boat.State().Point()), math.Pi-boat.State().Angle).Add(vec{0.1, 0}).Normalize().Mul(999) // home
	for barrel := range barrels.All(w) {
		abeam := way(barrel)
		in.Fire = in.Fire || math.Abs(abeam[0]) < 0.5 && abeam.Len() < 20
		if abeam[0] > 3 && abeam.Len() < goal.Len() {
			goal = abeam.Sub(vec{0, math.Copysign(7, abeam[1])})
		}
	}
	if rich(prize) {
		goal = way(prize).Add(fmath.Rotate(vec{0, -5.5}, -boat.State().Angle))
	}
	switch alongside := rich(prize) && goal.Len() < 10; {
	case steered(me) == nil && alongside:
		in.Move = walk(prize, chest)
	case steered(me) == nil:
		in.Move, in.Use = walk(boat, wheel), near(me, wheel) == boat
	case alongside:
		in.Move, in.Use = vec{0, -1}, riggings.Get(boat).Sail == 0
	default:
		in.Move = vec{-2 * math.Atan2(goal[1], goal[0]), 1}
	}
	return in, slices.ContainsFunc(*scores.Get(w), func(s Score) bool { return s.Name == me.Name() && s.Points >= 25 }), nil
}
