package replay

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"
	"go.uber.org/goleak"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestScenariosVerifyFromTheStartAndFromEveryKeyframe(t *testing.T) {
	const bad = "rtt=200ms,jitter=40ms,loss=8%,duplicate=2%,reorder=3%"
	for _, c := range []struct {
		world, link  string
		fps, seconds float64
		settings     []string
	}{
		{"tour", bad, 47, 150, nil},
		{"tour", "rtt=60ms", 15, 60, []string{"prediction.hold=false", "arrival.max_per_frame=1", "arrival.max_deferred_loads=2"}},
		{"rider", bad, 144, 16, nil},
		{"storm", "rtt=50ms", 60, 11, []string{"arrival.max_per_frame=70"}},
		{"skim", bad, 60, 16, nil},
		{"crowd", "rtt=100ms", 30, 6, []string{"arrival.enabled=false"}},
	} {
		t.Run(c.world, func(t *testing.T) {
			k := record(t, c.world, c.link, c.settings...)
			k.player.FPS = c.fps
			k.playRoute(c.seconds)
			stats, r := k.player.Stats(), read(t, k.finish())
			if ticks := mustVerify(t, r); ticks != stats.Ticks || r.CutShort || r.Info.Player != "Zoë" {
				t.Errorf("%d ticks of %d verified; cut short: %v; %+v", ticks, stats.Ticks, r.CutShort, r.Info)
			}
			if len(r.keyframes) < int(r.End()/keyframeTime)*2/3 {
				t.Errorf("%d keyframes in %v", len(r.keyframes), r.End())
			}
			verifyKeyframes(t, r)
		})
	}
}

// sight is what a drawn frame shows of every thing that is not a prop.
func sight(c *client.Client) map[world.ID]frames.Pose {
	poses := map[world.ID]frames.Pose{}
	for _, e := range c.World.Scene.Notables() {
		poses[e.ID] = e.Replica.State.Pose
	}
	return poses
}

func TestEveryWayOfPlayingShowsWhatWasSeen(t *testing.T) {
	k := record(t, "tour", "rtt=120ms,jitter=20ms,loss=3%")
	var live []map[world.ID]frames.Pose
	k.player.OnFrame = func() { live = append(live, sight(k.player.Client)) }
	k.playRoute(30)
	r := read(t, k.finish())

	p := play(t, r, PlayOptions{})
	for !p.Ended() {
		k.Check(p.Step())
		if !maps.Equal(sight(p.Client), live[p.Index()]) {
			t.Fatalf("frame %d is drawn as %v, and was %v", p.Index(), sight(p.Client), live[p.Index()])
		}
	}
	for _, system := range p.Client.Stats().Systems {
		if system.Runs > 0 && system.Name != "orrery:interpolate" {
			t.Errorf("%s ran", system.Name)
		}
	}
	const frameTime = time.Second / 60
	atSpeed := func(speed float64) func(*Player) {
		return func(p *Player) {
			frames := 0
			for ; !p.Ended(); frames++ {
				k.Check(p.Advance(time.Duration(float64(frameTime) * speed)))
			}
			if took := float64(frames) * frameTime.Seconds() * speed; took < r.End().Seconds()-0.01 || took > r.End().Seconds()+0.2 {
				t.Errorf("at %v times, %d frames played %v", speed, frames, r.End())
			}
		}
	}
	for name, watch := range map[string]func(*Player){
		"again": atSpeed(1), "at a quarter": atSpeed(0.25), "at eight times": atSpeed(8),
		"backwards": func(p *Player) {
			for at := r.End(); at >= 0; at -= 1300 * time.Millisecond {
				k.Check(p.Seek(at))
				for id, pose := range live[p.Index()] {
					// What is left of a correction's fade after the run-up is all that may differ.
					if shown, there := sight(p.Client)[id]; !there || shown.From(pose).Len() > 1e-4 {
						t.Errorf("after a seek to %v, entity %d is at %v and not %v", at, id, shown, pose)
					}
				}
			}
		},
	} {
		t.Run(name, func(t *testing.T) { watch(play(t, r, PlayOptions{Prepare: bakeSlowly})) })
	}
}

