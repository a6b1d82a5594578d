package physics

import (
	"math"
	"slices"
	"sort"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics/internal/geom"
)

// groupSize is how many pieces, or groups of them, share one bounding box.
const groupSize = 8

// maxSink, in metres, is the sink of all but thin pieces.
const maxSink = 0.03

// piece is a convex part of a body: a shape, or one segment of a chain.
type piece struct {
	centre geom.Vec
	half   geom.Vec // of its size if it is an unturned box, and else zero
	sink   float64  // m: how far it may be pressed into what cannot give way
	spread float64  // m from centre to the farthest corner
	depth  float64  // m from centre to the nearest surface
	reach  float64  // m from the body's centre to the farthest point
	id     uint32   // segment × the body's shape count + shape
	shape  int32
	surface
	geom.Hull
	box geom.Box
}

// surface is what a piece takes from its shape, apart from the outline.
type surface struct {
	friction, restitution float64
	rolling, belt         float64
	oneWay                geom.Vec // of length one, or zero
	ground                float64  // m of solid behind a chain
	category, ignores     Category
	sensor                bool
}

func newSurface(shape *Shape) surface {
	s := surface{
		friction: shape.Friction, restitution: shape.Restitution, rolling: shape.RollingResistance, belt: shape.SurfaceSpeed,
		ground: shape.Depth, category: max(shape.Category, 1), ignores: shape.Ignores, sensor: shape.Sensor,
	}
	if oneWay := geom.From(shape.OneWay); oneWay != (geom.Vec{}) {
		s.oneWay = oneWay.Unit()
	}
	return s
}

// stops reports whether the surface is solid where it has an outward normal.
func (s *surface) stops(normal geom.Vec) bool {
	return s.oneWay == geom.Vec{} || s.oneWay.Dot(normal) > 0.5
}

func (p *piece) meets(other *piece) bool {
	return p.category&other.ignores == 0 && other.category&p.ignores == 0
}

// form is all of a body's pieces, in the body's directions and about its centre of mass.
type form struct {
	hasSensor            bool
	ground               float64 // m: the most that any piece has
	plain                plain
	reach                float64 // m from the centre to the farthest point
	damping, spinDamping float64 // as in def, and here in the same lines of the cache as what a step reads
	pieces               []piece
	depth                float64  // m from surface to centre in the thinnest piece
	centre               geom.Vec // of mass, from the body's origin
	bounds               geom.Box
	building             *sync.Once // nil unless its pieces are built when they are needed

	groups     [][]geom.Box // boxes around runs of pieces, then around runs of those
	widest     float64      // the greatest girth of a piece, in metres
	shapeCount int
	categories Category // of all the pieces
	mass       MassData
	def        BodyDef // for its shapes and mass
}

func newForm(def BodyDef) *form {
	mass := def.MassData()
	f := &form{def: def, mass: mass, centre: geom.From(mass.Centre), shapeCount: len(def.Shapes)}
	if isLongChains(def.Shapes) {
		f.measureChains()
		return f
	}
	f.pieces = make([]piece, 0, len(def.Shapes))
	for i, shape := range def.Shapes {
		f.pieces = f.appendPieces(f.pieces, i, shape)
	}
	f.fit()
	return f
}

// clone copies all that an edit changes in place.
func (f *form) clone() *form {
	own := *f
	own.pieces, own.def.Shapes = slices.Clone(f.pieces), slices.Clone(f.def.Shapes)
	for i := range own.pieces {
		own.pieces[i].Corners = slices.Clone(own.pieces[i].Corners)
	}
	return &own
}

// pieceCount returns how many pieces the shape is made of.
func (s *Shape) pieceCount() int {
	if s.Geometry == Chain {
		return len(s.Points) - 3
	}
	return 1
}

func (s *Shape) piecePoints(segment int) []mgl64.Vec2 {
	if s.Geometry == Chain {
		return s.Points[segment+1 : segment+3]
	}
	return s.Points
}

func (f *form) appendPieces(dst []piece, index int, shape Shape) []piece {
	dst = slices.Grow(dst, shape.pieceCount())
	for segment := range shape.pieceCount() {
		// Sizes are measured where the shape was given, so they stay as the centre of mass moves.
		points := shape.piecePoints(segment)
		hull := geom.NewHull(points, shape.Radius)
		if shape.Geometry == Chain {
			hull.Link = &geom.Link{
				Before: geom.EdgeNormal(geom.From(shape.Points[segment]), geom.From(points[0])),
				After:  geom.EdgeNormal(geom.From(points[1]), geom.From(shape.Points[segment+3])),
			}
		}
		p := piece{
			Hull: hull, half: hull.HalfSize(), depth: hull.Depth(), spread: hull.Spread(hull.Centre()),
			id: uint32(segment*f.shapeCount + index), shape: int32(index), surface: newSurface(&shape),
		}
		p.sink = min(p.depth/2, maxSink)
		p.locate(points, f.centre)
		dst = append(dst, p)
	}
	return dst
}

