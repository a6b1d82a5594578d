package anchor_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
)

func originAfter(rig *anchor.Rig, f *frames.Frame, pose frames.Pose, zoom float64) frames.Pose {
	rig.SetContent(anchor.Anchor{Frame: f, Pose: pose})
	rig.Pose(zoom)
	origin, _ := rig.Placement(f).Origin()
	return origin
}

func TestOriginSnapsToTheNearestGridPoint(t *testing.T) {
	for _, c := range []struct{ anchor, want float64 }{{255, 0}, {-256, 0}, {-300, -256}, {-330, -384}, {330, 384}} {
		rig, root := newRig(anchor.Settings{})
		got := originAfter(rig, root, at(c.anchor, 0), 64)
		if _, has := rig.Placement(root).Origin(); got != at(c.want, 0) || has != (c.want != 0) {
			t.Errorf("an anchor at %v gives %v (%v), want %v", c.anchor, got, has, c.want)
		}
	}
}

func TestOriginMovesOnlyAtTheThreshold(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	for _, c := range []struct{ anchor, want float64 }{{1000, 1024}, {1279, 1024}, {769, 1024}, {767, 768}, {200, 0}} {
		if got := originAfter(rig, root, at(0, c.anchor), 64); got != at(0, c.want) {
			t.Errorf("an anchor at %v gives %v, want %v", c.anchor, got, c.want)
		}
	}
}

func TestAWobbleAboutTheThresholdSnapsOnce(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	for i := range 600 {
		originAfter(rig, root, at(256+math.Sin(float64(i)/3), 0), 64)
	}
	if rig.Snaps() != 1 {
		t.Errorf("%d snaps, want 1", rig.Snaps())
	}
}

func TestThresholdFollowsZoom(t *testing.T) {
	rig, _ := newRig(anchor.Settings{})
	if s := rig.Scaled(); s.Threshold != 256 || s.Step != 128 {
		t.Errorf("at 64 px/m the settings are %+v", s)
	}
	for zoom := 1e-12; zoom < 1e9; zoom *= 1.07 {
		rig.Look(zoom)
		if s := rig.Scaled(); s.Threshold*zoom < 8192 || s.Threshold*zoom > 16384 || s.Step != s.Threshold/2 {
			t.Fatalf("at %v px/m the settings are %+v", zoom, s)
		}
	}
}

func TestAnInfiniteThresholdTurnsOriginsOff(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	originAfter(rig, root, at(1e9, 0), 64)
	rig.Settings.Threshold = math.Inf(1)
	if got := originAfter(rig, root, at(1e9, 0), 64); got != (frames.Pose{}) {
		t.Errorf("the origin is %v", got)
	}
}

func TestTheAnchorIsClampedToBounds(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	ship := child(t, root, frames.FrameDef{Bounds: frames.Bounds{HalfSize: mgl64.Vec2{20, 5}}})
	planet := child(t, root, frames.FrameDef{Bounds: frames.Bounds{Radius: 1000}})
	originAfter(rig, root, at(5000, 0), 64)
	if origin, has := rig.Placement(ship).Origin(); has {
		t.Errorf("a ship seen from afar has the origin %v", origin)
	}
	if origin, _ := rig.Placement(planet).Origin(); origin != at(1024, 0) {
		t.Errorf("the planet's origin is %v, want (1024, 0)", origin)
	}
}

func TestOriginStaysNearWhereFloat64IsCoarserThanTheGrid(t *testing.T) {
	rig, root := newRig(anchor.Settings{})
	eye := at(1e16, -1e16).Moved(mgl64.Vec2{0.7, 0.3})
	if px := originAfter(rig, root, eye, 1e6).From(eye).Len() * 1e6; px > 8192 {
		t.Errorf("the origin is %v px from the anchor", px)
	}
}
