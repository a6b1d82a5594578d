package frames

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
)

// SensorEvent says that a shape of one body has entered or left a sensor of another.
type SensorEvent struct {
	// Sensor has the sensor, and Visitor the other shape. Either may have gone by the time of an exit.
	Sensor, Visitor           *Body
	SensorShape, VisitorShape int // indices into their shapes, as they were then
	Entered                   bool
}

// sensors follows every sensor in the world. A scene knows only what is in its own zone, and loses
// a body that crosses an edge, so what the scenes say of sensors is passed over.
type sensors struct {
	exist       bool               // the world has one, or has had
	placed      []*Body            // since the last step: spawned, put somewhere or reshaped
	changes     []sensorChange     // of the last step
	pending     []sensorChange     // exits since then, for the next step to report
	overlapping map[*Body]struct{} // those that have overlaps

	// Reused memory.
	struckIn uint64 // the step that struck is of
	sensing  physics.Sensing
	pairs    []pair
	found    []physics.OverlapChange
	struck   map[*Body]float64 // the fraction of this step at which each first hit something
	impacts  []Impact
}

// sensorChange is the start or the end of an overlap, as the body with the lower key has it.
type sensorChange struct {
	pair
	physics.OverlapChange
	isSensor [2]bool // each body's shape
	in       *Frame  // which reports it
}

// AppendSensed appends the entries and exits of the last step, in every frame and across their edges, in order
// of keys and shapes. Each entry is followed by one exit: when the shapes part, or one of them goes. One of the
// bodies must be dynamic. Where both shapes are sensors, each has an event of its own.
func (w *World) AppendSensed(dst []SensorEvent) []SensorEvent {
	for _, c := range w.sensors.changes {
		if c.isSensor[0] {
			dst = append(dst, SensorEvent{c.a, c.b, c.Shape, c.OtherShape, c.Began})
		}
		if c.isSensor[1] {
			dst = append(dst, SensorEvent{c.b, c.a, c.OtherShape, c.Shape, c.Began})
		}
	}
	return dst
}

// AppendOverlaps appends what is in the body's sensors, and the sensors that it is in, as the last step left them.
func (b *Body) AppendOverlaps(dst []physics.Overlap) []physics.Overlap {
	return append(dst, b.overlaps...)
}

// resense has the next step look for what the body overlaps, moving or not.
func (b *Body) resense() {
	s := &b.frame.world.sensors
	if s.exist && !b.placed && (b.hasSensor() || b.kind == physics.Dynamic || len(b.overlaps) > 0) {
		b.placed, s.placed = true, append(s.placed, b)
	}
}

// fileSensor lists the body in its zone if it has a sensor, or takes it off that list.
func (b *Body) fileSensor(present bool) {
	if !b.build.hasSensor {
		return
	}
	z := b.zone
	if present {
		z.sensors = append(z.sensors, b)
		z.frame.world.sensors.exist = true
		return
	}
	z.sensors = without(z.sensors, b)
}

// sense finds the step's entries and exits.
func (w *World) sense() {
	s := &w.sensors
	s.changes, s.pending = append(emptied(s.changes), s.pending...), emptied(s.pending)
	s.pairs, s.impacts = emptied(s.pairs), emptied(s.impacts)
	clear(s.struck)
	for _, b := range s.placed {
		// What has moved is found along its path, as most that a rule steers are.
		if b.frame != nil && (!b.hasMoved() || b.carried != nil) {
			s.addAround(b)
		}
		b.placed = false
	}
	s.placed = emptied(s.placed)
	if s.exist {
		for _, p := range w.pairs {
			s.add(p.a, p.b)
		}
		for _, z := range w.stepped {
			s.addInZone(z)
		}
		for b := range s.overlapping {
			s.addOverlapped(b)
		}
	}
	slices.SortFunc(s.pairs, func(p, q pair) int { return cmp.Or(byKey(p.a, q.a), byKey(p.b, q.b)) })
	for _, p := range slices.Compact(s.pairs) {
		s.follow(p)
	}
	slices.SortStableFunc(s.changes, func(c, d sensorChange) int {
		return cmp.Or(byKey(c.a, d.a), c.Compare(d.Overlap))
	})
}

func (s *sensors) add(a, b *Body) {
	if a != b && (a.hasSensor() || b.hasSensor()) && (a.kind == physics.Dynamic || b.kind == physics.Dynamic) {
		s.pairs = append(s.pairs, pairOf(a, b))
	}
}

// addAround lists the body with all that it overlapped or has come near, in any frame.
func (s *sensors) addAround(b *Body) {
	w := b.frame.world
	for _, overlap := range b.overlaps {
		s.pairs = append(s.pairs, pairOf(b, w.bodies.Get(overlap.Other)))
	}
	w.found = b.appendNeighbours(emptied(w.found), b.detour(), nil)
	if b.carried != nil && b.hasSensor() {
		w.found = b.carried.appendRiders(w.found)
	}
	for _, other := range w.found {
		s.add(b, other)
	}
}

