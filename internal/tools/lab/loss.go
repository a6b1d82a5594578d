package lab

import (
	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/render"
)

// loss is one stage of a point's way to the screen, and the step to which it rounds the point.
type loss struct {
	stage string        // what is done
	in    *frames.Frame // where, or nil on the screen
	step  float64       // m
}

func (l loss) describe(g *display.Game) string {
	if l.in == nil {
		return l.stage
	}
	return l.stage + " in " + g.FrameName(l.in)
}

// worstLoss returns the stage at which a view's mode rounds a point most coarsely.
func worstLoss(v *render.View, p probe) loss {
	rig := v.Rig()
	mode, eye := rig.Scaled().Mode, rig.Anchor()
	worst := loss{"float32 on the screen", nil, step32(frames.Local(v.ToScreen(p.frame, p.pose))) / v.Camera().Zoom}
	consider := func(stage string, in *frames.Frame, step float64) {
		if step > worst.step {
			worst = loss{stage, in, step}
		}
	}
	shared := frames.Shared(p.frame, eye.Frame)
	// The anchor's own way out is rounded too, and moves the whole picture.
	for i, end := range [...]anchor.Anchor{{Frame: p.frame, Pose: p.pose}, eye} {
		within := true
		pose := end.Pose
		own := end.Pose
		for f := end.Frame; f != nil; f, pose, own = f.Parent(), f.Shown().Compose(pose), f.Shown() {
			switch mode {
			case anchor.Float32:
				consider("float32 sum", f, max(step32(pose.Point()), step32(own.Point())))
			case anchor.Float64:
				consider("float64 sum", f, max(step64(pose.Point()), step64(own.Point())))
			default:
				if mode == anchor.Origin && i == 0 && within {
					consider("float32 sum", f, step32(own.Point()))
				}
				within = within && f != shared
				if within && f.Shown().Angle != 0 {
					consider("float64 turn", f, step64(pose.Point()))
				}
			}
		}
	}
	if p.still && mode.UsesOrigins() {
		consider("float32 bake", p.frame, step32(frames.Local(rig.Placement(p.frame).Shift(p.pose))))
	}
	return worst
}
