package physics_test

import (
	"slices"
	"testing"

	"github.com/orrery/orrery/physics"
)

func sensor(shape physics.Shape) physics.Shape {
	shape.Sensor = true
	return shape
}

// sensed runs the stage, and returns whether each sensor event began.
func (s *stage) sensed(steps int) (began []bool) {
	for range steps {
		s.Step(tick)
		for _, contact := range s.AppendContacts(nil) {
			if contact.Sensor {
				began = append(began, contact.Began)
			}
		}
	}
	return began
}

func TestASensorSeesOnlyThePathThatWasTaken(t *testing.T) {
	// A ball comes from the left, and bounces off a wall at x = 0.
	cases := map[string]struct {
		sensor physics.Shape
		way    vec
		want   []bool
	}{
		"behind the wall":   {slab(0.3, -50, 0.8, 50), vec{120, 0}, nil},
		"before the wall":   {slab(-0.6, -50, -0.59, 50), vec{120, 0}, []bool{true, false, true, false}},
		"where it hits":     {physics.NewCircle(vec{0, 5}, 0.05), vec{120, 120}, []bool{true, false}},
		"within the corner": {physics.NewCircle(vec{-0.45, 5}, 0.02), vec{120, 120}, nil},
	}
	for name, c := range cases {
		for stagger := range 20 {
			s := builtin(t, 0)
			wall, shot := slab(0, -50, 0.1, 50), ball(-5.1, 0, 0.1)
			wall.Restitution, wall.Friction, shot.Shapes[0].Restitution = 1, 0, 1
			shot.Position, shot.Velocity = shot.Position.Sub(c.way.Mul(tick*float64(stagger)/20)), c.way
			s.add(static(wall))
			s.add(static(sensor(c.sensor)))
			s.add(shot)
			if got := s.sensed(12); !slices.Equal(got, c.want) {
				t.Errorf("%s, start %d: the events are %v, want %v", name, stagger, got, c.want)
			}
		}
	}
}

func TestARecalledBodyEntersNoSensorAgain(t *testing.T) {
	s := builtin(t, 0)
	s.add(static(sensor(slab(1, -1, 3, 1))))
	def := ball(0, 0, 0.1)
	def.Velocity = vec{6, 0}
	id := s.add(def)
	before := s.remember(id)
	entry := s.sensed(20)
	inside := s.remember(id)
	exit := s.sensed(20)
	if !slices.Equal(entry, []bool{true}) || !slices.Equal(exit, []bool{false}) {
		t.Fatalf("the events are %v, and then %v", entry, exit)
	}
	for _, c := range []struct {
		from physics.Memory
		want []bool
	}{{inside, exit}, {before, entry}, {before, entry}, {inside, exit}} {
		s.must(s.rewinder().Recall([]physics.Memory{c.from}))
		if got := s.sensed(20); !slices.Equal(got, c.want) {
			t.Errorf("from %v the events are %v, want %v", c.from.Position, got, c.want)
		}
	}
}
