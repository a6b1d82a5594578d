package precision

import (
	"flag"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil { // the command line may still change it
		panic(err)
	}
	os.Exit(m.Run())
}

func TestTheReferenceKnowsItsAngles(t *testing.T) {
	turn, _ := zero().SetString(tau)
	for _, twelfths := range []float64{1, 5, -7, 12_000_000_001} { // each has a sine of exactly a half
		sin, cos := sincos(zero().Quo(mul(turn, number(twelfths)), number(12)))
		if off := math.Abs(rounded(diff(sin, number(0.5)))) + math.Abs(rounded(diff(mul(cos, cos), number(0.75)))); off > 1e-55 {
			t.Errorf("%v twelfths of a turn are off by %v", twelfths, off)
		}
	}
}

func TestTheReferenceKeepsAMillimetreAtALightYear(t *testing.T) {
	root := frames.NewWorld(frames.Options{}).Root()
	ship, err := root.NewFrame(frames.FrameDef{Pose: frames.Pose{Position: frames.Local{1e16, 0}, Angle: math.Pi / 2}})
	if err != nil {
		t.Fatal(err)
	}
	eye := anchor.Anchor{Frame: root, Pose: frames.Pose{Position: frames.Local{1e16, 0}}}
	got := ExactScreen(eye, render.Camera{Zoom: 1000, Viewport: render.Rect{W: 100, H: 100}}, ship, frames.Pose{Position: frames.Local{0.002, 0.001}})
	if math.Hypot(got[0]-49, got[1]-48) > 1e-12 {
		t.Errorf("got %v, want (49, 48)", got)
	}
}

