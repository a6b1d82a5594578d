package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// guardBand is how far outside the viewport, in device pixels, triangles reach before they are cut.
const guardBand = 1024

// Layer orders what a view draws: higher layers cover lower ones, and within
// a layer later calls cover earlier ones.
type Layer uint8

// Stats counts the work of one drawn frame.
type Stats struct {
	Triangles, DrawCalls int // of the last Submit
	Chunks               int // of scenery, looked into since Begin
	Stills, Sprites      int // that were in view since Begin
	Bakes                int // stills baked about a render origin, since the view was made
}

// View draws a world into one viewport.
type View struct {
	// Heat, if set, tints each thing by how far from its true place it is drawn,
	// in logical pixels.
	Heat func(errorPx float64) Color

	rig       *anchor.Rig
	sheet     *sheet
	camera    Camera
	centre    mgl64.Vec2 // device pixels
	perMetre  float64    // device pixels
	layers    []batch
	shape     shape
	submitter *submitter
	stats     Stats

	begun   uint64 // drawn frames
	bakes   map[*chunk]*bakedChunk
	chunks  []*chunk
	section []ringPoint
	slots   []int
	inSight []*frameScenery
	turns   *turnTable
}

// NewView returns a view that draws about a rig's anchor, with pictures from an atlas.
func NewView(atlas *Atlas, rig *anchor.Rig) *View {
	v := &View{
		rig: rig, sheet: atlas.sheet, submitter: newSubmitter(atlas),
		bakes: map[*chunk]*bakedChunk{}, turns: newTurnTable(),
	}
	v.setCamera(Camera{Zoom: 64})
	return v
}

// Rig returns the rig that the view draws about.
func (v *View) Rig() *anchor.Rig { return v.rig }

// Camera returns the camera given to Begin, with its scale filled in.
func (v *View) Camera() Camera { return v.camera }

// Begin forgets what was drawn, and has the rig look at the world as it is shown
// now or, if the rig poses the world, as it was last posed.
func (v *View) Begin(camera Camera) {
	v.setCamera(camera)
	v.rig.Look(camera.Zoom)
	for i := range v.layers {
		v.layers[i].reset()
	}
	v.stats = Stats{Bakes: v.stats.Bakes}
	v.begun++
	v.forgetOldBakes()
}

func (v *View) setCamera(camera Camera) {
	v.camera = camera.checked()
	viewport := v.camera.Viewport.scaled(v.camera.Scale)
	v.centre, v.perMetre = mgl64.Vec2(viewport.Centre()), v.camera.Zoom*v.camera.Scale
	v.shape.visible, v.shape.guard = boxOf(viewport.Inset(-1)), boxOf(viewport.Inset(-guardBand))
}

// Submit paints what was drawn since Begin on dst, within the viewport.
// With a nil dst it fills the vertices and needs no window.
func (v *View) Submit(dst *ebiten.Image) {
	v.submitter.submit(dst, v.camera.Viewport.scaled(v.camera.Scale).pixels(), v.layers)
}

// Stats returns the view's counters.
func (v *View) Stats() Stats {
	stats := v.stats
	stats.Triangles, stats.DrawCalls = v.submitter.triangles, v.submitter.drawCalls
	return stats
}

// AppendTriangles appends the vertices that Submit hands to Ebitengine for one
// layer, three for each triangle. A sprite is two triangles.
func (v *View) AppendTriangles(dst []ebiten.Vertex, layer Layer) []ebiten.Vertex {
	return v.layer(layer).appendTriangles(dst)
}

func (v *View) layer(layer Layer) *batch {
	for len(v.layers) <= int(layer) {
		v.layers = append(v.layers, batch{})
	}
	return &v.layers[layer]
}

func (v *View) device(at frames.Placed) mgl64.Vec2 {
	return mgl64.Vec2{v.centre[0] + at[0]*v.perMetre, v.centre[1] - at[1]*v.perMetre}
}

