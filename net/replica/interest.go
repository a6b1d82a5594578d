package replica

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/physics"
)

// keepFactor is how much farther than its radius a known body gets before it
// is dropped, so that one at the edge does not come and go.
const keepFactor = 1.25

// Interest is the set of bodies that one client should know of. It follows the
// frame tree: a rider sees out, and someone who approaches sees in.
type Interest struct {
	Radius        float64          // m within which a body is of interest
	CarrierRadius float64          // the same for one that carries a frame, if that is more
	Mask          physics.Category // the bodies to consider; zero means all
	Census        *Census          // may be nil

	known   table.Table[physics.Key, uint32] // the last update that found each
	update  uint32
	entered []sighting
	bodies  []*frames.Body
	frames  []*frames.Frame
}

type sighting struct {
	body     *frames.Body
	depth    int // of its frame
	key      physics.Key
	distance float64
}

// Has reports whether a body is in the set.
func (in *Interest) Has(key physics.Key) bool { return in.known.Has(key) }

// Len returns the size of the set.
func (in *Interest) Len() int { return in.known.Len() }

// Update looks round from some bodies, such as a player's pawn. It returns the
// bodies that have come into the set, outermost frame first and then nearest
// first, and the keys of those that have left it or gone. The carriers around
// a body are in the set with it. An eye that has gone sees nothing.
func (in *Interest) Update(eyes ...*frames.Body) (entered []*frames.Body, left []physics.Key) {
	in.update++
	for _, eye := range eyes {
		if eye.Frame() != nil {
			in.look(eye.Frame(), frames.State{Pose: eye.State().Pose})
		}
	}
	for key, update := range in.known.All {
		if update != in.update {
			left = append(left, key)
			in.known.Delete(key)
		}
	}
	slices.Sort(left)
	slices.SortFunc(in.entered, func(a, b sighting) int {
		return cmp.Or(a.depth-b.depth, cmp.Compare(a.distance, b.distance), cmp.Compare(a.key, b.key))
	})
	for _, s := range in.entered {
		entered = append(entered, s.body)
	}
	in.entered = nil
	return entered, left
}

// look measures to a body's extent, and not to its middle.
func (in *Interest) look(from *frames.Frame, eye frames.State) {
	in.keepCarriers(from, 0)
	far := max(in.Radius, in.CarrierRadius)
	in.frames = from.AppendNear(in.frames[:0], eye.Pose, keepFactor*far)
	for _, frame := range in.frames {
		if carrier := frame.Carrier(); carrier != nil {
			inside := frames.Convert(eye, from, frame).Point()
			distance := fmath.Len(inside) - carrier.Reach()
			if bounds := frame.Bounds(); !bounds.IsZero() {
				distance = min(distance, fmath.Len(fmath.Sub(inside, bounds.Clamp(inside))))
			}
			if in.isNear(carrier.Key(), distance, far) {
				in.keep(carrier, distance)
			}
		}
	}
	in.frames = from.AppendNear(in.frames[:0], eye.Pose, keepFactor*in.Radius)
	for _, frame := range in.frames {
		in.lookAtBodies(frame, frames.Convert(eye, from, frame).Pose)
	}
}

func (in *Interest) keepCarriers(frame *frames.Frame, distance float64) {
	for ; frame != nil; frame = frame.Parent() {
		if carrier := frame.Carrier(); carrier != nil {
			in.keep(carrier, distance)
			return
		}
	}
}

func (in *Interest) lookAtBodies(frame *frames.Frame, eye frames.Pose) {
	carriersKept := false
	consider := func(c *counted) {
		distance := fmath.Len(c.pose.From(eye)) - c.reach
		if !in.isNear(c.key, distance, in.Radius) {
			return
		}
		if last := in.known.Find(c.key); last != nil && carriersKept {
			*last = in.update // the usual case, which needs nothing of the body
			return
		}
		in.keep(c.body, distance)
		carriersKept = true
	}
	half, mask := keepFactor*in.Radius, cmp.Or(in.Mask, physics.All)
	// A carrier holds too little to be worth sharing.
	if in.Census != nil && frame.Carrier() == nil && half > 0 {
		in.Census.eachNear(frame, eye.Point(), half, mask, consider)
		return
	}
	far := frames.Local{half, half}
	in.bodies = frame.AppendInBox(in.bodies[:0], fmath.Sub(eye.Point(), far), fmath.Add(eye.Point(), far), mask)
	var one counted
	for _, body := range in.bodies {
		if body.Carried() == nil {
			one = count(body)
			consider(&one)
		}
	}
	clear(in.bodies)
}

func (in *Interest) isNear(key physics.Key, distance, radius float64) bool {
	return distance <= radius || distance <= keepFactor*radius && in.Has(key)
}

func (in *Interest) keep(body *frames.Body, distance float64) {
	last := in.known.Put(body.Key())
	if *last == in.update {
		return
	}
	if *last == 0 {
		in.entered = append(in.entered, sighting{body, body.Frame().Depth(), body.Key(), distance})
	}
	*last = in.update
	in.keepCarriers(body.Frame(), distance)
}