// locate sets the piece's corners from its shape's points, about a centre of mass.
func (p *piece) locate(points []mgl64.Vec2, centre geom.Vec) {
	var sum geom.Vec
	var farthest float64 // m²
	low := geom.From(points[0]).Sub(centre)
	high := low
	for i, point := range points {
		at := geom.From(point).Sub(centre)
		p.Corners[i].At = at
		sum = sum.Add(at)
		farthest = geom.Greater(farthest, at.Dot(at))
		low = geom.Vec{X: geom.Lesser(low.X, at.X), Y: geom.Lesser(low.Y, at.Y)}
		high = geom.Vec{X: geom.Greater(high.X, at.X), Y: geom.Greater(high.Y, at.Y)}
	}
	p.centre = sum.Scale(1 / float64(len(points)))
	p.box = geom.Box{Low: low, High: high}.Grow(p.Radius)
	p.reach = math.Sqrt(farthest) + p.Radius
}

func (f *form) shapeOf(pieceID uint32) int { return int(pieceID % uint32(max(f.shapeCount, 1))) }

// firstPiece returns where the pieces of a shape, and of those after it, begin.
func (f *form) firstPiece(shape int) int {
	return sort.Search(len(f.pieces), func(i int) bool { return int(f.pieces[i].shape) >= shape })
}

// fit works out all that follows from the pieces.
func (f *form) fit() {
	*f = form{def: f.def, mass: f.mass, plain: newPlain(f.pieces), centre: f.centre, pieces: f.pieces, shapeCount: f.shapeCount, depth: math.Inf(1)}
	f.damping, f.spinDamping = f.def.LinearDamping, f.def.AngularDamping
	for i := range f.pieces {
		f.measure(&f.pieces[i])
	}
	if count := f.group(); count > 0 {
		f.bounds = f.boxAround(len(f.groups), 0, count)
	}
}

// measure takes a piece into the form's sums.
func (f *form) measure(p *piece) {
	f.categories |= p.category
	f.hasSensor = f.hasSensor || p.sensor
	f.reach, f.depth = geom.Greater(f.reach, p.reach), geom.Lesser(f.depth, p.depth)
	f.widest, f.ground = geom.Greater(f.widest, p.box.Girth()), geom.Greater(f.ground, p.ground)
}

// group puts boxes around the pieces, and returns how many the top level has.
func (f *form) group() (count int) {
	count = len(f.pieces)
	for count > groupSize {
		level := make([]geom.Box, (count+groupSize-1)/groupSize)
		for i := range level {
			level[i] = f.boxAround(len(f.groups), i*groupSize, min((i+1)*groupSize, count))
		}
		f.groups, count = append(f.groups, level), len(level)
	}
	return count
}

// boxAround returns the box around a run of boxes of one level.
func (f *form) boxAround(level, start, end int) geom.Box {
	all := *f.boxAt(level, start)
	for i := start + 1; i < end; i++ {
		all = around(all, f.boxAt(level, i))
	}
	return all
}

// around is a quicker Union, for boxes that are known to be finite.
func around(a geom.Box, b *geom.Box) geom.Box {
	return geom.Box{
		Low:  geom.Vec{X: geom.Lesser(a.Low.X, b.Low.X), Y: geom.Lesser(a.Low.Y, b.Low.Y)},
		High: geom.Vec{X: geom.Greater(a.High.X, b.High.X), Y: geom.Greater(a.High.Y, b.High.Y)},
	}
}

// boxAt returns a piece's box at level zero, and a group's above that.
func (f *form) boxAt(level, index int) *geom.Box {
	if level == 0 {
		return &f.pieces[index].box
	}
	return &f.groups[level-1][index]
}

// appendPiecesIn appends, in order, the pieces whose boxes overlap box.
func (f *form) appendPiecesIn(dst []*piece, box *geom.Box) []*piece {
	f.needPieces()
	return f.appendRun(dst, box, len(f.groups), 0)
}

func (f *form) appendRun(dst []*piece, box *geom.Box, level, start int) []*piece {
	if level == 0 {
		for i := start; i < min(start+groupSize, len(f.pieces)); i++ {
			if p := &f.pieces[i]; p.box.Overlaps(box) {
				dst = append(dst, p)
			}
		}
		return dst
	}
	groups := f.groups[level-1]
	for i := start; i < min(start+groupSize, len(groups)); i++ {
		if groups[i].Overlaps(box) {
			dst = f.appendRun(dst, box, level-1, i*groupSize)
		}
	}
	return dst
}
