package lab

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/tools/precision"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

func TestVerdictsFollowTheDistance(t *testing.T) {
	for name, c := range map[string]struct {
		source *scenario.Scenario
		want   [6]string // by site: float32, float64, origin, shifted
	}{
		"on a planet, a light-year out": {load(t, "tour"), [...]string{
			"Collapsed Shakes Shakes Steady", "Shakes Steady Shakes Steady", "Shakes Steady Shakes Steady",
			"Shakes Steady Shakes Steady", "Collapsed Steady Shakes Steady", "Collapsed Shakes Shakes Steady",
		}},
		"in the root": {parse(t, drift), [...]string{
			"Steady Steady Steady Steady", "Steady Steady Steady Steady", "Shakes Steady Shakes Steady",
			"Shakes Steady Shakes Steady", "Collapsed Steady Collapsed Steady", "Collapsed Shakes Collapsed Steady",
		}},
	} {
		p := start(t, c.source, false)
		p.display.Zoom.Set(64)
		p.lab.power = 0 // the bead then covers more ground
		for site, want := range c.want {
			p.lab.site = site
			if p.run(20); p.verdicts() != want {
				t.Errorf("%s, %s: got %s, want %s", name, sites()[site].name, p.verdicts(), want)
			}
		}
	}
}

// At a light-year float64 steps by 1 m, so no error is over half a step in each of two points and two axes.
func TestMeterAgreesWithTheStep(t *testing.T) {
	p := start(t, load(t, "light-year"), false)
	p.run(120)
	if p.lab.camera.kind != scripted || p.lab.survey.subject.entity == nil || p.lab.survey.subject.entity.Kind.Name != "marker" {
		t.Fatal("a precision case should open on its own camera, magnifying a marker")
	}
	crude, lost := p.lab.survey.meter.worst(1), p.lab.survey.inspection.losses[1]
	if step := p.lab.camera.zoom; crude.error < step/2 || crude.error > math.Sqrt2*step || crude.jitter < step/2 {
		t.Errorf("float64: %+v at %v px/m", crude, step)
	}
	if lost.step != 1 || lost.describe(p.display.Game) != "float64 sum in Space" {
		t.Errorf("float64 loses most at %v, by %v", lost, lost.step)
	}
	if best := p.lab.survey.meter.worst(modes - 1); best.error == 0 || best.error > 0.01 || best.jitter > 0.01 {
		t.Errorf("shifted: %+v", best)
	}
}

func TestMovedSceneIsAtItsDistanceAndKeepsItsShape(t *testing.T) {
	for _, source := range []*scenario.Scenario{load(t, "tour"), parse(t, drift)} {
		p := start(t, source, false)
		p.run(2)
		w, d, a := p.Client.World, &p.lab.displacement, p.display.Camera.Anchor
		things := slices.Concat(p.lab.survey.inSight, w.Scene.Notables())
		things = slices.DeleteFunc(things, func(t *world.Entity) bool { return t.Kind.Name == "place" })
		seen := func(eye frames.Pose) (places []frames.Pose) {
			for _, entity := range things {
				places = append(places, precision.InRoot(a.Frame, eye).Relative(precision.InRoot(entity.Replica.In, entity.Replica.State.Pose)).Pose())
			}
			return places
		}
		before := seen(a.Pose)
		for _, s := range sites() {
			d.apply(w, a, s.metres, 30)
			eye := d.moved(a.Frame, a.Pose)
			if got := fmath.Len(precision.InRoot(a.Frame, eye).Pose().Point()); math.Abs(got-s.metres) > 1.5+s.metres*1e-15 {
				t.Errorf("%s: the anchor is %v m out", s.name, got)
			}
			for i, now := range seen(eye) {
				if moved := fmath.Len(now.From(before[i])); moved > 1e-9 {
					t.Errorf("%s: %s moved %v m against the anchor", s.name, entityName(things[i]), moved)
				}
			}
			d.restore(w)
		}
	}
}

// The planet sweeps through float32's half-metre steps out there, and the ground jumps by a whole one.
func TestMovedSceneKeepsMoving(t *testing.T) {
	p := start(t, load(t, "tour"), false)
	p.lab.site = 3
	if p.run(30); p.lab.survey.meter.worst(0).jitter < 0.4*p.display.Camera.Zoom {
		t.Errorf("float32 at 10,000 km: %+v", p.lab.survey.meter.worst(0))
	}
}

func TestMagnifierEnlargesWhatItsPaneDraws(t *testing.T) {
	p := start(t, load(t, "tour"), false)
	for p.lab.site = range sites() {
		var inPane [modes]render.Point
		all := anchor.Modes()
		p.lab.painter.decorate = func(v *render.View) {
			l, bead := p.lab, p.lab.survey.probes[0]
			at := fmath.Sub(v.Probe(bead.frame, bead.pose, false), v.ToScreen(l.survey.subject.frame, l.survey.subject.pose))
			inPane[slices.Index(all[:], v.Rig().Settings.Mode)] = at
		}
		for range 5 {
			p.run(1)
			for i, pane := range p.lab.panes {
				bead := p.lab.survey.probes[0]
				large := fmath.Sub(pane.lens.View.Probe(bead.frame, bead.pose, false), p.lab.lensBox(pane).Centre())
				if fmath.Len(fmath.AddScaled(large, inPane[i], -p.lab.powerFor(pane))) > 0.05 {
					t.Fatalf("%v: the bead is at %v in the pane and %v in its magnifier", pane.mode, inPane[i], large)
				}
			}
		}
	}
}

