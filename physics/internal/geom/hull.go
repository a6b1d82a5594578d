package geom

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// MaxCorners is the most corners that a hull has.
const MaxCorners = 8

// Corner is a point of a hull, with the outward normal of the edge that leaves it.
type Corner struct{ At, Normal Vec }

// Hull is all that lies within Radius of a point, a segment or a convex polygon.
type Hull struct {
	Corners []Corner
	Radius  float64
	Link    *Link // set for a one-sided segment of a chain
}

// Link holds the normals of the segments before and after one in a chain.
type Link struct{ Before, After Vec }

// NewHull returns the hull of counter-clockwise points.
func NewHull(points []mgl64.Vec2, radius float64) (h Hull) {
	h.Set(points, radius)
	return h
}

// Set is NewHull, reusing the room that h has.
func (h *Hull) Set(points []mgl64.Vec2, radius float64) {
	h.Corners, h.Radius = slices.Grow(h.Corners[:0], len(points))[:len(points)], radius
	for i, point := range points {
		h.Corners[i] = Corner{At: From(point)}
		if len(points) > 1 {
			h.Corners[i].Normal = EdgeNormal(From(point), From(points[(i+1)%len(points)]))
		}
	}
}

// EdgeNormal returns the unit normal on the right of the way from a to b.
func EdgeNormal(a, b Vec) Vec { return b.Sub(a).Unit().Right() }

// Place makes h a copy of source at a pose. h needs room for the corners.
func (h *Hull) Place(source *Hull, pose Pose) {
	corners := h.Corners[:len(source.Corners)]
	for i := range corners {
		c := &source.Corners[i]
		corners[i] = Corner{pose.Rot.Apply(c.At).Add(pose.At), pose.Rot.Apply(c.Normal)}
	}
	h.Corners, h.Radius = h.Corners[:len(corners)], source.Radius
}

// Bounds returns the hull's bounding box.
func (h *Hull) Bounds() Box {
	box := Box{h.Corners[0].At, h.Corners[0].At}
	for _, c := range h.Corners[1:] {
		box = box.Union(Box{c.At, c.At})
	}
	return box.Grow(h.Radius)
}

// Centre returns the mean of the corners.
func (h *Hull) Centre() Vec {
	var sum Vec
	for _, c := range h.Corners {
		sum = sum.Add(c.At)
	}
	return sum.Scale(1 / float64(len(h.Corners)))
}

// Spread returns the distance from a point to the farthest corner.
func (h *Hull) Spread(from Vec) float64 {
	var most float64
	for _, c := range h.Corners {
		d := c.At.Sub(from)
		most = Greater(most, d.Dot(d))
	}
	return math.Sqrt(most)
}

// Depth returns the distance from the centre to the nearest surface.
func (h *Hull) Depth() float64 {
	if len(h.Corners) < 3 {
		return h.Radius
	}
	distance, _ := h.faceToward(h.Centre())
	return h.Radius - distance
}

// Support returns how far the hull reaches in a unit direction.
func (h *Hull) Support(direction Vec) float64 {
	most := math.Inf(-1)
	for _, c := range h.Corners {
		most = Greater(most, c.At.Dot(direction))
	}
	return most + h.Radius
}

// Holds reports whether a point is in the hull. A chain holds nothing.
func (h *Hull) Holds(point Vec) bool {
	if h.Link != nil {
		return false
	}
	var axis Axis
	axis.toPoint(h, point)
	return axis.Gap <= h.Radius
}

// Faces reports whether other's centre is on the side of h that collides.
func (h *Hull) Faces(other *Hull) bool {
	return h.Link == nil || other.Centre().Sub(h.Corners[0].At).Dot(h.Corners[0].Normal) >= 0
}

func (h *Hull) next(corner int) int {
	if corner+1 == len(h.Corners) {
		return 0
	}
	return corner + 1
}

// faceToward returns the edge that a point is farthest in front of.
func (h *Hull) faceToward(point Vec) (distance float64, edge int) {
	distance = math.Inf(-1)
	for i, c := range h.Corners {
		if d := point.Sub(c.At).Dot(c.Normal); d > distance {
			distance, edge = d, i
		}
	}
	return distance, edge
}
