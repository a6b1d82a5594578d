package client

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/prediction"
)

// longestSwitch is the farthest, in seconds of its own travel, that a thing is
// faded between its predicted place and its interpolated one. Past that it jumps.
const longestSwitch = 2.0

// interpolate puts on the stage each thing that has moved since the last drawn frame.
func (c *Client) interpolate(elapsed time.Duration) {
	c.Stage.Seconds = c.plan.Render * c.World.Delta
	reader := c.interpolator()
	var astray []*thing
	c.active = slices.DeleteFunc(c.active, func(t *thing) bool {
		if c.things[t.ID] != t || t.In() == nil {
			return true
		}
		t.active = c.place(t, reader, elapsed)
		switch {
		case t.Frame == nil:
		case t.Where == t.Frame.Parent():
			t.Frame.Show(t.State.Pose)
		default:
			astray, t.active = append(astray, t), true
		}
		return !t.active
	})
	// A ship is already in the frame of its newest sample, and is still drawn from older ones.
	for _, t := range astray {
		if !t.Frame.Contains(t.Where) {
			t.Frame.Show(frames.ConvertShown(t.State.Pose, t.Where, t.Frame.Parent()))
		}
	}
	c.Stage.Focus = c.Stage.Pawn
	if watched := c.things[c.watching]; watched != nil {
		c.Stage.Focus = &watched.Thing
	}
}

func (c *Client) interpolator() prediction.Interpolator {
	return prediction.Interpolator{
		Delta: c.World.Delta, Interval: wire.SnapshotInterval, FrameAt: c.frameAt,
		MaxExtrapolation: c.ticksIn(c.options.Settings.Prediction.MaxExtrapolation),
	}
}

// frameAt returns where the server had a frame at a past tick.
func (c *Client) frameAt(frame *frames.Frame, tick uint64) (*frames.Frame, frames.State) {
	switch t := c.things[c.World.FrameID(frame)]; {
	case t == nil:
		return frame.Parent(), frame.State()
	case t.Scripted():
		return frame.Parent(), t.Script.At(c.World.Time(tick))
	default:
		reader := c.interpolator()
		reader.FrameAt = nil // a carrier's own crossing is close enough with the frames as they are
		return reader.At(&t.track, float64(tick))
	}
}

// place moves one thing on the stage, and reports whether it will move again without news.
func (c *Client) place(t *thing, reader prediction.Interpolator, elapsed time.Duration) (moving bool) {
	for len(t.extras) > 0 && float64(t.extras[0].tick) <= c.plan.Remote {
		t.Extra, t.extras = t.extras[0].extra, t.extras[1:]
	}
	if t.Simulated {
		t.Extra = c.World.Extra(t.Entity)
	}
	var (
		frame *frames.Frame
		state frames.State
	)
	switch {
	case t.Scripted():
		c.Stage.Place(&t.Thing, t.In(), t.Script.At(c.Stage.Seconds))
		return true
	case t.predicted:
		frame, state, moving = t.tickIn, prediction.Blend(t.previous, t.current, c.plan.Render-float64(c.Tick()-1)), true
	default:
		frame, state = reader.At(&t.track, c.plan.Remote)
		last, _ := t.track.Last()
		past := c.plan.Remote - float64(last.Tick)
		moving = past < 0 || past < reader.MaxExtrapolation && !atRest(last.State)
	}
	if frame.Gone() {
		frame, state = t.In(), t.Body.State()
	}
	t.fade.Decay(elapsed, c.options.Settings.Prediction.ErrorFade)
	if t.switched {
		t.hideSwitch(frame, state, elapsed)
	} else if !t.predicted && frame != t.Where && !t.Where.Gone() {
		t.fade.Cross(t.Where, frame)
	}
	state.Pose = t.fade.Apply(state.Pose)
	c.Stage.Place(&t.Thing, frame, state)
	return moving || t.fade != prediction.Fade{}
}

// hideSwitch fades out the jump in time between being predicted and being interpolated.
func (t *thing) hideSwitch(frame *frames.Frame, state frames.State, elapsed time.Duration) {
	t.switched, t.fade = false, prediction.Fade{}
	if frame != t.Where {
		return
	}
	expected := t.State.After(elapsed.Seconds())
	if fmath.Len(expected.From(state.Pose)) < 1+longestSwitch*fmath.Len(state.Velocity) {
		t.fade.Add(expected.Pose, state.Pose)
	}
}

func atRest(state frames.State) bool { return state.Velocity == mgl64.Vec2{} && state.Spin == 0 }
