//go:build !js

package play_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/recording/viewer"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
	"github.com/orrery/orrery/sound/synth"
	"github.com/orrery/orrery/systems"
)

type trigger struct{ Fire sim.Press }

// shootingRange is a player in the middle of a booth that turns, in a yard that moves, with a siren 10 m to the left of the booth.
type shootingRange struct {
	game   play.Game[trigger]
	sirens *sim.Kind[struct{}]
	shots  *sim.Effect[struct{}]
}

func newShootingRange(distance float64) *shootingRange {
	rules := sim.NewGame("range", "1")
	input := sim.NewInput[trigger](rules)
	nudges := sim.NewComponent[int](rules, "nudge").Predicted()
	places := sim.NewKind(rules, "place", func(_ *sim.Entity, name *string) sim.Parts {
		if *name == "booth" {
			return sim.Parts{Name: *name, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 3}}, Script: frames.State{Spin: 1}.After}
		}
		start := frames.State{Pose: frames.Pose{Position: frames.Local{distance, 0}}, Velocity: mgl64.Vec2{300, 0}}
		return sim.Parts{Name: *name, Frame: &frames.FrameDef{Bounds: frames.Bounds{Radius: 100}}, Script: start.After}
	})
	players := sim.NewKind(rules, "player", func(e *sim.Entity, _ *struct{}) sim.Parts {
		nudges.Set(e, 0)
		return sim.Parts{Body: &physics.BodyDef{Mass: 1, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.5)}}}
	})
	r := &shootingRange{
		sirens: sim.NewKind(rules, "siren", func(*sim.Entity, *struct{}) sim.Parts { return sim.Parts{} }),
		shots:  sim.NewEffect[struct{}](rules, "shot"),
	}
	rules.OnJoin(func(p *sim.Player) error {
		w := p.World()
		yard := must(places.Spawn(w, "yard", sim.Place{})).Frame()
		booth := must(places.Spawn(w, "booth", sim.Place{In: yard})).Frame()
		must(r.sirens.Spawn(w, struct{}{}, sim.Place{In: yard, State: frames.State{Pose: frames.Pose{Position: frames.Local{-10, 0}}}}))
		return p.Control(must(players.Spawn(w, struct{}{}, sim.Place{In: booth})))
	})
	rules.Predicted(systems.Tick, "fire", "fires", func(w *sim.World) {
		for player := range players.Each(w) {
			if input.Of(player).Fire {
				r.shots.Fire(player, struct{}{})
			}
		}
	})
	rules.Authority(systems.PostTick, "nudge", "makes the client replay after every snapshot", func(w *sim.World) {
		for _, nudge := range nudges.Each(w) {
			*nudge++
		}
	})
	r.game = play.Game[trigger]{Rules: rules}
	return r
}

// heard is a mix, by ear.
type heard [2][]float64

func readMix(t *testing.T, path string) (mix heard) {
	t.Helper()
	data := must(os.ReadFile(path))
	_, data, _ = bytes.Cut(data, []byte("data"))
	size, data := binary.LittleEndian.Uint32(data), data[4:]
	if int(size) != len(data) {
		t.Fatalf("the header gives %d bytes of %d", size, len(data))
	}
	for i := 0; i < len(data); i += 2 {
		ear := &mix[i/2%2]
		*ear = append(*ear, float64(int16(binary.LittleEndian.Uint16(data[i:])))/32768)
	}
	return mix
}

func (r *shootingRange) listen(t *testing.T, arguments string) heard {
	t.Helper()
	path := filepath.Join(t.TempDir(), "mix.wav")
	all := append(strings.Fields("--headless --seed=1 --set=sound.volume=1 "+arguments), "--sound", path)
	if err := play.Run(t.Context(), r.game, all...); err != nil {
		t.Fatal(err)
	}
	return readMix(t, path)
}

// lastAmplitude returns that of a sine in the last quarter of a second.
func lastAmplitude(ear []float64) float64 {
	var sum float64
	for _, sample := range ear[len(ear)-sound.Rate/4:] {
		sum += sample * sample
	}
	return math.Sqrt(2 * sum / (sound.Rate / 4))
}

func hearSiren(t *testing.T, distance, muffle float64, arguments string) heard {
	r := newShootingRange(distance)
	wail := synth.Sine(2000).Loop(0.1).Volume(0.5).Range(40)
	r.game.Update = func(c *play.Client) {
		c.Muffle(muffle)
		for siren := range r.sirens.All(c.World()) {
			c.LoopOn(siren, wail)
		}
	}
	return r.listen(t, "--seconds=2 "+arguments)
}

