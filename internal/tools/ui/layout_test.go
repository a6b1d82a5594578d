package ui

import (
	"flag"
	"testing"

	"pgregory.net/rapid"

	"github.com/orrery/orrery/render"
)

func TestPanelsNeverOverlapOrLeaveTheScreen(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		screen := render.Rect{W: float64(rapid.IntRange(roomyWidth, 3840).Draw(t, "width")), H: float64(rapid.IntRange(roomyHeight, 2160).Draw(t, "height"))}
		var slots []*slot
		for range rapid.IntRange(1, 10).Draw(t, "panels") {
			s := &slot{side: Side(rapid.IntRange(0, int(Bottom)).Draw(t, "side")), width: float64(rapid.IntRange(100, 600).Draw(t, "w"))}
			if s.height = float64(rapid.IntRange(20, 900).Draw(t, "h")); s.side >= Top {
				s.height = 20 + float64(int(s.height)%60)
			}
			slots = append(slots, s)
		}
		free := arrange(screen, slots, render.Rect{}, render.Rect{})
		for i, s := range slots {
			if b := s.box; b.H > 0 && (b.X < 0 || b.Y < 0 || b.X+b.W > screen.W || b.Y+b.H > screen.H) {
				t.Fatalf("%+v is off the screen", s)
			}
			if s.box.H > 0 && free.W > 0 && free.H > 0 && s.box.Overlaps(free) {
				t.Fatalf("%+v is in the free space %+v", s, free)
			}
			for _, other := range slots[:i] {
				if s.box.H > 0 && other.box.H > 0 && s.box.Overlaps(other.box) {
					t.Fatalf("%+v overlaps %+v", s, other)
				}
			}
		}
	})
}

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}
