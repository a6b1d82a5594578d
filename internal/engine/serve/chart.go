package serve

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// maxOutlines bounds the time that a map takes from the tick's goroutine.
const maxOutlines = 3000

// chart is the console's map: the colliders around one player, in metres from them, with y up.
type chart struct {
	Follow   int       `json:"follow"`
	Outlines []outline `json:"outlines"`
	Marks    []mark    `json:"marks"`
	Cut      bool      `json:"cut"` // there was more to show
}

type outline struct {
	Sort   string       `json:"sort"` // ground, carrier, loose or fixed
	Points []mgl64.Vec2 `json:"points"`
	Radius float64      `json:"radius,omitempty"`
	Open   bool         `json:"open,omitempty"`
}

// mark is a player at any distance, or with no number a named frame in view.
type mark struct {
	Player int        `json:"player,omitempty"`
	Name   string     `json:"name"`
	At     mgl64.Vec2 `json:"at"`
}

type chartBuilder struct {
	chart
	world  *world.World
	in     *frames.Frame
	eye    frames.Pose
	radius float64
}

func chartOf(w *world.World, visitors []server.Visitor, follow int, radius float64) chart {
	visitors = slices.DeleteFunc(slices.Clone(visitors), func(v server.Visitor) bool { return v.Pawn == nil || v.Pawn.In() == nil })
	if len(visitors) == 0 {
		return chart{}
	}
	followed := visitors[max(slices.IndexFunc(visitors, func(v server.Visitor) bool { return v.Number == follow }), 0)]
	c := chartBuilder{chart: chart{Follow: followed.Number}, world: w, in: followed.Pawn.In(), eye: followed.Pawn.State().Pose, radius: fmath.Clamp(radius, 5, 1e9)}
	// The map turns with gravity, and not with the player.
	c.eye.Angle = 0
	if down := c.in.Gravity().At(mgl64.Vec2(c.eye.Point())); down != (mgl64.Vec2{}) {
		c.eye.Angle = math.Atan2(down[0], -down[1])
	}
	for _, v := range visitors {
		c.Marks = append(c.Marks, mark{v.Number, v.Name, c.place(v.Pawn.State().Pose, v.Pawn.In())})
	}
	for _, frame := range w.Frames.AppendFrames(nil) {
		c.addFrame(frame)
	}
	return c.chart
}

// place is to the centimetre, which keeps the JSON short.
func (c *chartBuilder) place(pose frames.Pose, in *frames.Frame) mgl64.Vec2 {
	at := c.eye.Relative(frames.Convert(frames.State{Pose: pose}, in, c.in).Pose).Point()
	return mgl64.Vec2{math.Round(at[0]*100) / 100, math.Round(at[1]*100) / 100}
}

func (c *chartBuilder) addFrame(frame *frames.Frame) {
	const maxMarks = 300
	if owner := c.world.Owner(frame); owner != nil && owner.Name != "" && len(c.Marks) < maxMarks {
		if at := c.place(frames.Pose{}, frame); fmath.Len(at) < c.radius {
			c.Marks = append(c.Marks, mark{Name: owner.Name, At: at})
		}
	}
	centre, half := frames.ConvertPoint(c.eye.Point(), c.in, frame), frames.Local{c.radius, c.radius}
	for _, body := range frame.AppendInBox(nil, fmath.Sub(centre, half), fmath.Add(centre, half), physics.All) {
		if len(c.Outlines) >= maxOutlines {
			c.Cut = true
			return
		}
		if body.Frame() == frame {
			c.addBody(body)
		}
	}
}

func (c *chartBuilder) addBody(body *frames.Body) {
	sort := "fixed"
	switch e := c.world.Of(body.Key()); {
	case e == nil:
		sort = "ground"
	case e.Frame != nil:
		sort = "carrier"
	case e.Movable():
		sort = "loose"
	}
	pose := body.State().Pose
	for _, shape := range body.AppendShapes(nil) {
		o, points := outline{Sort: sort, Radius: shape.Radius, Open: shape.Geometry == physics.Chain}, shape.Points
		if o.Open {
			points = points[1 : len(points)-1]
		}
		for _, point := range points {
			o.Points = append(o.Points, c.place(pose.Compose(frames.Pose{Position: frames.Local(point)}), body.Frame()))
		}
		if !shape.Sensor {
			c.Outlines = append(c.Outlines, o)
		}
	}
}