func TestClickInspectsAThing(t *testing.T) {
	p := start(t, load(t, "tour"), false)
	p.display.Zoom.Set(8)
	p.run(30)
	ship := p.Client.World.FrameNamed("Kestrel")
	crate := p.Client.World.Scene.AppendLoose(nil, ship, frames.Local{-50, -50}, frames.Local{50, 50})[0]
	at := p.lab.panes[0].picture.View.ToScreen(ship, crate.Replica.State.Pose)
	p.lab.click, p.lab.site = &at, 4
	p.run(1)
	var chain []string
	for _, link := range p.lab.survey.inspection.chain {
		chain = append(chain, p.display.Game.FrameName(link.frame))
	}
	if want := []string{"Kestrel", "Tern", "Tern orbit", "Vesper", "Space"}; p.lab.survey.picked.entity != crate || !slices.Equal(chain, want) {
		t.Fatalf("picked %q, in %q", p.lab.survey.picked.name, chain)
	}
	if lost := p.lab.survey.inspection.losses[2]; lost.step != 1.0/64 || lost.describe(p.display.Game) != "float32 sum in Tern" {
		t.Errorf("origin loses most at %v, by %v", lost, lost.step)
	}
	if out := fmath.Len(p.lab.survey.inspection.chain[4].at); math.Abs(out-ui.AstronomicalUnit) > 100 {
		t.Errorf("it is %v m from the root's origin", out)
	}
	if pawns, other := p.lab.survey.holding(p.Client.Pawn().Replica.In), p.lab.survey.holding(p.Client.World.FrameNamed("Vesper")); pawns != "held, 2 moves" || other != "not held" {
		t.Errorf("the pawn's frame is %q, and the star system %q", pawns, other)
	}
	p.lab.survey.goToInspected()
	p.run(1)
	if a := p.lab.camera.anchor; a.Frame != ship || a.Pose.From(crate.Replica.State.Pose).Len() > 1e-3 {
		t.Errorf("going to it put the camera at %v in %s", a.Pose, a.Frame.Name())
	}
}

func TestFreeCameraZoomsAboutThePointer(t *testing.T) {
	p := start(t, load(t, "tour"), false)
	p.run(2)
	v, ground := p.lab.panes[0].picture.View, p.Client.Pawn().Replica.In
	pointer := render.Point{100, 90}
	held := v.ToLocal(ground, pointer)
	p.lab.camera.pan(mgl64.Vec2{30, -20})
	pointer = fmath.Add(pointer, render.Point{30, -20})
	for _, factor := range []float64{1, 1000, 1e-6} {
		p.lab.camera.zoomAbout(mgl64.Vec2(fmath.Sub(pointer, p.lab.panes[0].box.Centre())), factor)
		if p.run(2); fmath.Len(fmath.Sub(v.ToScreen(ground, held), pointer)) > 1e-3 {
			t.Errorf("after a zoom by %v the point is at %v, not %v", factor, v.ToScreen(ground, held), pointer)
		}
	}
}

func TestSnapsAndCrossingsFlash(t *testing.T) {
	p := start(t, load(t, "tour"), true)
	tuning := p.Client.Settings()
	tuning.Anchor.Threshold, tuning.Anchor.Step = 2, 1
	p.Client.SetSettings(tuning)
	p.lab.sideBySide, p.lab.magnifier = false, false
	var snapped, crossed bool
	for i := 0; i < 900 && (!snapped || !crossed); i++ {
		p.run(1)
		for _, f := range p.lab.survey.watcher.flashes {
			snapped = snapped || f.words == "Render origin snapped in Tern"
			crossed = crossed || strings.HasSuffix(f.words, "crossed into Kestrel")
		}
	}
	if !snapped || !crossed {
		t.Errorf("on the way aboard, a snap flashed: %v; a crossing: %v", snapped, crossed)
	}
}

func TestStepRunsOneTickAndCloseGivesTimeBack(t *testing.T) {
	p := start(t, parse(t, drift), false)
	p.run(120)
	before := p.Client.Tick()
	for range 10 {
		p.lab.clock.step(p.Client.World.Step.Delta)
		p.Advance(0)
		p.Client.Frame(reflect.Value{})
	}
	if ran := p.Client.Tick() - before; ran != 10 {
		t.Errorf("10 steps ran %d ticks", ran)
	}
	p.Clock.SetRate(1)
	c := clock{Time: &p.Clock}
	c.set(0.25)
	c.togglePause()
	paused := p.Clock.Rate()
	c.togglePause()
	resumed := p.Clock.Rate()
	if c.restore(); paused != 0 || resumed != 0.25 || p.Clock.Rate() != 1 {
		t.Errorf("rates: %v paused, %v resumed, %v at the end", paused, resumed, p.Clock.Rate())
	}
	new(clock).step(1) // with a remote server there is no Time
}

func TestUnits(t *testing.T) {
	for metres, want := range map[float64]string{
		0: "0 m", 1.0 / 64: "16 mm", 1: "1 m", 0.99999: "1 m", 1 << 29: "536,871 km", ui.LightYear: "1 ly", 3e-7: "300 nm", 1e-3: "1 mm",
	} {
		if got := length(metres); got != want {
			t.Errorf("%v m is written %q, not %q", metres, got, want)
		}
	}
	if got := coordinate(-205000.4) + " " + coordinate(-1e-9) + " " + figure(4.2e-7); got != "-205,000.400 0.000 4.2e-7" {
		t.Error(got)
	}
}
