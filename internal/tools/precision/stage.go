package precision

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

const markerSize = 8 // px

// stage is a scenario's frames and markers, in a world that follows their scripts.
type stage struct {
	world   *frames.World
	scripts map[*frames.Frame]script
	markers []actor
	eye     actor
	camera  render.Camera
	scenery render.Scenery

	drawn  int
	inRoot map[*frames.Frame]Exact // at this drawn frame, as far as asked for
}

type actor struct {
	script
	name  string
	frame *frames.Frame
}

func (a actor) still() bool { return a.Velocity == mgl64.Vec2{} }

// label is the colour by which a marker's vertices are told from the others.
func label(marker int) render.Color { return render.Color{R: float32(marker), A: 1} }

func newStage(s *testCase) (*stage, error) {
	st := &stage{
		world:   frames.NewWorld(frames.Options{Renders: true}),
		scripts: map[*frames.Frame]script{},
		inRoot:  map[*frames.Frame]Exact{},
		camera:  render.Camera{Zoom: s.Camera.Zoom, Viewport: render.Rect{W: 1280, H: 720}},
	}
	defs, built := map[string]place{}, map[string]*frames.Frame{"": st.world.Root()}
	for _, f := range s.Frames {
		defs[f.Name] = f
	}
	frame, err := st.build(s.Camera.Frame, defs, built)
	if err != nil {
		return nil, err
	}
	st.eye = actor{script: script{Motion: s.Camera.Motion}, frame: frame}
	var square render.Mesh
	square.AddSprite(render.Sprite{Size: mgl64.Vec2{1, 1}, Color: render.White()})
	for i, m := range s.Markers {
		frame, err = st.build(m.Frame, defs, built)
		if err != nil {
			return nil, err
		}
		marker := actor{script{Motion: m.Motion}, m.Name, frame}
		st.markers = append(st.markers, marker)
		if marker.still() {
			still := render.Still{Frame: frame, Pose: marker.pose(0), Mesh: &square, Scale: markerSize / st.camera.Zoom}
			st.scenery.SetTint(st.scenery.Add(still), label(i))
		}
	}
	return st, nil
}

func (st *stage) build(name string, defs map[string]place, built map[string]*frames.Frame) (*frames.Frame, error) {
	if f := built[name]; f != nil {
		return f, nil
	}
	def := defs[name]
	parent, err := st.build(def.Parent, defs, built)
	if err != nil {
		return nil, err
	}
	f, err := parent.NewFrame(frames.FrameDef{Name: name, Bounds: frames.Bounds{Radius: def.Radius + def.Reach}})
	if err != nil {
		return nil, err
	}
	built[name], st.scripts[f] = f, script{def.Motion, def.Orbit}
	return f, nil
}

// seek shows the frames as they stand in one drawn frame.
func (st *stage) seek(drawn int) {
	st.drawn = drawn
	clear(st.inRoot)
	for f, script := range st.scripts {
		f.Show(script.pose(drawn))
	}
}

// draw fills a view with the markers, as a game draws its scenery and its sprites.
func (st *stage) draw(view *render.View) {
	view.Rig().SetContent(anchor.Anchor{Frame: st.eye.frame, Pose: st.eye.pose(st.drawn)})
	view.Rig().Pose(st.camera.Zoom)
	view.Begin(st.camera)
	view.Scenery(&st.scenery)
	side := markerSize / st.camera.Zoom
	for i, m := range st.markers {
		if !m.still() {
			view.In(m.frame, 0).Sprite(render.Sprite{Pose: m.pose(st.drawn), Size: mgl64.Vec2{side, side}, Color: label(i)})
		}
	}
}

func (st *stage) exactFrame(f *frames.Frame) Exact {
	e, ok := st.inRoot[f]
	if !ok {
		e = st.scripts[f].exact(st.drawn)
		if f.Parent() != nil {
			e = st.exactFrame(f.Parent()).Compose(e)
		}
		st.inRoot[f] = e
	}
	return e
}

// appendTruth appends where each marker belongs on the screen.
func (st *stage) appendTruth(dst []render.Point) []render.Point {
	eye := st.exactFrame(st.eye.frame).Compose(st.eye.exact(st.drawn))
	for _, m := range st.markers {
		m.Angle, m.Spin = 0, 0 // they do not move its centre, and sines are dear
		dst = append(dst, st.exactFrame(m.frame).Compose(m.exact(st.drawn)).OnScreen(eye, st.camera))
	}
	return dst
}