func TestASoundToTheLeftIsLouderOnTheLeftAtHomeAndALightYearOut(t *testing.T) {
	home, far := hearSiren(t, 0, 0, ""), hearSiren(t, 9.46e15, 0, "")
	if len(home[0]) != 2*sound.Rate {
		t.Fatalf("two seconds have %d frames", len(home[0]))
	}
	// At a quarter of its range it has (3/4)² of its amplitude, shared between the ears.
	left, right := lastAmplitude(home[0]), lastAmplitude(home[1])
	if left < 2*right || math.Abs(math.Hypot(left, right)/math.Sqrt2-0.5*0.5625) > 0.002 {
		t.Errorf("the left ear has %v, and the right %v", left, right)
	}
	for ear := range home {
		for i := range home[ear] {
			if home[ear][i] != far[ear][i] {
				t.Fatalf("frame %d is %v at home, and %v a light-year out", i, home[ear][i], far[ear][i])
			}
		}
	}
	if muffled := lastAmplitude(hearSiren(t, 0, 1, "")[0]); muffled == 0 || muffled > left/20 {
		t.Errorf("through the booth's wall it has %v, and without %v", muffled, left)
	}
	if halved := lastAmplitude(hearSiren(t, 0, 0, "--set=sound.volume=0.5")[0]); math.Abs(4*halved/left-1) > 0.01 {
		t.Errorf("at half the volume it has %v, and at full %v", halved, left)
	}
}

// onsets returns the seconds at which an ear hears something after a silence.
func onsets(ear []float64) (times []float64) {
	quietSince := -sound.Rate
	for i, sample := range ear {
		if sample == 0 {
			continue
		}
		if i-quietSince > sound.Rate/200 {
			times = append(times, float64(i)/sound.Rate)
		}
		quietSince = i
	}
	return times
}

func TestOneShotOnABadLinkIsOneSoundAtOnceAndInItsReplay(t *testing.T) {
	r := newShootingRange(0)
	var (
		erased         *display.Game
		now, pressedAt float64
	)
	r.game.Controls = func(*play.Client) trigger {
		if now < 4 || pressedAt > 0 {
			return trigger{}
		}
		pressedAt = now + 1.0/60
		return trigger{Fire: true}
	}
	bang := synth.Sine(1000).Once(0.008).Volume(0.4) // shorter than a drawn frame, so that a repeat could not hide in it
	r.game.Update = func(c *play.Client) {
		erased = opaque.Open((*opaque.Of[display.Display])(c)).Game
		now += c.Elapsed()
		play.PlayEffect(c, r.shots, func(struct{}) sound.Sound { return bang })
	}
	folder := t.TempDir()
	t.Chdir(folder)
	mix := r.listen(t, "--seconds=6 --link=rtt=300ms,jitter=40ms,loss=10%,duplicate=5% --stats=stats.json --record=game.orec")

	var stats struct{ Mispredictions map[string]int }
	if err := json.Unmarshal(must(os.ReadFile("stats.json")), &stats); err != nil {
		t.Fatal(err)
	}
	replays := 0
	for _, count := range stats.Mispredictions {
		replays += count
	}
	if replays < 40 {
		t.Errorf("the client went back only %d times", replays)
	}
	if times := onsets(mix[0]); len(times) != 1 || math.Abs(times[0]-pressedAt) > 0.025 {
		t.Errorf("the key was pressed at %v s, and shots are heard at %v", pressedAt, times)
	}

	// A slow replay shows each recorded frame many times, and a fast one passes most of them by.
	for _, speed := range []float64{0.25, 1, 8} {
		recording := must(replay.Open("game.orec"))
		v, file := viewer.New(recording, nil, ""), must(os.Create("replay.wav"))
		v.SetRate(speed)
		options := app.Options{Game: erased, Headless: true, Sound: file, Session: session.Options{Settings: settings.Default()}, Tools: []app.Tool{v.Tool()}}
		options.Drive = func(a *app.App) error {
			if v.Rate() == 0 { // it has come to the end
				a.Quit()
			}
			return v.Drive(a)
		}
		must(app.Run(t.Context(), options))
		file.Close()
		recording.Close()
		if times := onsets(readMix(t, "replay.wav")[0]); len(times) != 1 {
			t.Errorf("at a speed of %v shots are heard at %v", speed, times)
		}
	}
}