func (f *Frame) appendRiders(dst []*Body) []*Body {
	dst = f.AppendBodies(dst)
	for _, child := range f.children {
		dst = child.appendRiders(dst)
	}
	return dst
}

// addOverlapped lists the body with those that it overlaps and has moved against.
func (s *sensors) addOverlapped(b *Body) {
	for _, overlap := range b.overlaps {
		if p := (pair{b, b.frame.world.bodies.Get(overlap.Other)}); p.a.key < p.b.key && p.hasMoved() {
			s.pairs = append(s.pairs, p)
		}
	}
}

// addInZone lists the pairs within one zone, by a search from its sensors or from what moved, whichever are fewer.
func (s *sensors) addInZone(z *zone) {
	w := z.frame.world
	for _, b := range z.moving {
		// Its neighbours across edges were found along another path.
		if b.solvedIn == w.steps || s.struckAt(b) > 0 {
			s.addAround(b)
		}
	}
	from, carrier := z.sensors, z.frame.carrier
	if carrier != nil && z == &z.frame.home {
		for _, b := range z.moving {
			s.add(b, carrier)
		}
	}
	if len(z.moving) < len(from) {
		from = z.moving
	}
	for _, b := range from {
		p := b.path()
		p.radius += z.travel
		w.keys = z.appendKeys(w.keys[:0], p, physics.All)
		for _, key := range w.keys {
			if other := w.bodies.Get(key); b.hasMoved() || other.hasMoved() {
				s.add(b, other)
			}
		}
	}
}

// hasSensor reports whether the body has one, or the deck that it carries does.
func (b *Body) hasSensor() bool { return b.build.hasSensor || b.carried != nil && b.carried.deckSenses }

// struckAt returns the fraction of the step at which a fast body first hit something, or zero.
func (s *sensors) struckAt(b *Body) float64 {
	w := b.frame.world
	if !b.hasMoved() || b.kind != physics.Dynamic || b.detour() <= margin {
		return 0
	}
	if s.struckIn != w.steps {
		s.struckIn = w.steps
		s.impacts = w.AppendImpacts(s.impacts)
		for _, impact := range s.impacts {
			for _, hit := range [2]*Body{impact.A, impact.B} {
				// What a rider hits is a copy of its carrier.
				if first, known := s.struck[hit]; !hit.carries(impact.In) && (!known || impact.Fraction < first) {
					s.struck[hit] = impact.Fraction
				}
			}
		}
	}
	return s.struck[b]
}

// detour returns how far the body ended the step from where its first velocity led, in metres.
func (b *Body) detour() float64 {
	if !b.hasMoved() {
		return 0
	}
	return fmath.Len(fmath.Sub(b.sim.Position, fmath.AddScaled(b.start.Position, b.start.Velocity, b.frame.world.dt)))
}

// level returns the innermost deck that holds a frame, or nil. A sensor senses nothing across the edge of one.
func (f *Frame) level() *Frame {
	for f != nil && !f.deck {
		f = f.parent
	}
	return f
}

// follow finds how the overlaps of a pair have changed.
func (s *sensors) follow(p pair) {
	had := physics.OverlapsWith(p.a.overlaps, p.b.key)
	host := p.a
	if p.b.frame.depth > p.a.frame.depth {
		host = p.b
	}
	a, b := s.pathOf(p.a, p.b, host), s.pathOf(p.b, p.a, host)
	s.found = s.found[:0]
	if p.canSense() && p.a.levelFor(p.b) == p.b.levelFor(p.a) {
		s.found = s.sensing.AppendChanges(s.found, &a, &b, host.frame.world.dt, had)
	} else {
		for _, overlap := range had {
			s.found = append(s.found, physics.OverlapChange{Overlap: overlap})
		}
	}
	for _, change := range s.found {
		s.changes = append(s.changes, p.change(change))
		p.a.setOverlap(change.Overlap, change.Began)
	}
}

// canSense reports whether one of the pair is dynamic, and the other is no fixture that it carries.
func (p pair) canSense() bool {
	senses := func(b, other *Body) bool {
		return b.kind == physics.Dynamic && (other.kind != physics.Static || !b.carries(other.frame))
	}
	return senses(p.a, p.b) || senses(p.b, p.a)
}

// levelFor returns the level on which another body meets this one.
func (b *Body) levelFor(other *Body) *Frame {
	if b.carries(other.frame) {
		return b.carried.level()
	}
	return b.frame.level()
}

// shapesFor returns the shapes that another body meets: a rider meets those of its carrier's interior.
func (b *Body) shapesFor(other *Body) []physics.Shape {
	if b.carries(other.frame) {
		return b.carried.interiorShapes()
	}
	return b.build.Shapes
}

