package prediction

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Sample is where the server had something at a tick.
type Sample struct {
	Tick  uint64
	Frame *frames.Frame
	frames.State
	Teleport bool // it did not travel here from the sample before
	Coasts   bool // it goes on steadily from here, for as long as no other sample comes
}

// Track is the recent samples of one thing. They are frame-local, so an origin
// shift leaves them right. The zero value is empty.
type Track struct{ samples []Sample }

// trackLength is how many samples a Track keeps: over a second of snapshots.
const trackLength = 24

// Add appends a sample, unless the track has a newer one.
func (t *Track) Add(sample Sample) {
	if last, ok := t.Last(); ok && last.Tick >= sample.Tick {
		return
	}
	if len(t.samples) == trackLength {
		t.samples = slices.Delete(t.samples, 0, 1)
	}
	t.samples = append(t.samples, sample)
}

// Last returns the newest sample, if there is one.
func (t *Track) Last() (Sample, bool) {
	if len(t.samples) == 0 {
		return Sample{}, false
	}
	return t.samples[len(t.samples)-1], true
}

// Interpolator reads tracks.
type Interpolator struct {
	Delta float64 // seconds a tick
	// Interval is the ticks between snapshots. What was at rest is taken to
	// have set off no earlier than this before its next sample.
	Interval float64
	// MaxExtrapolation is how many ticks a thing goes on past its last sample.
	MaxExtrapolation float64
	// FrameAt says which frame held another at a past tick, and where. It is
	// asked when two samples are in different frames. Nil means as they are now.
	FrameAt func(frame *frames.Frame, tick uint64) (parent *frames.Frame, state frames.State)
}

// At returns where a track's thing was at a time in ticks. Between samples in
// different frames the result is in the later one's. An empty track gives nil.
func (in Interpolator) At(track *Track, tick float64) (*frames.Frame, frames.State) {
	if len(track.samples) == 0 {
		return nil, frames.State{}
	}
	next := len(track.samples)
	for next > 0 && float64(track.samples[next-1].Tick) > tick {
		next--
	}
	if next == 0 {
		return track.samples[0].Frame, track.samples[0].State
	}
	a := track.samples[next-1]
	if a.Coasts {
		// It left its course no earlier than one interval before its next sample.
		until := tick
		if next < len(track.samples) && !track.samples[next].Teleport {
			until = min(tick, max(float64(a.Tick), float64(track.samples[next].Tick)-math.Ceil(max(in.Interval, 1))))
		}
		a.State = a.After((until - float64(a.Tick)) * in.Delta)
		if until == tick {
			return a.Frame, a.State
		}
		a.Tick = uint64(until)
	}
	if next == len(track.samples) || track.samples[next].Teleport {
		return a.Frame, a.After(min(tick-float64(a.Tick), in.MaxExtrapolation) * in.Delta)
	}
	b, start := track.samples[next], float64(a.Tick)
	if a.Frame != b.Frame {
		if a.Frame.Gone() || b.Frame.Gone() {
			return b.Frame, b.State
		}
		a.Pose = in.Convert(a, b.Frame)
		a.Velocity = b.Velocity
		a.Spin = b.Spin
	} else if a.Velocity == (mgl64.Vec2{}) && a.Spin == 0 {
		start = max(start, float64(b.Tick)-max(in.Interval, 1))
	}
	return b.Frame, Blend(a.State, b.State, max(tick-start, 0)/(float64(b.Tick)-start))
}

// Blend returns the state a share of the way from a to b, turning the short way round.
func Blend(a, b frames.State, share float64) frames.State {
	a.Pose = a.Moved(fmath.Scale(b.From(a.Pose), share))
	a.Angle += fmath.Wrap(b.Angle-a.Angle) * share
	a.Velocity = fmath.AddScaled(a.Velocity, fmath.Sub(b.Velocity, a.Velocity), share)
	a.Spin += (b.Spin - a.Spin) * share
	return a
}

// Convert returns a sample's pose in another frame, with the frames as they were at its tick.
func (in Interpolator) Convert(sample Sample, to *frames.Frame) frames.Pose {
	var chain []*frames.Frame
	var poses []frames.Pose
	for frame := to; frame != nil && len(chain) <= frames.MaxDepth; {
		parent, pose := in.frameAt(frame, sample.Tick)
		chain = append(chain, frame)
		poses = append(poses, pose)
		frame = parent
	}
	frame, pose := sample.Frame, sample.Pose
	for range frames.MaxDepth + 1 {
		if shared := slices.Index(chain, frame); shared >= 0 {
			for _, inner := range slices.Backward(poses[:shared]) {
				pose = inner.Relative(pose)
			}
			break
		}
		parent, outer := in.frameAt(frame, sample.Tick)
		if parent == nil {
			break
		}
		frame, pose = parent, outer.Compose(pose)
	}
	return pose
}

func (in Interpolator) frameAt(frame *frames.Frame, tick uint64) (*frames.Frame, frames.Pose) {
	if in.FrameAt == nil || frame.Parent() == nil {
		return frame.Parent(), frame.State().Pose
	}
	parent, state := in.FrameAt(frame, tick)
	return parent, state.Pose
}
