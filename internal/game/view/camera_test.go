package view

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

// board walks a pawn from a hangar into a ship that is docked at a right angle, and
// calls each after every drawn frame aboard.
func board(t *testing.T, fps int, each func(seconds float64, c *Camera, pawn *stage.Thing, hangar *frames.Frame)) {
	st := emptyStage()
	hangar := addThing(t, st, game.Def{ID: 1, Detail: &game.Detail{Gravity: mgl64.Vec2{0, -9}}}, st.World.Frames.Root(), frames.Pose{}).Frame
	hangar.Show(frames.Pose{Position: frames.Local{5e15, 7e15}, Angle: 2})
	ship := addThing(t, st, shipDef(2, "#####\nD...#\n#####"), hangar, poseAt(mgl64.Vec2{10, 3}, math.Pi/2)).Frame
	pawn := addThing(t, st, game.Def{ID: 3, Kind: game.KindPawn}, hangar, poseAt(mgl64.Vec2{10, 1}, 0))
	st.Focus = pawn

	var c Camera
	c.Update(st, 1/float64(fps))
	before := c.Anchor()
	st.Place(pawn, ship, frames.State{Pose: frames.ConvertShown(pawn.State.Pose, hangar, ship)})
	c.Update(st, 0)
	after := frames.ConvertShown(c.Anchor().Pose, c.Anchor().Frame, hangar)
	if c.Anchor().Frame != ship || fmath.Len(after.From(before.Pose)) > 1e-12 || math.Abs(after.Angle-before.Pose.Angle) > 1e-12 {
		t.Fatalf("the crossing moved the camera from %v to %v", before.Pose, after)
	}
	for i := 1; i <= 2*fps; i++ {
		seconds := float64(i) / float64(fps)
		pawn.State.Angle = min(-math.Pi/2+5*seconds, 0)
		c.Update(st, 1/float64(fps))
		each(seconds, &c, pawn, hangar)
	}
}

func TestCameraEasesInTheSameTimeAtAnyFrameRate(t *testing.T) {
	for _, fps := range []int{30, 144} {
		board(t, fps, func(seconds float64, c *Camera, _ *stage.Thing, _ *frames.Frame) {
			want := -math.Pi / 2 * (1 + turnRate*seconds) * math.Exp(-turnRate*seconds)
			if got := c.Anchor().Pose.Angle; math.Abs(got-want) > 1e-9 {
				t.Fatalf("at %d fps and %.3f s the camera is at %v rad, want %v", fps, seconds, got, want)
			}
		})
	}
}

func TestControlsMatchTheScreenWhileTheCameraTurns(t *testing.T) {
	steepest := 0.0
	board(t, 144, func(seconds float64, c *Camera, pawn *stage.Thing, hangar *frames.Frame) {
		rig := anchor.New(hangar.World(), anchor.Settings{})
		rig.SetContent(c.Anchor())
		view := render.NewView(render.NewAtlas(), rig)
		view.Begin(wholeWindow(1))
		pushed := beside(pawn.State.Pose, c.ToPawn(mgl64.Vec2{1, 0}), 0)
		if way := fmath.Sub(view.ToScreen(pawn.Where, pushed), view.ToScreen(pawn.Where, pawn.State.Pose)); math.Hypot(way[0]-1, way[1]) > 1e-9 {
			t.Fatalf("at %.3f s, holding right goes %v on the screen", seconds, way)
		}
		steepest = max(steepest, math.Abs(c.Tilt()))
	})
	if steepest < 0.3 {
		t.Errorf("the pawn leaned by only %v rad, which proves little", steepest)
	}
}

func TestZoomReachesItsLimitsWithoutOvershoot(t *testing.T) {
	var c Camera
	for _, limit := range []float64{MaxZoom, MinZoom} {
		c.ZoomBy(math.Pow(limit, 4))
		gap := math.Inf(1)
		for range 180 {
			c.Update(nil, 1.0/60)
			next := math.Abs(math.Log(c.Zoom() / limit))
			if next > gap+1e-12 {
				t.Fatalf("the zoom turned back at %v", c.Zoom())
			}
			gap = next
		}
		if gap > 1e-9 {
			t.Errorf("the zoom stopped at %v, short of %v", c.Zoom(), limit)
		}
	}
}

func TestPilotSeesTheWholeShip(t *testing.T) {
	p := startPlay(t, "skim")
	p.run(1, client.Controls{Use: true})
	p.run(180, client.Controls{})
	pawn := p.Client.Stage.Pawn
	if !pawn.Extra.Pawn().Seated {
		t.Fatal("the pawn did not sit down")
	}
	p.pane.View.Rig().SetContent(p.camera.Anchor())
	camera, hull := wholeWindow(p.camera.Zoom()), p.Client.World.Owner(pawn.Where).Hull
	p.pane.Draw(camera)
	for _, corner := range boxCorners(hull.Corner, hull.Corner.Mul(-1)) {
		if at := p.pane.View.ToScreen(pawn.Where, poseAt(corner, 0)); !camera.Viewport.Inset(150).Contains(at) {
			t.Errorf("the corner %v is at %v", corner, at)
		}
	}
}
