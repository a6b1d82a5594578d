package anchor

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
)

// crude is what only the modes that shake need.
type crude struct {
	drift  frames.Placed // Origin: how far the whole frame is off, as a child of its parent
	step   link          // Float32 and Float64: the frame in its parent
	inRoot link          // the same modes, for the anchor's frame: the anchor in the root
}

// link is a pose as an engine without render origins holds it.
type link struct {
	at       frames.Local
	sin, cos float64
}

func linkOf(pose frames.Pose) link {
	sin, cos := fmath.Sincos(pose.Angle)
	return link{pose.Point(), sin, cos}
}

// summedInFloat32 adds a leaf to its chunk as a float32 scene graph would.
func summedInFloat32(pose frames.Pose) frames.Pose {
	at := pose.Point()
	for i, v := range at {
		chunk := math.Floor(v/ChunkSize) * ChunkSize
		at[i] = float64(float32(v-chunk) + float32(chunk))
	}
	return frames.Pose{Position: at, Angle: pose.Angle}
}

// driftOf returns the error that a child frame takes on from standing in this one.
func (p *Placement) driftOf(child frames.Pose) frames.Placed {
	if p.rig.scaled.Mode != Origin {
		return frames.Placed{}
	}
	return fmath.Add(p.drift, fmath.Turn(summedInFloat32(child).From(child), p.sin, p.cos))
}

func (p *Placement) findInRoot() {
	root := p
	for root.parent != nil {
		root = root.parent
	}
	p.inRoot = link{sin: root.sin, cos: root.cos}
	if p.rig.scaled.Mode == Float32 {
		x, y := toRoot[float32](p, p.eye.Point())
		p.inRoot.at = frames.Local{float64(x), float64(y)}
	} else {
		p.inRoot.at[0], p.inRoot.at[1] = toRoot[float64](p, p.eye.Point())
	}
}

type float interface{ float32 | float64 }

func toRoot[F float](p *Placement, point frames.Local) (x, y F) {
	x, y = F(point[0]), F(point[1])
	for ; p.parent != nil; p = p.parent {
		x, y = turn(x, y, p.step)
		x, y = x+F(p.step.at[0]), y+F(p.step.at[1])
	}
	return x, y
}

func throughRoot[F float](p *Placement, pose frames.Pose) frames.Placed {
	camera := p.rig.eye.inRoot
	x, y := toRoot[F](p, pose.Point())
	x, y = turn(x-F(camera.at[0]), y-F(camera.at[1]), camera)
	return frames.Placed{float64(x), float64(y)}
}

// turn rounds each product, so that a mode shakes alike on every processor.
func turn[F float](x, y F, by link) (F, F) {
	sin, cos := F(by.sin), F(by.cos)
	return F(cos*x) - F(sin*y), F(sin*x) + F(cos*y)
}
