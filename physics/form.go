package physics

import (
	"math"
	"slices"

	"github.com/orrery/orrery/physics/internal/geom"
)

// groupSize is how many pieces, or groups of them, share one bounding box.
const groupSize = 8

// mostSink, in metres, is the sink of all but thin pieces.
const mostSink = 0.03

// piece is a convex part of a body: a shape, or one segment of a chain.
type piece struct {
	centre geom.Vec
	half   geom.Vec // of its size if it is an unturned box, and else zero
	sink   float64  // m: how far it may be pressed into what cannot give way
	spread float64  // m from centre to the farthest corner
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
	hasSensor bool
	ground    float64 // m: the most that any piece has
	plain     plain
	reach     float64 // m from the centre to the farthest point
	pieces    []piece
	depth     float64  // m from surface to centre in the thinnest piece
	centre    geom.Vec // of mass, from the body's origin
	bounds    geom.Box

	groups     [][]geom.Box // boxes around runs of pieces, then around runs of those
	widest     float64      // the greatest girth of a piece, in metres
	shapeCount int
	categories Category // of all the pieces
	mass       MassData
	def        BodyDef // for its shapes and mass
}

func newForm(def BodyDef) *form {
	mass := def.MassData()
	f := &form{def: def, mass: mass, centre: geom.From(mass.Centre), shapeCount: len(def.Shapes), pieces: make([]piece, 0, len(def.Shapes))}
	for i, shape := range def.Shapes {
		f.pieces = f.appendPieces(f.pieces, i, shape)
	}
	f.fit()
	return f
}

func (f *form) clone() *form {
	own := *f
	own.pieces, own.def.Shapes = slices.Clone(f.pieces), slices.Clone(f.def.Shapes)
	return &own
}

func (f *form) appendPieces(dst []piece, index int, shape Shape) []piece {
	add := func(segment int, hull geom.Hull) {
		hull.Place(&hull, geom.Pose{At: f.centre.Neg(), Rot: geom.Rot{Cos: 1}})
		centre := hull.Centre()
		dst = append(dst, piece{
			Hull: hull, box: hull.Bounds(), centre: centre, half: hull.HalfSize(), sink: min(hull.Depth()/2, mostSink), spread: hull.Spread(centre),
			id: uint32(segment*f.shapeCount + index), shape: int32(index), surface: newSurface(&shape),
		})
	}
	if shape.Geometry != Chain {
		add(0, geom.NewHull(shape.Points, shape.Radius))
		return dst
	}
	dst = slices.Grow(dst, len(shape.Points)-3)
	for i := range len(shape.Points) - 3 {
		p := shape.Points[i : i+4]
		hull := geom.NewHull(p[1:3], 0)
		hull.Link = &geom.Link{
			Before: geom.EdgeNormal(geom.From(p[0]), geom.From(p[1])),
			After:  geom.EdgeNormal(geom.From(p[2]), geom.From(p[3])),
		}
		add(i, hull)
	}
	return dst
}

func (f *form) shapeOf(pieceID uint32) int { return int(pieceID % uint32(max(f.shapeCount, 1))) }

// span returns the range of one shape's pieces.
func (f *form) span(shape int) (start, end int) {
	byShape := func(p piece, shape int) int { return int(p.shape) - shape }
	start, _ = slices.BinarySearchFunc(f.pieces, shape, byShape)
	end, _ = slices.BinarySearchFunc(f.pieces, shape+1, byShape)
	return start, end
}

func samePiece(a, b piece) bool {
	return slices.Equal(a.Corners, b.Corners) && a.Radius == b.Radius &&
		(a.Link == b.Link || a.Link != nil && b.Link != nil && *a.Link == *b.Link) &&
		a.surface == b.surface
}

// fit works out all that follows from the pieces.
func (f *form) fit() {
	*f = form{def: f.def, mass: f.mass, plain: newPlain(f.pieces), centre: f.centre, pieces: f.pieces, shapeCount: f.shapeCount, depth: math.Inf(1)}
	for i := range f.pieces {
		p := &f.pieces[i]
		if f.categories |= p.category; i == 0 {
			f.bounds = p.box
		}
		f.bounds = f.bounds.Union(p.box)
		f.reach = max(f.reach, p.Spread(geom.Vec{})+p.Radius)
		f.depth, f.widest = min(f.depth, p.Depth()), max(f.widest, p.box.Girth())
		f.hasSensor, f.ground = f.hasSensor || p.sensor, max(f.ground, p.ground)
	}
	for count := len(f.pieces); count > groupSize; {
		level := make([]geom.Box, (count+groupSize-1)/groupSize)
		for i := range count {
			box := *f.boxAt(len(f.groups), i)
			if i%groupSize > 0 {
				box = box.Union(level[i/groupSize])
			}
			level[i/groupSize] = box
		}
		f.groups, count = append(f.groups, level), len(level)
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