// rewrite returns a sound file whose frames have passed through edit.
func rewrite(t *testing.T, data []byte, edit func(*journal.Frame)) []byte {
	r, out, copied := read(t, data), []byte(nil), int64(0)
	for _, b := range r.batches {
		measures, _ := r.part(b, 0)
		stored, _ := r.part(b, 1)
		all, err := takeFrames(frameCodec, stored)
		if err != nil {
			t.Fatal(err)
		}
		var edited []byte
		for i := range all {
			edit(&all[i])
			edited = frameCodec.Append(edited, &all[i])
		}
		out = append(append(out, data[copied:b.offset-blockHeader]...), r.packer.pack(framesBlock, measures, edited)...)
		copied = b.offset + int64(b.size)
	}
	return append(out, data[copied:]...)
}

func TestARecordingOutlivesAChangeOfItsGame(t *testing.T) {
	type lamp struct{ Glow, Heat float64 }
	type laterLamp struct {
		Colour string
		Glow   float32
	}
	ball := func(*sim.Entity, *struct{}) sim.Parts {
		return sim.Parts{Body: &physics.BodyDef{Mass: 1, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 1)}}}
	}
	then, now := sim.NewGame("lamps", "1"), sim.NewGame("lamps", "2")
	lamps, balls := sim.NewComponent[lamp](then, "lamp").Predicted(), sim.NewKind(then, "ball", ball)
	then.OnJoin(func(p *sim.Player) error {
		e, err := balls.Spawn(p.World(), struct{}{}, sim.Place{State: frames.State{Velocity: mgl64.Vec2{3, 0}}})
		lamps.Set(e, lamp{0.5, 9})
		return errors.Join(err, p.Control(e))
	})
	sim.NewComponent[int](now, "new").Predicted()
	sim.NewKind(now, "box", ball)
	sim.NewKind(now, "ball", ball)
	laterLamps := sim.NewComponent[laterLamp](now, "lamp").Predicted()
	now.Predicted(systems.Tick, "trap", "", func(*sim.World) { t.Error("a rule ran") })

	open := func(g *sim.Game) *world.Game { return opaque.Open((*opaque.Of[world.Game])(g)) }
	b := testbed.New(t, open(then), "")
	recorder, live := NewRecorder(Options{Game: open(then)}), b.Join("one", "rtt=100ms")
	defer recorder.Close()
	recorder.Attach(live.Client)
	b.Run(3)
	r := read(t, recorder.Recent()())
	pawn := play(t, r, PlayOptions{Game: open(now), Start: len(r.Frames)}).Client.Pawn()
	got, _ := laterLamps.Drawn((*sim.Entity)(opaque.Hide(pawn)))
	if got != (laterLamp{Glow: 0.5}) || pawn.Kind.Name != "ball" || pawn.Replica.State != live.Pawn().Replica.State {
		t.Errorf("it shows a %s with %+v at %v", pawn.Kind.Name, got, pawn.Replica.State)
	}
}

func TestAnAlteredInputNamesItsTick(t *testing.T) {
	k := record(t, "tour", "rtt=100ms")
	k.playRoute(15)
	var altered uint64
	data := rewrite(t, k.finish(), func(frame *journal.Frame) {
		for _, event := range frame.Events {
			if altered == 0 && event.Input != nil && frame.Plan.Now > 6*time.Second && frame.Plan.Count == 1 {
				altered, (*event.Input)[0] = frame.Plan.First, (*event.Input)[0]^2
			}
		}
	})
	var mismatch *Mismatch
	if _, err := Verify(t.Context(), read(t, data), game, nil); !errors.As(err, &mismatch) || mismatch.Tick != altered || altered == 0 {
		t.Errorf("the input of tick %d was altered: %v", altered, err)
	}
}