func TestBuiltInCases(t *testing.T) {
	mustShake := map[string]struct {
		mode anchor.Mode
		px   float64
	}{"fast-ship": {anchor.Origin, 0.2}, "turning-ground": {anchor.Float32, 1}, "light-year": {anchor.Float64, 10}}
	cases, err := load(nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		crude := mustShake[c.Name]
		results, err := measure(c.testCase, []anchor.Mode{anchor.Shifted, crude.mode}, 600, nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := steady(c.testCase, results[0]); err != nil {
			t.Errorf("%s: %v", c.Name, err)
		}
		if got := results[1].worst().jitter; got < crude.px {
			t.Errorf("%s: %v shakes by only %v px", c.Name, crude.mode, got)
		}
		if c.Name == "fast-ship" && results[0].snaps < 4 {
			t.Errorf("fast-ship has only %d snaps", results[0].snaps)
		}
		delete(mustShake, c.Name)
	}
	if len(mustShake) > 0 {
		t.Errorf("cases are missing: %v", mustShake)
	}
}

func steady(s *testCase, r result) error {
	for i, m := range s.Markers {
		limit := 0.01
		if m.Velocity != (mgl64.Vec2{}) && m.Frame == s.Camera.Frame {
			limit = 0.0005
		}
		if got := r.markers[i]; got.pairs == 0 || !(got.error <= 0.01 && got.jitter <= limit) {
			return fmt.Errorf("marker %q: %+v", m.Name, got)
		}
	}
	return nil
}

// randomCase is a tree whose outer frames are up to 100 light-years across. The camera and
// the markers are in the inner ones, which are up to 1e12 px from each other.
func randomCase(t *rapid.T) *testCase {
	power := func(low, high float64) float64 {
		return math.Pow(10, low+(high-low)*float64(rapid.IntRange(0, 1000).Draw(t, "power"))/1000)
	}
	angle := func() float64 { return float64(rapid.IntRange(-700_000, 700_000).Draw(t, "angle")) / 7001 }
	vector := func(length float64) mgl64.Vec2 {
		sin, cos := math.Sincos(angle())
		return mgl64.Vec2{cos, sin}.Mul(length)
	}
	zoom := 1e6 / power(0, 16)
	s := &testCase{}
	inRoot := map[string]Exact{"": script{}.exact(0)}
	add := func(parent string, m Motion) string {
		name := fmt.Sprint(len(s.Frames))
		s.Frames = append(s.Frames, place{Name: name, Parent: parent, Motion: m})
		inRoot[name] = inRoot[parent].Compose(script{Motion: m}.exact(0))
		return name
	}
	inner := []string{""}
	for range rapid.IntRange(0, 4).Draw(t, "outer frames") {
		inner[0] = add(inner[0], Motion{Position: vector(1e18 / power(0, 18)), Velocity: vector(power(0, 8)), Angle: angle(), Spin: angle()})
	}
	for range rapid.IntRange(0, 5).Draw(t, "inner frames") {
		m := Motion{Position: vector(1e12 / power(0, 12) / zoom), Velocity: vector(power(0, 2) / zoom), Angle: angle(), Spin: angle() * 1e-12}
		inner = append(inner, add(rapid.SampledFrom(inner).Draw(t, "parent"), m))
	}
	speed := vector(power(0, 6) / zoom) // up to a snap in every drawn frame
	s.Camera = &camera{Frame: rapid.SampledFrom(inner).Draw(t, "camera"), Zoom: zoom, Motion: Motion{
		Position: vector(1e12 / power(0, 12) / zoom), Velocity: vector(power(0, 3) / zoom), Angle: angle(), Spin: angle() / 100,
	}}
	if len(inner) == 1 {
		s.Camera.Velocity = speed
	}
	eye := inRoot[s.Camera.Frame].Compose(script{Motion: s.Camera.Motion}.exact(0))
	s.Markers = []marker{{Name: "rider", Frame: s.Camera.Frame, Motion: Motion{
		Position: s.Camera.Position.Add(vector(300 / zoom)), Velocity: s.Camera.Velocity.Add(vector(30 / zoom)),
	}}}
	for _, frame := range inner {
		if s.Camera.Velocity.Len()*zoom <= 1000 {
			near := mgl64.Vec2(inRoot[frame].Relative(eye).Pose().Position)
			s.Markers = append(s.Markers,
				marker{Name: "still in " + frame, Frame: frame, Motion: Motion{Position: near.Add(vector(200 / zoom))}},
				marker{Name: "moving in " + frame, Frame: frame, Motion: Motion{Position: near, Velocity: vector(90 / zoom)}})
		}
	}
	return s
}

func TestRandomTreesAreSteady(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := randomCase(t)
		results, err := measure(s, []anchor.Mode{anchor.Shifted}, 12, nil)
		if err == nil {
			err = steady(s, results[0])
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestTheRootItselfIsSteadyALightYearOut(t *testing.T) {
	far := mgl64.Vec2{-7.5686e15, 5.6764e15}
	for _, zoom := range []float64{1, 64, 1e6} {
		s := &testCase{
			Camera: &camera{Zoom: zoom, Motion: Motion{Position: far, Velocity: mgl64.Vec2{31.7 / zoom, 0}, Spin: 1}},
			Markers: []marker{
				{Name: "still", Motion: Motion{Position: far}},
				{Name: "moving", Motion: Motion{Position: far, Velocity: mgl64.Vec2{0, 17.3 / zoom}}},
			},
		}
		results, err := measure(s, []anchor.Mode{anchor.Shifted}, 120, nil)
		if err == nil {
			err = steady(s, results[0])
		}
		if err != nil {
			t.Errorf("at %v px/m: %v", zoom, err)
		}
	}
}

func TestHundredsOfMovingMarkersAreSteady(t *testing.T) {
	text := "[camera]\nposition = [1e9, 0]\n"
	for i := range 600 {
		text += fmt.Sprintf("[[marker]]\nname = 'm%d'\nposition = [%f, %f]\nvelocity = [0.013, 0.007]\nspin = 0.3\n", i, 1e9+float64(i%30)/2-7, float64(i/30)/3-3)
	}
	s, err := parseCase("many.toml", []byte(text), false)
	if err != nil {
		t.Fatal(err)
	}
	results, err := measure(s, []anchor.Mode{anchor.Shifted}, 12, nil)
	if err != nil {
		t.Fatal(err)
	}
	if worst := results[0].worst(); worst.error > 0.0005 || worst.pairs != 600*11 {
		t.Errorf("%+v", worst)
	}
}
