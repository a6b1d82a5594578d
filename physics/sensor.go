package physics

import (
	"cmp"
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// exitGap, in metres, is how far apart two shapes must get to have left each other. It is more than
// they need to meet, so that what rests on a sensor's edge does not go in and out.
const exitGap = 4 * sweepTolerance

// Overlap is a shape of one body that is in a shape of another, of which at least one is a sensor.
type Overlap struct {
	Other             Key
	Shape, OtherShape int
}

// Compare orders a body's overlaps by the other's key, and then by the shapes.
func (o Overlap) Compare(other Overlap) int {
	return cmp.Or(cmp.Compare(o.Other, other.Other), o.Shape-other.Shape, o.OtherShape-other.OtherShape)
}

// Reverse returns the overlap of the body with a key, as the other body has it.
func (o Overlap) Reverse(of Key) Overlap { return Overlap{of, o.OtherShape, o.Shape} }

// Contact returns the start or the end of an overlap of the body with a key.
func (o Overlap) Contact(of Key, began bool) Contact { return o.contact(of, began, true) }

func (o Overlap) contact(of Key, began, sensor bool) Contact {
	if of < o.Other {
		return Contact{A: of, B: o.Other, ShapeA: o.Shape, ShapeB: o.OtherShape, Began: began, Sensor: sensor}
	}
	return Contact{A: o.Other, B: of, ShapeA: o.OtherShape, ShapeB: o.Shape, Began: began, Sensor: sensor}
}

// OverlapsWith returns those of an ordered list that are with one body.
func OverlapsWith(overlaps []Overlap, other Key) []Overlap {
	start, _ := slices.BinarySearchFunc(overlaps, Overlap{Other: other, Shape: -1}, Overlap.Compare)
	end := start
	for end < len(overlaps) && overlaps[end].Other == other {
		end++
	}
	return overlaps[start:end]
}

// SetOverlap adds an overlap to an ordered list, or takes it out.
func SetOverlap(overlaps []Overlap, overlap Overlap, holds bool) []Overlap {
	at, found := slices.BinarySearchFunc(overlaps, overlap, Overlap.Compare)
	switch {
	case holds && !found:
		return slices.Insert(overlaps, at, overlap)
	case found && !holds:
		return slices.Delete(overlaps, at, at+1)
	}
	return overlaps
}

// Outline is a body's shapes, made ready for a [Sensing].
type Outline struct{ form *form }

// NewOutline returns that of a valid body.
func NewOutline(def BodyDef) *Outline { return &Outline{newForm(def)} }

// Path is a body's way through one step.
type Path struct {
	Key      Key
	Outline  *Outline
	From, To State
	// Struck is the fraction of the step at which it first hit something, or zero. It kept
	// its velocity until then, and went straight from there.
	Struck float64
}

// OverlapChange is the start or the end of an overlap.
type OverlapChange struct {
	Overlap
	Began bool
}

// Sensing follows sensors between any two bodies, in a scene or not. The zero value is ready, and reuses its memory.
type Sensing struct {
	pair   pair
	ends   [2]body
	pieces []*piece
	// The overlaps as the step begins, on its way and as it ends.
	first, passed, last []Overlap
}

// way is a Path about the centre of mass.
type way struct {
	key    Key
	form   *form
	start  geom.Vec
	angle  float64
	move   geom.Vec
	turn   float64
	struck float64
	// flight and spin are the move and the turn that it would have made if it had not been struck.
	flight geom.Vec
	spin   float64
}

func (p *Path) way(dt float64) way {
	f := p.Outline.form
	arm := geom.NewRot(p.From.Angle).Apply(f.centre)
	start := geom.From(p.From.Position).Add(arm)
	end := geom.From(p.To.Position).Add(geom.NewRot(p.To.Angle).Apply(f.centre))
	return way{
		key: p.Key, form: f, start: start, angle: p.From.Angle, move: end.Sub(start), turn: p.To.Angle - p.From.Angle, struck: p.Struck,
		flight: geom.From(p.From.Velocity).AddScaled(arm.Left(), p.From.Spin).Scale(dt), spin: float64(p.From.Spin * dt),
	}
}

// at returns how far the body has moved and turned at a fraction of the step.
func (w *way) at(fraction float64) (geom.Vec, float64) {
	switch {
	case fraction == 1:
		return w.move, w.turn
	case fraction <= w.struck:
		return w.flight.Scale(fraction), float64(w.spin * fraction)
	}
	move, turn := w.flight.Scale(w.struck), float64(w.spin*w.struck)
	onward := (fraction - w.struck) / (1 - w.struck)
	return move.AddScaled(w.move.Sub(move), onward), turn + float64((w.turn-turn)*onward)
}

// leg makes a body that goes a part of the way.
func (w *way) leg(b *body, from, to float64) {
	moved, turned := w.at(from)
	move, turn := w.at(to)
	b.key, b.form = w.key, w.form
	b.position, b.move = w.start.Add(moved), move.Sub(moved)
	b.angle, b.turn = w.angle+turned, turn-turned
	b.rot = geom.NewRot(b.angle)
}

// AppendChanges appends how the overlaps of a with b have changed in a step of dt seconds, given those that it
// had, in order. One that a passes right through begins in this step, and ends in the next.
func (s *Sensing) AppendChanges(dst []OverlapChange, a, b *Path, dt float64, had []Overlap) []OverlapChange {
	wayA, wayB := a.way(dt), b.way(dt)
	return s.appendChanges(dst, &wayA, &wayB, had)
}

func (s *Sensing) appendChanges(dst []OverlapChange, a, b *way, had []Overlap) []OverlapChange {
	if s.pair.placed.Corners == nil {
		s.pair.placed.Corners = make([]geom.Corner, geom.MaxCorners)
	}
	s.first, s.last = s.first[:0], s.last[:0]
	s.passed = s.passed[:0]
	from := 0.0
	for _, to := range [3]float64{min(a.struck, b.struck), max(a.struck, b.struck), 1} {
		if to > from {
			a.leg(&s.ends[0], from, to)
			b.leg(&s.ends[1], from, to)
			s.sweepLeg(from == 0, to == 1)
			from = to
		}
	}
	s.first, s.last = distinct(s.first), distinct(s.last)
	s.passed = distinct(s.passed)
	has := func(list []Overlap, o Overlap) bool {
		_, found := slices.BinarySearchFunc(list, o, Overlap.Compare)
		return found
	}
	for _, o := range had {
		if !has(s.first, o) || !has(s.last, o) {
			dst = append(dst, OverlapChange{o, false})
		}
	}
	for _, o := range s.passed {
		if !has(had, o) || !has(s.first, o) {
			dst = append(dst, OverlapChange{o, true})
		}
	}
	return dst
}

// sweepLeg notes the overlaps along one straight part of the step.
func (s *Sensing) sweepLeg(isFirst, isLast bool) {
	p := &s.pair
	p.set(&s.ends[0], &s.ends[1])
	for i := range p.b.pieces {
		pieceB := &p.b.pieces[i]
		if !pieceB.sensor && !p.a.hasSensor {
			continue
		}
		s.pieces = p.appendNear(s.pieces[:0], pieceB)
		for _, pieceA := range s.pieces {
			if !pieceA.sensor && !pieceB.sensor || !pieceA.meets(pieceB) {
				continue
			}
			overlap := Overlap{s.ends[1].key, int(pieceA.shape), int(pieceB.shape)}
			if p.b == &s.ends[0] {
				overlap.Shape, overlap.OtherShape = overlap.OtherShape, overlap.Shape
			}
			p.measure(pieceA)
			if isFirst && p.axis.Gap <= exitGap {
				s.first = append(s.first, overlap)
			}
			// A sweep that runs out of steps says that it has met, to be safe.
			met := p.sweep(pieceA, 0) && p.axis.Gap <= sweepTolerance
			if isLast {
				p.seek(1)
				p.axis.Find(&pieceA.Hull, p.hull(), math.Inf(1))
				met = met || p.axis.Gap <= sweepTolerance
				if p.axis.Gap <= exitGap {
					s.last = append(s.last, overlap)
				}
			}
			if met {
				s.passed = append(s.passed, overlap)
			}
		}
	}
}

// sensedPair is two bodies whose overlaps may have changed. The first has the lower key.
type sensedPair struct{ a, b *body }

// sense reports what has entered and left sensors along the solved paths.
func (s *scene) sense() {
	w := s.work
	w.sensed = w.sensed[:0]
	add := func(a, b *body) {
		if a.key > b.key {
			a, b = b, a
		}
		w.sensed = append(w.sensed, sensedPair{a, b})
	}
	for _, b := range s.active {
		s.follow(b)
	}
	for _, b := range s.active {
		for _, overlap := range b.sensed {
			add(b, s.find(overlap.Other))
		}
		if m := &w.members[b.listed]; m.struck > 0 {
			// Its way has a corner, which may lie outside the box of its path.
			box := b.path.Union(geom.Around(b.position.AddScaled(b.velocity, w.dt*m.struck), b.reach+touchDistance))
			for _, index := range s.inBox(box) {
				if other := s.at(index); (b.hasSensor || other.hasSensor) && mayMeet(b, other) {
					add(b, other)
				}
			}
			continue
		}
		for _, other := range b.near {
			if (b.hasSensor || other.hasSensor) && b.nears(other) {
				add(b, other)
			}
		}
	}
	slices.SortFunc(w.sensed, func(p, q sensedPair) int { return cmp.Or(byKey(p.a, q.a), byKey(p.b, q.b)) })
	for _, p := range slices.Compact(w.sensed) {
		wayA, wayB := w.wayOf(p.a), w.wayOf(p.b)
		w.changes = w.sensing.appendChanges(w.changes[:0], &wayA, &wayB, OverlapsWith(p.a.sensed, p.b.key))
		for _, change := range w.changes {
			s.events = append(s.events, change.Contact(p.a.key, change.Began))
			p.a.sensed = SetOverlap(p.a.sensed, change.Overlap, change.Began)
			s.mirror(p.a, change.Overlap, change.Began)
		}
	}
}

func (w *workspace) wayOf(b *body) way {
	solved := way{key: b.key, form: b.form, start: b.position, angle: b.angle, move: b.move, turn: b.turn}
	if b.listed != 0 {
		solved.struck = w.members[b.listed].struck
		solved.flight, solved.spin = b.velocity.Scale(w.dt), float64(b.spin*w.dt)
	}
	return solved
}

// mirror tells the other body of a change in what b overlaps.
func (s *scene) mirror(b *body, overlap Overlap, holds bool) {
	other := s.find(overlap.Other)
	other.sensed = SetOverlap(other.sensed, overlap.Reverse(b.key), holds)
}

// recallOverlaps puts back what a body overlaps, on both sides, and reports nothing.
func (s *scene) recallOverlaps(b *body, overlaps []Overlap) {
	for _, overlap := range b.sensed {
		s.mirror(b, overlap, false)
	}
	b.sensed = b.sensed[:0]
	for _, overlap := range overlaps {
		if other := s.find(overlap.Other); other != nil && other != b {
			b.sensed = SetOverlap(b.sensed, overlap, true)
			s.mirror(b, overlap, true)
		}
	}
}