// pathOf returns the body's way through the step, in the axes of the host's frame and from where the host began.
func (s *sensors) pathOf(b, other, host *Body) physics.Path {
	path := physics.Path{Key: b.key, Outline: b.build.sensorOutline(b.kind), Struck: s.struckAt(b)}
	from, to, in := b.startState(), b.State(), b.frame
	if b.carries(other.frame) {
		from, to = State{}, State{}
		in, path.Struck = b.carried, 0
		if in.deck {
			if in.deckOutline == nil {
				in.deckOutline = physics.NewOutline(physics.BodyDef{Kind: physics.Static, Shapes: in.deckShapes})
			}
			path.Outline = in.deckOutline
		}
	}
	turn := to.Angle - from.Angle
	from, to = convertBefore(from, in, host.frame), Convert(to, in, host.frame)
	// A script may give its frame's angle a whole turn away.
	to.Angle = from.Angle + turn + fmath.Wrap(to.Angle-from.Angle-turn)
	origin := host.startState().Pose
	path.From = physics.State{Position: from.From(origin), Angle: from.Angle, Velocity: from.Velocity, Spin: from.Spin}
	path.To = physics.State{Position: to.From(origin), Angle: to.Angle}
	return path
}

// sensorOutline returns the shapes as sensing needs them, which few bodies ever do.
func (b *build) sensorOutline(kind physics.Kind) *physics.Outline {
	if b.sensed == nil {
		def := b.BodyDef
		def.Kind = kind
		b.sensed = physics.NewOutline(def)
	}
	return b.sensed
}

// change describes a change of one of a's overlaps, while both bodies are still there.
func (p pair) change(change physics.OverlapChange) sensorChange {
	isSensor := func(shapes []physics.Shape, index int) bool { return index < len(shapes) && shapes[index].Sensor }
	c := sensorChange{pair: p, OverlapChange: change}
	c.isSensor = [2]bool{isSensor(p.a.shapesFor(p.b), change.Shape), isSensor(p.b.shapesFor(p.a), change.OtherShape)}
	sensor, visitor := p.a, p.b
	if !c.isSensor[0] {
		sensor, visitor = visitor, sensor
	}
	c.in = sensor.frame
	if sensor.carries(visitor.frame) {
		c.in = sensor.carried
	}
	return c
}

// setOverlap makes an overlap hold or not, for both its bodies.
func (b *Body) setOverlap(overlap physics.Overlap, holds bool) {
	w := b.frame.world
	other := w.bodies.Get(overlap.Other)
	b.own().overlaps = physics.SetOverlap(b.overlaps, overlap, holds)
	other.own().overlaps = physics.SetOverlap(other.overlaps, overlap.Reverse(b.key), holds)
	for _, end := range [2]*Body{b, other} {
		if len(end.overlaps) > 0 {
			w.sensors.overlapping[end] = struct{}{}
		} else {
			delete(w.sensors.overlapping, end)
		}
	}
}

// renumberOverlaps gives the body's overlaps the numbers that its shapes are about to have, and ends those of shapes that go.
func (b *Body) renumberOverlaps(number func(shape int) (int, bool)) {
	w, had := b.frame.world, slices.Clone(b.overlaps)
	for _, overlap := range had {
		b.setOverlap(overlap, false)
	}
	for _, overlap := range had {
		if shape, stays := number(overlap.Shape); stays {
			overlap.Shape = shape
			b.setOverlap(overlap, true)
			continue
		}
		p := pairOf(b, w.bodies.Get(overlap.Other))
		if p.a != b {
			overlap = overlap.Reverse(b.key)
		}
		w.sensors.pending = append(w.sensors.pending, p.change(physics.OverlapChange{Overlap: overlap}))
	}
}

// reshapeOverlaps prepares the body's overlaps for other shapes.
func (b *Body) reshapeOverlaps(shapes []physics.Shape) {
	if len(b.overlaps) == 0 {
		return
	}
	number := physics.Renumber(b.build.Shapes, shapes)
	b.renumberOverlaps(func(shape int) (int, bool) {
		to, stays := number(shape)
		return to, stays && shapes[to].Sensor == b.build.Shapes[shape].Sensor
	})
}

// recallOverlaps puts back what the body overlaps, and reports nothing. One with a body that is missing is passed over.
func (b *Body) recallOverlaps(overlaps []physics.Overlap) {
	w := b.frame.world
	for len(b.overlaps) > 0 {
		b.setOverlap(b.overlaps[len(b.overlaps)-1], false)
	}
	for _, overlap := range overlaps {
		if other := w.bodies.Get(overlap.Other); other != nil && other != b {
			b.setOverlap(overlap, true)
		}
	}
	w.sensors.pending = slices.DeleteFunc(w.sensors.pending, func(c sensorChange) bool { return c.a == b || c.b == b })
}
