package endtoend

import (
	"fmt"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/guide"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/sim"
)

// reader is a player who knows only what the hint says, and sees it some drawn frames late.
type reader struct {
	seen []string // the oldest is acted on
	rest int      // drawn frames until the next tap
}

func (r *reader) obey(hint string) rules.Input {
	const tap = 2 // drawn frames
	text := r.seen[0]
	r.seen, r.rest = append(r.seen[1:], hint), r.rest-1
	pause := len(r.seen) + 2*tap
	brief := strings.HasPrefix(text, "Tap") || strings.HasPrefix(text, "Press")
	if brief && r.rest <= 0 {
		r.rest = pause
	} else if brief && r.rest <= pause-tap {
		text = ""
	}
	names := func(action string) bool { return strings.Contains(text, "{"+action+"}") }
	axis := func(less, more string) (value int8) {
		if names(less) {
			value -= full
		}
		if names(more) {
			value += full
		}
		return value
	}
	pressed := func(action string) sim.Press { return sim.Press(names(action) && r.rest == pause) }
	return rules.Input{
		Held: rules.Held{X: axis("left", "right"), Y: axis("down", "up"), Roll: axis("roll_right", "roll_left"), Boost: names("boost"), Brake: names("brake")},
		Jump: sim.Press(names("jump")), Use: pressed("use"), Grab: pressed("grab"), Cut: names("cut"), Build: names("build"),
	}
}

// pointAt returns the tool's aim at the first of some marks.
func pointAt(w *sim.World, marks []guide.Mark) [2]int16 {
	pawn := w.Self().Entity()
	if len(marks) == 0 || !rules.Armed(pawn) {
		return [2]int16{}
	}
	at := frames.Convert(frames.State{Pose: frames.Pose{Position: marks[0].At}}, marks[0].In, pawn.In())
	return rules.PointOf(mgl64.Vec2(pawn.State().Relative(at.Pose).Point()))
}

func TestHintsAloneLeadToEveryGoal(t *testing.T) {
	const fps = 20
	for _, name := range []string{"tour", "delivery", "salvage"} {
		for _, reaction := range []float64{0.2, 0.6} {
			t.Run(fmt.Sprint(name, " ", reaction), func(t *testing.T) {
				b := start(t, name)
				p := b.Play("one", "")
				var (
					hints  guide.Guide
					advice guide.Advice
				)
				player, w := reader{seen: make([]string, int(reaction*fps))}, faceOf(p.World)
				p.FPS, p.OnFrame = fps, func() {
					advice = hints.Advise(w)
					*keys(p) = player.obey(advice.Now)
					keys(p).Point = pointAt(w, advice.Marks)
				}
				for rules.Progress.Get(w).Ended == 0 && b.Clock.Now().Minutes() < 10 {
					b.Run(1)
				}
				if score := rules.Progress.Get(w); score.Count() != len(score.Done) {
					t.Errorf("stuck at %q, %q in %s at %v", advice.Goal, advice.Now, drawn(p).In.Name(), drawn(p).State.Position)
				}
			})
		}
	}
}
