package render

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// Pen draws things that move or change, in one frame and layer. Each is placed in
// float64, culled and clipped, and narrowed once. A pen lasts until the next Begin.
type Pen struct {
	view      *View
	placement *anchor.Placement
	layer     Layer
}

// In returns a pen for a frame's coordinates.
func (v *View) In(f *frames.Frame, layer Layer) Pen { return Pen{v, v.rig.Placement(f), layer} }

// On returns the same pen for another layer.
func (p Pen) On(layer Layer) Pen { return Pen{p.view, p.placement, layer} }

// axes takes metres about a pose to device pixels.
type axes struct{ at, right, up mgl64.Vec2 }

func (a *axes) apply(offset mgl64.Vec2) mgl64.Vec2 {
	return mgl64.Vec2{
		a.at[0] + (a.right[0]*offset[0] + a.up[0]*offset[1]),
		a.at[1] + (a.right[1]*offset[0] + a.up[1]*offset[1]),
	}
}

func (p Pen) axes(pose frames.Pose, scale float64) axes {
	sin, cos := fmath.Sincos(pose.Angle - p.placement.Eye().Angle)
	k := p.view.perMetre * scale
	return axes{p.view.device(p.placement.Place(pose)), mgl64.Vec2{k * cos, -k * sin}, mgl64.Vec2{-k * sin, -k * cos}}
}

func (p Pen) batch() *batch { return p.view.layer(p.layer) }

func (p Pen) heated(color Color, pose frames.Pose) Color {
	return p.view.heated(color, p.placement, pose, false)
}

func (p Pen) trace(pose frames.Pose, points []mgl64.Vec2) *shape {
	a := p.axes(pose, 1)
	for _, point := range points {
		p.view.shape.extend(a.apply(point))
	}
	return &p.view.shape
}

// Polygon fills a convex polygon with smooth edges. Its corners are metres from the pose.
func (p Pen) Polygon(pose frames.Pose, color Color, corners ...mgl64.Vec2) {
	p.trace(pose, corners).fill(p.batch(), p.heated(color, pose))
}

// Line draws a line through points that are metres from the pose. Its width is in logical pixels.
func (p Pen) Line(pose frames.Pose, width float64, color Color, points ...mgl64.Vec2) {
	p.trace(pose, points).stroke(p.batch(), width*p.view.camera.Scale, p.heated(color, pose), false)
}

// Outline is Line, closed back to its first point.
func (p Pen) Outline(pose frames.Pose, width float64, color Color, corners ...mgl64.Vec2) {
	p.trace(pose, corners).stroke(p.batch(), width*p.view.camera.Scale, p.heated(color, pose), true)
}

// Disc fills a circle of any size.
func (p Pen) Disc(centre frames.Pose, radius float64, color Color) {
	p.Ring(centre, Ring{Stops: []Stop{{Color: color}, {Radius: radius, Color: color}}})
}

// Circle draws the outline of a circle of any size. Its width is in logical pixels.
func (p Pen) Circle(centre frames.Pose, radius, width float64, color Color) {
	half := width / 2 / p.view.camera.Zoom
	p.Ring(centre, Ring{Stops: []Stop{{Radius: max(radius-half, 0), Color: color}, {Radius: radius + half, Color: color}}})
}

// Mesh draws a mesh that moves. Its patterns move with it.
func (p Pen) Mesh(pose frames.Pose, mesh *Mesh, tint Color) {
	middle, radius := mesh.circle()
	pose = pose.Moved(fmath.Rotate(middle, pose.Angle))
	if a := p.axes(pose, 1); p.view.sees(a.at, radius*p.view.perMetre) {
		p.clipMesh(mesh, a, 1, patternSpace{cos: 1}, p.heated(tint, pose))
	}
}

// clipMesh draws a mesh in float64, with its middle at the origin of the axes.
func (p Pen) clipMesh(mesh *Mesh, a axes, scale float64, space patternSpace, tint Color) {
	mesh.fill()
	s, to := &p.view.shape, p.batch()
	middle, radius := mesh.circle()
	around := emptyBox()
	around.add(a.at, radius*fmath.Len(a.right))
	whole := s.guard.holds(around)
	var unpacked Vertex
	for i := range mesh.parts {
		part := &mesh.parts[i]
		m, c := p.view.paint(to, part, scale)
		if whole && !m.repeats() {
			to.appendPart(mesh, part, &a, m, c, tint)
			continue
		}
		phase := space.phase(part.region)
		left, top, width, height := float64(c.left), float64(c.top), float64(c.right-c.left), float64(c.bottom-c.top)
		s.points = slices.Grow(s.points, part.vertices.len())[:part.vertices.len()]
		// Field by field: copies of these small arrays stall the processor.
		for j := range s.points {
			point, vertex := &s.points[j], mesh.vertex(part.vertices.from+j, &unpacked)
			x, y := vertex.Position[0]-middle[0], vertex.Position[1]-middle[1]
			point.at[0], point.at[1] = a.at[0]+(a.right[0]*x+a.up[0]*y), a.at[1]+(a.right[1]*x+a.up[1]*y)
			point.src[0] = left + vertex.UV[0]*width
			point.src[1] = top + vertex.UV[1]*height
			point.color = vertex.Color.Times(tint)
			if m.repeats() {
				point.src = space.repeats(part.region, phase, vertex.Position)
			}
		}
		s.indices = mesh.appendIndices(s.indices, 0, part)
		s.flush(to, m, c)
	}
}

// appendPart is a short cut for clipMesh, where nothing needs clipping and there is no pattern.
func (b *batch) appendPart(mesh *Mesh, part *part, a *axes, m material, c cell, tint Color) {
	first := b.open(m, false)
	b.indices = mesh.appendIndices(b.indices, first, part)
	middle, _ := mesh.circle()
	left, top, width, height := c.extent()
	var unpacked Vertex
	for i, out := 0, b.grow(part.vertices.len()); i < len(out); i++ {
		from, to := mesh.vertex(part.vertices.from+i, &unpacked), &out[i]
		x, y := from.Position[0]-middle[0], from.Position[1]-middle[1]
		x, y = a.at[0]+(a.right[0]*x+a.up[0]*y), a.at[1]+(a.right[1]*x+a.up[1]*y)
		setVertex(to, float32(x), float32(y), left+float32(from.UV[0])*width, top+float32(from.UV[1])*height, from.Color.Times(tint))
		to.Custom0, to.Custom1 = left, top
		to.Custom2, to.Custom3 = width, height
	}
}

// paint returns how to fill part of a mesh that is drawn at a scale.
func (v *View) paint(to *batch, part *part, scale float64) (material, cell) {
	perSquareMetre := v.perMetre * v.perMetre
	switch region := part.region; {
	case region.picture == nil:
		return to.plain(part.area * scale * scale * perSquareMetre), region.cellFor(0)
	case region.repeats():
		shading := patterned
		if region.picture.nearest {
			shading = patternedNearest
		}
		return material{shading, v.sheet}, region.cellFor(region.picture.period * region.picture.period * perSquareMetre)
	default:
		return material{region.shading(), v.sheet}, region.cellFor(part.area * scale * scale * perSquareMetre)
	}
}
