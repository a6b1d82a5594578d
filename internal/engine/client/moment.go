package client

import (
	"cmp"
	"math"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// momentMeter measures the error that a player feels: how far each thing on the screen is drawn from where the
// server had it at the player's own moment. That is known only a round trip later, so drawn poses wait for it.
type momentMeter struct {
	waiting []sighting
	takenAt uint64  // the tick of the last picture that was taken
	latest  float64 // m, the largest error in the last picture that was judged
	errors  meter.Timings
	loose   []*world.Entity
}

// sighting is where an entity was drawn in the picture of a tick.
type sighting struct {
	entity *world.Entity
	in     *frames.Frame
	pose   frames.Pose
	tick   uint64
	offset float64 // ticks from that to the picture's moment
}

// maxSightings bounds the work of one picture. Those that are predicted come first.
const maxSightings = 128

// measureMoment runs at the end of a drawn frame.
func (l *link) measureMoment() {
	m := &l.moment
	m.judge(l.World, l.header.Tick)
	if !l.arrivals.inPlay() {
		return
	}
	// A picture that falls in a snapshot's tick is compared with the server's own word, and not with a blend of two.
	const longestGap = 4 * world.SnapshotInterval // ticks
	tick := uint64(max(math.Ceil(l.plan.Render), 0))
	exact := tick%world.SnapshotInterval == l.header.Tick%world.SnapshotInterval
	if tick != m.takenAt && (exact || tick-m.takenAt > longestGap) {
		m.takenAt = tick
		m.take(&l.World.Scene, cmp.Or(l.View, wire.UsualView), tick, l.plan.Render)
	}
}

// take notes what is drawn within some metres of the player.
func (m *momentMeter) take(scene *world.Scene, radius float64, tick uint64, moment float64) {
	focus := scene.Focus
	if focus == nil || focus.Replica.In.Gone() || len(m.waiting) > prediction.HistoryTicks*maxSightings {
		return
	}
	const widest = 500 // m; it bounds the work when a whole star system is on the screen
	radius = min(radius, widest)
	eye, eyeIn := focus.Replica.State.Pose, focus.Replica.In
	m.loose = append(m.loose[:0], focus.World.Predicted...)
	m.loose = append(m.loose, scene.Notables()...)
	for frame := eyeIn; frame != nil; frame = frame.Parent() {
		centre, half := frames.ConvertShown(eye, eyeIn, frame).Point(), frames.Local{radius, radius}
		m.loose = scene.AppendLoose(m.loose, frame, fmath.Sub(centre, half), fmath.Add(centre, half))
	}
	start := len(m.waiting)
	for i, e := range m.loose {
		r := e.Replica
		twice := e.Simulated && i >= len(focus.World.Predicted)
		if twice || !r.Shown || !r.Active && e != focus || !e.Movable() || r.In.Gone() || len(m.waiting)-start == maxSightings {
			continue
		}
		if fmath.Len(frames.ConvertShown(eye, eyeIn, r.In).From(r.State.Pose)) < radius+e.Reach {
			m.waiting = append(m.waiting, sighting{e, r.In, r.State.Pose, tick, moment - float64(tick)})
		}
	}
	clear(m.loose)
}

// judge compares the pictures that the server's word has passed.
func (m *momentMeter) judge(w *world.World, heard uint64) {
	reader := w.Interpolator(prediction.HistoryTicks)
	for len(m.waiting) > 0 && m.waiting[0].tick+world.SnapshotInterval <= heard {
		tick, worst := m.waiting[0].tick, 0.0
		for ; len(m.waiting) > 0 && m.waiting[0].tick == tick; m.waiting = m.waiting[1:] {
			worst = max(worst, m.waiting[0].distance(reader))
		}
		m.latest = worst
		m.errors.Add(time.Duration(worst * float64(time.Second))) // a millimetre as a millisecond
	}
}

// distance returns how far the entity was drawn from the truth, in metres.
func (s *sighting) distance(reader prediction.Interpolator) float64 {
	in, truth := reader.At(&s.entity.Track, float64(s.tick))
	if in == nil || in.Gone() || s.in.Gone() || s.entity.Gone() {
		return 0
	}
	drawn := s.pose
	if in != s.in { // the two frames are known as of the tick, and the picture is of a moment just before it
		drawn = reader.Convert(prediction.Sample{Tick: s.tick, Frame: s.in, State: frames.State{Pose: drawn}}, in)
		way := fmath.Scale(truth.Velocity, s.offset*reader.Delta)
		return max(fmath.Len(drawn.From(truth.Pose))-fmath.Len(way), 0)
	}
	return fmath.Len(drawn.From(truth.After(s.offset * reader.Delta).Pose))
}
