package frames_test

import (
	"math"
	"testing"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

func TestRidersWalkOnASolidHullAsFarAsItsRail(t *testing.T) {
	w := newBench(t, frames.Options{})
	outline := []vec{{-4, -2}, {4, -2}, {6, 0}, {4, 2}, {-4, 2}}
	boat := w.body(w.Root(), physics.Dynamic, physics.State{Velocity: vec{3, 0}}, physics.Shape{Geometry: physics.Polygon, Points: outline})
	deck, err := boat.Carry(frames.FrameDef{
		Name: "deck", Bounds: frames.PolygonBounds(outline...),
		Deck: true, Interior: []physics.Shape{physics.NewBox(vec{-4, 1.9}, vec{4, 2})},
	})
	w.check(err)
	standing, walking := w.ball(deck, vec{1, 0}, vec{}), w.ball(deck, vec{}, vec{0, 2})
	w.run(120)
	near(t, "the one who stands", standing.State().Point(), 1, 0, 0)
	near(t, "the one who walks", walking.State().Point(), 0, 1.65, 0.01)
	near(t, "the boat's velocity", boat.State().Velocity, 3, 0, 0)
}

func TestPolygonBoundsLeaveOutTheirNotch(t *testing.T) {
	w := newBench(t, frames.Options{})
	corners := []vec{{0, 0}, {10, 0}, {10, 4}, {4, 4}, {4, 10}, {0, 10}}
	room := w.frame(w.Root(), frames.FrameDef{Name: "L", Bounds: frames.PolygonBounds(corners...)})
	if room.Bounds() != frames.PolygonBounds(corners...) {
		t.Error("bounds with the same corners differ")
	}
	near(t, "the nearest point held", room.Bounds().Clamp(frames.Local{8, 5}), 8, 4, 1e-12)
	ball := w.ball(w.Root(), vec{12, 7}, vec{-6, 0})
	for _, leg := range []struct {
		ticks int
		in    *frames.Frame
	}{{79, w.Root()}, {2, room}, {41, room}, {2, w.Root()}} {
		w.run(leg.ticks)
		if ball.Frame() != leg.in {
			t.Fatalf("after %d ticks the ball is in %s", w.ticks, ball.Frame().Name())
		}
	}
	if _, err := w.Root().NewFrame(frames.FrameDef{Bounds: frames.PolygonBounds(corners[:2]...)}); err == nil {
		t.Error("a polygon of two corners is accepted")
	}
}

func TestABodyThatHasGoneKeepsItsLastState(t *testing.T) {
	w := newBench(t, frames.Options{})
	ball := w.ball(w.Root(), vec{1, 2}, vec{})
	ball.Despawn()
	near(t, "its place", ball.State().Point(), 1, 2, 0)
	if ball.Key() > math.MaxUint32 {
		t.Errorf("the automatic key %d does not fit an id", ball.Key())
	}
}