func TestWhatThePlayerChangesIsRepeated(t *testing.T) {
	k := record(t, "sandbox", "rtt=80ms")
	other := k.Play("other", "")
	keys(other).X, keys(k.player).X = -rules.Full, rules.Full
	set := func(assignment string) func() {
		return func() {
			s := k.player.Settings()
			k.Check(s.Set(assignment))
			k.player.SetSettings(s)
		}
	}
	for _, change := range []func(){
		func() { keys(k.player).Jump = true },
		func() { k.player.World.Registry.SetEnabled("orrery:pawns", false) },
		set("prediction.hold=false"),
		func() { k.player.World.Registry.SetEnabled("orrery:receive", false) },
		func() { k.player.World.Registry.SetEnabled("orrery:receive", true) },
		func() { k.player.World.Registry.SetEnabled("orrery:pawns", true) },
		func() { k.player.Watch(other.Welcome.Pawn) },
		func() { k.player.Stalled = true },
		func() {},
		func() { k.player.Stalled, keys(k.player).Travel = false, true },
		func() { k.StallServer(12) },
		other.Leave,
		func() { k.Server.Close("good night") },
	} {
		change()
		k.Run(1.7)
	}
	r, want := read(t, k.finish()), k.player.Stats()
	mustVerify(t, r)
	verifyKeyframes(t, r)
	p := play(t, r, PlayOptions{})
	k.Check(p.Seek(r.End()))
	if got := p.Client.Stats(); p.Client.Settings().Prediction.Hold || got.Corrections != want.Corrections || got.Resyncs != 2 || want.Corrections == 0 {
		t.Errorf("%d corrections and %d resyncs, against %d and %d", got.Corrections, got.Resyncs, want.Corrections, want.Resyncs)
	}
	if err := p.Client.Err(); err == nil || !strings.Contains(err.Error(), "good night") {
		t.Errorf("the game ends with %v", err)
	}
}

func TestOneFileHoldsOneGameAfterAnother(t *testing.T) {
	k := record(t, "tour", "rtt=50ms")
	k.playRoute(7)
	first := k.player.Stats().Ticks
	k.player.Leave()
	k.Bed = testbed.New(t, game, "rider")
	k.join("rtt=50ms")
	k.playRoute(7)
	r := read(t, k.finish())
	if ticks := mustVerify(t, r); ticks != first+k.player.Stats().Ticks {
		t.Errorf("%d ticks verified", ticks)
	}
	p := play(t, r, PlayOptions{})
	for _, seek := range []struct {
		at   time.Duration
		same bool
	}{{13 * time.Second, true}, {6 * time.Second, false}, {7500 * time.Millisecond, true}} {
		if k.Check(p.Seek(seek.at)); (p.Client.Welcome.Scenario == k.player.Welcome.Scenario) != seek.same {
			t.Errorf("at %v the scenario is %q", seek.at, p.Client.Welcome.Scenario)
		}
	}
}

func TestTheLastThirtySecondsAreAlwaysKept(t *testing.T) {
	k := record(t, "skim", "rtt=100ms,loss=2%")
	k.player.FPS = 20
	k.playRoute(20)
	k.Run(33)
	data := k.recorder.Recent()()
	recent, whole := read(t, data), read(t, k.finish())
	if span := recent.End() - recent.Start(); recent.End() != whole.End() || span < RecentTime-time.Second/10 || span > RecentTime+2*keyframeTime {
		t.Errorf("it runs from %v to %v, of %v", recent.Start(), recent.End(), whole.End())
	}
	mustVerify(t, recent)
}

func TestTimesReadAsTheyAreWritten(t *testing.T) {
	const want = 83500 * time.Millisecond
	for _, text := range []string{FormatTime(want), "1m23.5s", "1:23.5", "83.5", " 1M 23.5S", "0:01:23.5"} {
		if at, err := ParseTime(text); at != want {
			t.Errorf("%q gives %v, %v", text, at, err)
		}
	}
	for _, text := range []string{"", "soon", "-3s", "1::2", "1:2:3:4", "NaN"} {
		if at, err := ParseTime(text); err == nil {
			t.Errorf("%q gives %v", text, at)
		}
	}
}
