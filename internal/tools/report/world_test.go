package report

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

type deckControls struct {
	StopAt float64 // m along the deck
	Shout  sim.Press
}

const hostileStep = `=8 m <script>`

// ferry is a game on the deck of a boat that sails and turns. Players walk from its middle towards the bow at 1 m/s.
func ferry() *sim.Game {
	g := sim.NewGame("ferry", "1")
	input := sim.NewInput[deckControls](g)
	shouted, rain, course := sim.NewEvent(g, "shouted"), sim.NewEvent(g, "rain"), sim.NewMission(g, "course")
	sim.NewEvent(g, "fell overboard")
	sim.NewTunable(g, "swell", "The height of the waves", 1, sim.Range{Max: 5, Unit: "m"})
	corners := []mgl64.Vec2{{-10, -3}, {10, -3}, {10, 3}, {-10, 3}}
	boats := sim.NewKind(g, "boat", func(*sim.Entity, *struct{}) sim.Parts {
		hull := physics.Shape{Geometry: physics.Polygon, Points: corners}
		deck := frames.FrameDef{Deck: true, Bounds: frames.PolygonBounds(corners...)}
		return sim.Parts{Name: "Ferry", Frame: &deck, Body: &physics.BodyDef{Mass: 1000, Shapes: []physics.Shape{hull}}}
	})
	walkers := sim.NewKind(g, "walker", func(*sim.Entity, *struct{}) sim.Parts {
		shape := physics.NewCircle(mgl64.Vec2{}, 0.2)
		shape.Ignores = physics.All
		return sim.Parts{Body: &physics.BodyDef{Mass: 70, Shapes: []physics.Shape{shape}}}
	})
	g.OnStart(func(w *sim.World) error {
		course.SetSteps(w, "2 m", "5 m", hostileStep)
		_, err := boats.Spawn(w, struct{}{}, sim.Place{State: frames.State{Velocity: mgl64.Vec2{100, 0}, Spin: 0.3}})
		return err
	})
	g.OnJoin(func(p *sim.Player) error {
		e, err := walkers.Spawn(p.World(), struct{}{}, sim.Place{In: p.World().FrameNamed("Ferry")})
		if err != nil {
			return err
		}
		return p.Control(e)
	})
	g.Predicted(systems.Tick, "walk", "walks and shouts", func(w *sim.World) {
		for e := range walkers.Each(w) {
			x, motion := e.State().Point()[0], e.Motion()
			motion.Velocity = mgl64.Vec2{min(max(input.Of(e).StopAt-x, 0)/w.Delta(), 1), 0}
			e.SetMotion(motion)
			if input.Of(e).Shout {
				shouted.Fire(e, "ahoy")
			}
			if x >= 2 {
				course.Reach(e, "2 m")
			}
			if x >= 5 {
				course.Reach(e, "5 m")
			}
		}
	})
	g.Authority(systems.PostTick, "weather", "has one cloudburst", func(w *sim.World) {
		for i := 0; w.Tick() == 200 && i < 5000; i++ {
			rain.Fire(w.Owner(w.FrameNamed("Ferry")), "")
		}
	})
	return g
}

