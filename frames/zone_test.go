package frames_test

import (
	"fmt"
	"testing"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

const lightYear = 9.46e15 // m

func TestGroupsAnyDistanceApartMoveAsTheyWouldAlone(t *testing.T) {
	b := newBench(t, frames.Options{})
	b.check(b.Root().SetGravity(down))
	places := []float64{0, 1 << 20, -3 << 20, 1.5e11, lightYear, -100 * lightYear} // two are on the seam between zones
	groups := make([][]*frames.Body, len(places))
	for i, x := range places {
		b.spawn(b.Root(), physics.BodyDef{Key: physics.Key(10*i + 1), Kind: physics.Static, State: physics.State{Position: vec{x, -5}}, Shapes: []physics.Shape{box(200, 10)}})
		for n, offset := range []vec{{0.3, 0.5}, {0.1, 1.5}, {-4, 0.5}} {
			body := b.spawn(b.Root(), physics.BodyDef{Key: physics.Key(10*i + 2 + n), Mass: 10, Shapes: []physics.Shape{box(1, 1)}})
			b.check(body.SetState(frames.State{Pose: at(x, 0, 0).Moved(offset), Velocity: vec{float64(n / 2 * 9), 0}}))
			groups[i] = append(groups[i], body)
		}
	}
	for range 180 {
		b.run(1)
		b.Recentre()
	}
	for i, x := range places {
		for n, body := range groups[i] {
			alone := groups[0][n].State().Point()
			near(t, fmt.Sprintf("crate %d at %g m", n, x), body.State().From(at(x, 0, 0)), alone[0], alone[1], 2e-3)
		}
		undo := groups[i][0].Focus()
		from := fmath.Add(groups[i][0].Placed(), vec{0.1, 0})
		hit, _ := b.Root().CastAcross(from, fmath.Add(from, vec{0, -1}), physics.All)
		near(t, "the ground under a crate", fmath.Sub(hit.Point, groups[i][0].Placed()), 0.1, -0.5, 0.01)
		undo()
	}
	if moved := groups[0][0].State().Point()[0]; moved < 0.4 {
		t.Errorf("the stack was not struck: it is at %g", moved)
	}
}

func TestAFarBodyKeepsItsPlaceWhenOnlyItsVelocityIsSet(t *testing.T) {
	b := newBench(t, frames.Options{})
	b.ball(b.Root(), vec{}, vec{1, 0})
	far := b.ball(b.Root(), vec{lightYear, lightYear}, vec{})
	for range 60 {
		state := far.SimState()
		state.Velocity = vec{0.25, 0}
		b.check(far.SetSimState(state))
		b.run(1)
		b.Recentre()
	}
	near(t, "its way", far.State().From(at(lightYear, lightYear, 0)), 0.25, 0, 1e-8)
	b.check(far.SetSimState(physics.State{Position: vec{0.5, 3}}))
	if found := b.Root().AppendAtPoint(nil, frames.Local{0.5, 3}, physics.All); len(found) != 1 {
		t.Errorf("%d bodies are where it was put", len(found))
	}
}