func (v *View) logical(device mgl64.Vec2) Point {
	return Point{device[0] / v.camera.Scale, device[1] / v.camera.Scale}
}

// ToScreen returns where a pose in a frame belongs on the screen, whatever the mode.
func (v *View) ToScreen(f *frames.Frame, pose frames.Pose) Point {
	return v.logical(v.device(v.rig.Placement(f).Exact(pose)))
}

// ToLocal returns the pose in a frame that belongs at a point of the screen, upright there.
func (v *View) ToLocal(f *frames.Frame, p Point) frames.Pose {
	centre := v.camera.Viewport.Centre()
	return v.rig.Placement(f).Unplace(frames.Placed{(p[0] - centre[0]) / v.camera.Zoom, (centre[1] - p[1]) / v.camera.Zoom})
}

// Visible returns the corners of a box, upright in a frame, that holds all that is in view.
func (v *View) Visible(f *frames.Frame) (low, high frames.Local) {
	b := v.visible(v.rig.Placement(f))
	return frames.Local(b.min), frames.Local(b.max)
}

// halfSize returns how far the viewport reaches from the anchor, in metres, with a pixel to spare.
func (v *View) halfSize() mgl64.Vec2 {
	return mgl64.Vec2{(v.camera.Viewport.W/2 + 1) / v.camera.Zoom, (v.camera.Viewport.H/2 + 1) / v.camera.Zoom}
}

func (v *View) visible(p *anchor.Placement) box {
	sin, cos := p.Turn()
	sin, cos = math.Abs(sin), math.Abs(cos)
	w, h := v.halfSize().Elem()
	eye := mgl64.Vec2(p.Eye().Point())
	rounding := 0x1p-51 * max(math.Abs(eye[0]), math.Abs(eye[1]))
	half := mgl64.Vec2{cos*w + sin*h + rounding, sin*w + cos*h + rounding}
	return box{eye.Sub(half), eye.Add(half)}
}

// Sees reports whether any of a circle about a pose may be in view.
func (v *View) Sees(f *frames.Frame, centre frames.Pose, radius float64) bool {
	return v.sees(v.device(v.rig.Placement(f).Exact(centre)), radius*v.perMetre)
}

func (v *View) sees(centre mgl64.Vec2, reach float64) bool {
	b := &v.shape.visible
	return centre[0]+reach >= b.min[0] && centre[0]-reach <= b.max[0] && centre[1]+reach >= b.min[1] && centre[1]-reach <= b.max[1]
}

// Probe returns where the view puts a vertex at a pose, by the same arithmetic as
// its scenery if still is set, and as its pens if not. It draws nothing.
func (v *View) Probe(f *frames.Frame, pose frames.Pose, still bool) Point {
	return v.logical(v.probe(v.rig.Placement(f), pose, still))
}

func (v *View) probe(p *anchor.Placement, pose frames.Pose, still bool) mgl64.Vec2 {
	var x, y float32
	if still && v.bakesIn(p) {
		shifted, carry := p.Shift(pose), v.carrier(p)
		x, y = carry.apply(float32(shifted[0]), float32(shifted[1]))
	} else {
		at := v.device(p.Place(pose))
		x, y = float32(at[0]), float32(at[1])
	}
	return mgl64.Vec2{float64(x), float64(y)}
}

// heated returns a colour with the heat map's tint, if there is one.
func (v *View) heated(color Color, p *anchor.Placement, pose frames.Pose, still bool) Color {
	if v.Heat == nil {
		return color
	}
	drawn, exact := v.device(p.Place(pose)), v.device(p.Exact(pose))
	if v.sees(exact, guardBand) { // farther out, the shape is clipped before anything is narrowed
		drawn = v.probe(p, pose, still)
	}
	return color.Times(v.Heat(fmath.Len(drawn.Sub(exact)) / v.camera.Scale))
}
