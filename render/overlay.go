package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"
)

// Overlay draws in screen space, in logical pixels and in the order of the calls.
// Submit one before a View for a backdrop, or after it for panels and labels.
type Overlay struct {
	screen    Rect
	scale     float64
	batch     [1]batch
	shape     shape
	glyphs    glyphCache
	submitter *submitter
}

// NewOverlay returns an overlay that shares its shaders with an atlas.
func NewOverlay(atlas *Atlas) *Overlay {
	return &Overlay{scale: 1, glyphs: newGlyphCache(), submitter: newSubmitter(atlas)}
}

// Begin forgets what was drawn. The scale is device pixels to a logical one; zero means 1.
func (o *Overlay) Begin(screen Rect, scale float64) {
	o.screen, o.scale = screen, Camera{Zoom: 1, Viewport: screen, Scale: scale}.checked().Scale
	o.batch[0].reset()
	o.glyphs.makeRoom()
	o.Clip(screen)
}

// Screen returns the box given to Begin.
func (o *Overlay) Screen() Rect { return o.screen }

// Clip confines what is drawn from now on to a box. Clip(o.Screen()) lifts it.
func (o *Overlay) Clip(r Rect) {
	o.shape.visible = o.snapped(Rect{r.X, r.Y, max(r.W, 0), max(r.H, 0)})
	o.shape.guard = o.shape.visible
}

// Submit paints on dst. With a nil dst it fills the vertices and needs no window.
func (o *Overlay) Submit(dst *ebiten.Image) {
	o.submitter.submit(dst, o.screen.scaled(o.scale).pixels(), o.batch[:])
}

// Stats returns the triangles and draw calls of the last Submit.
func (o *Overlay) Stats() Stats {
	return Stats{Triangles: o.submitter.triangles, DrawCalls: o.submitter.drawCalls}
}

func (o *Overlay) device(p Point) mgl64.Vec2 { return mgl64.Vec2(p).Mul(o.scale) }

// snapped returns r in whole device pixels, which keeps its sides sharp at any scale.
func (o *Overlay) snapped(r Rect) box {
	p := r.scaled(o.scale).pixels()
	return box{mgl64.Vec2{float64(p.Min.X), float64(p.Min.Y)}, mgl64.Vec2{float64(p.Max.X), float64(p.Max.Y)}}
}

// Fill paints a box.
func (o *Overlay) Fill(r Rect, color Color) { o.Gradient(r, color, color) }

// Gradient paints a box whose colour changes from top to bottom.
func (o *Overlay) Gradient(r Rect, top, bottom Color) {
	if r.W > 0 && r.H > 0 {
		o.gradient(o.snapped(r), top, bottom)
	}
}

func (o *Overlay) gradient(b box, top, bottom Color) {
	o.shape.add(b.min, top)
	o.shape.add(mgl64.Vec2{b.max[0], b.min[1]}, top)
	o.shape.add(mgl64.Vec2{b.min[0], b.max[1]}, bottom)
	o.shape.add(b.max, bottom)
	o.shape.quad(0, 1, 2, 3)
	o.shape.flushPlain(&o.batch[0])
}

// Line draws a line through points, as for a graph.
func (o *Overlay) Line(width float64, color Color, points ...Point) {
	for _, p := range points {
		o.shape.extend(o.device(p))
	}
	o.shape.stroke(&o.batch[0], width*o.scale, color, false)
}

// Polygon fills a convex polygon.
func (o *Overlay) Polygon(color Color, corners ...Point) {
	for _, p := range corners {
		o.shape.extend(o.device(p))
	}
	o.shape.fill(&o.batch[0], color)
}

// Disc fills a circle.
func (o *Overlay) Disc(centre Point, radius float64, color Color) {
	if radius > 0 {
		o.shape.arc(o.device(centre), radius*o.scale, 0, 2*math.Pi)
		o.shape.fill(&o.batch[0], color)
	}
}

// Circle draws the outline of a circle.
func (o *Overlay) Circle(centre Point, radius, width float64, color Color) {
	if radius > 0 {
		o.shape.arc(o.device(centre), radius*o.scale, 0, 2*math.Pi)
		o.shape.stroke(&o.batch[0], width*o.scale, color, true)
	}
}

// Image stretches a picture of any atlas over a box, turned counter-clockwise about its centre.
// It is not snapped to pixels, so it can move smoothly.
func (o *Overlay) Image(region Region, r Rect, angle float64, tint Color) {
	r = r.scaled(o.scale)
	sin, cos := math.Sincos(angle)
	right, down := mgl64.Vec2{cos, -sin}.Mul(r.W/2), mgl64.Vec2{sin, cos}.Mul(r.H/2)
	o.shape.picture(mgl64.Vec2(r.Centre()), right, down, region.cellFor(math.Abs(r.W*r.H)), tint)
	from := o.glyphs.sheet // which has plain white too
	if region.picture != nil {
		from = region.picture.sheet
	}
	o.shape.flush(&o.batch[0], material{region.shading(), from}, cell{})
}

// stamp stretches a cell over a box of device pixels.
func (o *Overlay) stamp(m material, at box, c cell, color Color) {
	to := &o.batch[0]
	if !o.shape.guard.holds(at) {
		half := at.max.Sub(at.min).Mul(0.5)
		o.shape.picture(at.min.Add(half), mgl64.Vec2{half[0], 0}, mgl64.Vec2{0, half[1]}, c, color)
		o.shape.flush(to, m, cell{})
		return
	}
	to.open(m, true)
	left := float32(at.min[0])
	top := float32(at.min[1])
	right := float32(at.max[0])
	bottom := float32(at.max[1])
	to.quads = append(to.quads, quad{[4][2]float32{{left, top}, {right, top}, {left, bottom}, {right, bottom}}, color, c})
}

// picture adds a quad that reaches from its centre by right and down.
func (s *shape) picture(centre, right, down mgl64.Vec2, c cell, tint Color) {
	first := len(s.points)
	s.points = append(s.points,
		wide{centre.Sub(right).Sub(down), mgl64.Vec2{float64(c.left), float64(c.top)}, tint},
		wide{centre.Add(right).Sub(down), mgl64.Vec2{float64(c.right), float64(c.top)}, tint},
		wide{centre.Sub(right).Add(down), mgl64.Vec2{float64(c.left), float64(c.bottom)}, tint},
		wide{centre.Add(right).Add(down), mgl64.Vec2{float64(c.right), float64(c.bottom)}, tint})
	s.quad(first, first+1, first+2, first+3)
}
