package prediction_test

import (
	"math"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/prediction"
)

func state(x, y, vx float64) frames.State {
	return frames.State{Pose: frames.Pose{Position: frames.Local{x, y}}, Velocity: mgl64.Vec2{vx, 0}}
}

func TestInterpolationThroughAChangeOfFrame(t *testing.T) {
	ship := turnedShip(t)
	root := ship.Parent()
	shipAt := func(tick float64) frames.State {
		s := state(1000+5*tick, 0, 300)
		s.Angle = math.Pi / 2
		return s
	}
	reader := prediction.Interpolator{Delta: 1.0 / 60, Interval: 3, FrameAt: func(_ *frames.Frame, tick uint64) (*frames.Frame, frames.State) {
		return root, shipAt(float64(tick))
	}}
	var boarding, leaving prediction.Track
	boarding.Add(prediction.Sample{Tick: 0, Frame: root, State: state(1000, 9, 300)})
	boarding.Add(prediction.Sample{Tick: 3, Frame: ship, State: state(10, 0, 0)})
	leaving.Add(prediction.Sample{Tick: 0, Frame: ship, State: state(9, 0, 0)})
	leaving.Add(prediction.Sample{Tick: 3, Frame: root, State: state(1015, 10, 300)})
	for name, track := range map[string]*prediction.Track{"boarding": &boarding, "leaving": &leaving} {
		frame, got := reader.At(track, 1.5)
		if frame == ship {
			got.Pose = shipAt(1.5).Compose(got.Pose)
		}
		if off := got.From(state(1007.5, 9.5, 0).Pose).Len(); off > 1e-9 {
			t.Errorf("%s, halfway it is at %v", name, got.Point())
		}
	}
}

func TestTracks(t *testing.T) {
	root := frames.NewWorld(frames.Options{}).Root()
	reader := prediction.Interpolator{Delta: 1.0 / 60, Interval: 3, MaxExtrapolation: 15}
	for name, c := range map[string]struct {
		a, b prediction.Sample
		want map[float64]float64 // x by tick
	}{
		"a teleport is never drawn in between": {
			prediction.Sample{Tick: 10}, prediction.Sample{Tick: 13, State: state(90, 0, 0), Teleport: true},
			map[float64]float64{11.5: 0, 12.99: 0, 13: 90},
		},
		"3 km/s is interpolated, and extrapolated within the bound": {
			prediction.Sample{Tick: 10, State: state(0, 0, 3000)}, prediction.Sample{Tick: 13, State: state(150, 0, 3000)},
			map[float64]float64{5: 0, 11.5: 75, 14: 200, 28: 900, 500: 900},
		},
		"what slept sets off one snapshot before its next sample": {
			prediction.Sample{Tick: 10}, prediction.Sample{Tick: 1000, State: state(3, 0, 60)},
			map[float64]float64{500: 0, 997: 0, 999: 2},
		},
	} {
		var track prediction.Track
		c.a.Frame, c.b.Frame = root, root
		track.Add(c.a)
		track.Add(c.b)
		track.Add(c.a) // a late copy changes nothing
		for tick, want := range c.want {
			if _, got := reader.At(&track, tick); math.Abs(got.Point()[0]-want) > 1e-9 {
				t.Errorf("%s: at tick %v x is %v, want %v", name, tick, got.Point()[0], want)
			}
		}
	}
}

func TestAFadeHalvesAlikeAtAnyFrameRate(t *testing.T) {
	for _, fps := range []int{10, 1000} {
		var fade prediction.Fade
		fade.Add(state(8, 0, 0).Pose, state(0, 0, 0).Pose)
		for range 3 * fps / 10 {
			fade.Decay(time.Second/time.Duration(fps), 100*time.Millisecond)
		}
		if x := fade.Apply(frames.Pose{}).Point()[0]; math.Abs(x-1) > 1e-9 {
			t.Errorf("at %d fps, %v m of 8 is left after three half-lives", fps, x)
		}
	}
}
