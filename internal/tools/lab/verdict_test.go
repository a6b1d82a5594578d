package lab

import (
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/net/transport"
)

// passing has a ball drift past the pawn, which floats in the root.
const passing = "[[spawn]]\n[[prop]]\nkind = 'ball'\nposition = [-32, 2]\nvelocity = [5, 0]\n"

// orbiting has a ball circle at 8 m, too far to be predicted, in the field of a small planet.
const orbiting = "[[planet]]\nname = 'dot'\nradius = 20\nrelief = 0\ngravity = 40\nreach = 100\n[[frame]]\nname = 'stand'\nposition = [0, 150]\n" +
	"[[spawn]]\nframe = 'stand'\n[[prop]]\nkind = 'ball'\nframe = 'dot'\nposition = [0, 40]\nvelocity = [20, 0]\n"

func over(link string) func(*session.Options) {
	return func(o *session.Options) { o.Link, _ = transport.ParseConditions(link) }
}

func (p *play) watchBall() {
	for e := range rules.PropKind.All(face(p.Client.World)) {
		p.lab.survey.picked = selection{entity: p.Client.World.Entity(world.ID(e.ID()))}
	}
}

func (p *play) shove() {
	pawn := p.Server.World.Entity(p.Client.Pawn().ID)
	state := pawn.Body.State()
	state.Pose = state.Moved(mgl64.Vec2{0.5, 0})
	if err := pawn.Body.SetState(state); err != nil {
		p.t.Fatal(err)
	}
}

func TestTheVerdictNamesEachCauseAlone(t *testing.T) {
	for name, c := range map[string]struct {
		scenario, link string
		cause          func(*play)
		says           []string
		cured          bool // by its remedy
	}{
		"none": {drift, "rtt=100ms", func(p *play) { p.run(120) }, []string{"is steady"}, false},
		"rounding": {strings.ReplaceAll(drift, "position = [", "position = [10000"), "", func(p *play) {
			p.lab.set("anchor.shift_children=false")
			p.run(120)
		}, []string{"from rounding", "anchor.shift_children is off"}, true},
		"snap": {drift, "", func(p *play) {
			p.lab.set("anchor.threshold=100000", "anchor.step=65536")
			p.run(2)
			edge := p.lab.panes[modes-1].rig.Scaled().Threshold
			p.lab.survey.picked = selection{frame: p.Client.World.Frames.Root(), pose: frames.Pose{Position: frames.Local{edge + 0.3137, 2}}}
			p.lab.camera.pan(mgl64.Vec2{(4 - edge) * 40, 0})
			p.run(2)
			p.lab.survey.tracker.forget()
			p.run(30)
			p.lab.camera.pan(mgl64.Vec2{-2 * 40, 0})
			p.run(30)
		}, []string{"from a snap of the render origin", "anchor.threshold is 100 km"}, true},
		"correction": {drift, "rtt=150ms", func(p *play) {
			p.run(30)
			p.shove()
			p.run(60)
		}, []string{"from a correction", "3 here and 3.5 on the server"}, false},
		"handover": {passing, "rtt=300ms", func(p *play) {
			p.display.Zoom.Set(20)
			p.watchBall()
			p.run(150)
		}, []string{"from a handover", "round trip of 3"}, false},
		"extrapolation": {orbiting, "rtt=40ms,loss=40%,burst=5", func(p *play) {
			p.display.Zoom.Set(1.8)
			p.watchBall()
			p.run(300)
		}, []string{"from extrapolation", "the link loses"}, true},
		"uneven frames": {passing, "", func(p *play) {
			p.display.Zoom.Set(20)
			p.watchBall()
			for i := range 60 {
				p.frame = drawnFrame + time.Duration(i%5/4)*drawnFrame
				p.run(1)
			}
		}, []string{"from uneven drawn frames", "17 to 33 ms"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, parse(t, c.scenario), false, over(c.link))
			p.lab.chooseView(modes - 1)
			c.cause(p)
			v := p.lab.advisor.verdict
			for _, words := range c.says {
				if !strings.Contains(v.sentence, words) {
					t.Errorf("the verdict is %q", v.sentence)
				}
			}
			if (v.remedy.try == nil) != (name == "none") {
				t.Fatalf("the remedy is %q", v.remedy.words)
			}
			if c.cured {
				p.lab.advisor.toggleRemedy()
				p.run(300)
				if now := p.lab.advisor.verdict; now.peaks[v.cause] > v.metres/4 {
					t.Errorf("with %s: %s", v.remedy.words, now.sentence)
				}
			}
		})
	}
}