func TestTheReportSaysWhatThePlayersDid(t *testing.T) {
	rep := playtest(t, ferry(), "", func(bed *testbed.Bed) {
		ann, bob := bed.Play("Ann", "rtt=100ms,loss=10%"), bed.Play("Bob", "")
		testbed.Controls[deckControls](ann).StopAt = 6.25
		testbed.Controls[deckControls](bob).StopAt = 3.25
		bed.Check(bed.Server.Tune("swell", "250 cm"))
		bed.Run(10)
		for range 3 {
			testbed.Controls[deckControls](ann).Shout = true
			bed.Run(1)
		}
		bed.Run(25)
	})
	for _, c := range []struct{ table, columns, want string }{
		{"goals", "number step players reached stopped", "1 2 m 2 2 0|2 5 m 2 1 1|3 '=8 m <script> 2 0 1"},
		{"attempts", "number player reached mostly_in", "1 Ann true Ferry|1 Bob true Ferry|2 Ann true Ferry|2 Bob false Ferry|3 Ann false Ferry"},
		{"tunables", "tunable value unit", "swell 2.5 m"},
	} {
		if got := strings.Join(cells(t, rep, c.table, c.columns), "|"); got != c.want {
			t.Errorf("the %s are %s, not %s", c.table, got, c.want)
		}
	}
	w := rep.Worlds[0]
	if took := w.Goals[1].Took(); (took - 3*time.Second).Abs() > 50*time.Millisecond {
		t.Errorf("three metres took %v", took)
	}
	if shouts, rain := w.Counts[0], w.Counts[1]; shouts.Total != 3 || !slices.Equal(shouts.ByPlayer, []Share{{"Ann", 3}}) || rain.Total != 5000 || w.Counts[2].Total != 0 {
		t.Errorf("there were %d shouts, by %v, and %d drops", shouts.Total, shouts.ByPlayer, rain.Total)
	}
	if snag := w.Snags()[0]; snag.Step != "5 m" || snag.Stuck[0].Player.Name != "Bob" || math.Abs(snag.Haunt.X-3.25) > 0.1 || snag.HauntShare() < 95 {
		t.Errorf("the worst snag is %q, at %v", snag.Step, snag.Haunt)
	}

	if berth := w.Snags()[0].Berth; berth.Frame != nil {
		t.Errorf("the ferry never stops, and is said to lie at %v", berth)
	}

	// The ferry has sailed 3 km and turned right round, and still has one map, with two hot cells.
	deck := w.Areas[0]
	hot := slices.DeleteFunc(slices.Clone(deck.Stood.Cells), func(c HeatCell) bool { return c.Value < 20 })
	if deck.Frame.Name != "Ferry" || deck.Of != 1 || len(hot) != 2 || hot[0].X+hot[1].X != 3.25+6.25 {
		t.Errorf("%s has %d maps, and the cells %v", deck.Frame.Name, deck.Of, deck.Stood.Cells)
	}
	ridden := 0
	for _, area := range w.Areas {
		if area.Aboard && area.Frame.ID == 0 && area.Box.Width() > 3000 {
			ridden += area.Stood.Total
		}
	}
	if ridden != deck.Stood.Total {
		t.Errorf("the voyage has %d s of the deck's %d", ridden, deck.Stood.Total)
	}
	if box := noBox().withLines(deck.Lines); box != (Box{-10, -3, 10, 3}) {
		t.Errorf("its outline spans %v", box)
	}
	if !slices.Contains(cells(t, rep, "heat", "frame x event value"), "Ferry 6.25 shouted 3") {
		t.Errorf("its events are %v", deck.Events)
	}
	var page strings.Builder
	if err := rep.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for words, wanted := range map[string]bool{
		"1 of 2 players got stuck on goal 2": true, "Never happened: <bdi>fell overboard": true, "<script": false, "ZgotmplZ": false, "NaN": false,
	} {
		if strings.Contains(page.String(), words) != wanted {
			t.Errorf("the page holds %q: %v", words, !wanted)
		}
	}
}

func TestAStepThatWasReachedTogetherIsNotALateComersToDo(t *testing.T) {
	r := &replay.Recording{Info: replay.Info{Server: true}}
	for minute, notes := range []journal.Notes{
		{Declared: []journal.EventType{{Name: "goal", Goal: true, Steps: []string{"a", "b", "c"}}}, Joined: []journal.Joined{{Player: 1, Name: "Ann"}}},
		{Events: []journal.GameEvent{{Name: "goal", Goal: true, Detail: "a"}}},
		{Joined: []journal.Joined{{Player: 2, Name: "Bob"}, {Player: 3, Name: "Bot", Bot: true}}},
		{Left: []journal.Left{{Player: 1}}},
		{Joined: []journal.Joined{{Player: 4, Name: "Ann"}}},
		{Events: []journal.GameEvent{{Name: "goal", Goal: true, Detail: "b"}}},
		{},
	} {
		r.Frames = append(r.Frames, journal.Measures{At: time.Duration(minute) * time.Minute, Notes: &notes})
	}
	want := []string{"a Ann true 60.00", "b Ann true 180.00", "b Bob true 180.00", "c Ann false 60.00", "c Bob false 60.00"}
	if got := cells(t, study(r), "attempts", "step player reached took"); !slices.Equal(got, want) {
		t.Errorf("the attempts are %q", got)
	}
}

func TestPlacesFarApartInOneFrameHaveAMapEach(t *testing.T) {
	var visits []visit
	frame := &Frame{}
	for i := range 60 {
		visits = append(visits, visit{Position{Frame: frame, X: float64(i), Y: 205000}, "", 1})
		visits = append(visits, visit{Position{Frame: frame, X: 9000 + float64(i/30), Y: 204000}, "", 1})
		visits = append(visits, visit{Position{Frame: frame, X: 150 * float64(i), Y: 300000}, "", 1})
	}
	var widths []float64
	for _, group := range groupVisits(visits) {
		widths = append(widths, boxOf(group).Width())
	}
	if !slices.Equal(widths, []float64{59, 1, 150 * 59}) {
		t.Errorf("the maps are %v m wide", widths)
	}
}
