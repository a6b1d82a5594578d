// Package display has a game draw one client's world: its camera, its pictures and what it puts over them.
// Package play is its face for games.
package display

import (
	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Display shows one world after another. It belongs to the loop's goroutine.
type Display struct {
	Game   *Game
	Kit    *ui.Kit
	Atlas  *render.Atlas
	Toasts ui.Toasts
	Zoom   Zoom

	// These are new with each world.
	World   *world.World
	Scenery *render.Scenery
	Camera  Camera
	Canvas  *Canvas // that fills the screen
	Bakers  map[*world.Declaration]client.Baker
	Sounds  Sounds

	// These are for the loop to set in each drawn frame.
	Elapsed, Delta float64 // real seconds, and those of animation
	Awaited        int
	CatchingUp     bool // this update is for time that a replay has skipped, and nothing will be drawn of it

	hud HUD
}

// New has a game load its art.
func New(game *Game, kit *ui.Kit) (*Display, error) {
	d := &Display{Game: game, Kit: kit, Atlas: render.NewAtlas()}
	d.Zoom.Set(game.Zoom)
	if game.Load == nil {
		return d, nil
	}
	return d, game.Load(d.Atlas)
}

// Show starts on a world to which nothing has come yet.
func (d *Display) Show(w *world.World) error {
	d.World, d.Scenery = w, &render.Scenery{}
	d.Camera = Camera{Zoom: d.Zoom.Value(), Centred: d.Camera.Centred}
	d.Canvas = d.NewCanvas(anchor.New(w.Frames, anchor.Settings{}))
	d.Canvas.avoid = d.Kit
	d.Bakers = map[*world.Declaration]client.Baker{}
	d.Sounds = Sounds{}
	if d.Game.Start == nil {
		return nil
	}
	return d.Game.Start(d)
}

// Focus returns the entity that the camera follows, or nil.
func (d *Display) Focus() *world.Entity {
	if focus := d.World.Scene.Focus; focus != nil && !focus.Replica.In.Gone() {
		return focus
	}
	return nil
}

// Update moves animation and the camera on, once the world stands as it is to be drawn.
func (d *Display) Update() {
	client.RepaintBlobs(d.World, d.Bakers)
	d.Scenery.Advance(d.Elapsed) // or what a paused replay has just built would stay invisible
	if d.Game.Update != nil {
		d.Game.Update(d)
	}
	if d.CatchingUp {
		d.DropSounds()
	}
	d.Zoom.ease(d.Elapsed)
	camera := d.Camera
	camera.Zoom = d.Zoom.Value()
	if focus := d.Focus(); focus != nil {
		camera.Anchor = anchor.Anchor{Frame: focus.Replica.In, Pose: focus.Replica.State.Pose}
		camera.Anchor.Pose.Angle = 0
		for f := camera.Anchor.Frame; f.Parent() != nil; f = f.Parent() {
			camera.Anchor.Pose.Angle -= f.Shown().Angle
		}
	}
	if d.Game.Camera != nil {
		d.Game.Camera(d, &camera)
	}
	camera.Zoom = fmath.Clamp(camera.Zoom*d.Kit.WorldScale(), MinZoom, MaxZoom)
	d.Camera = camera
	d.Canvas.View.Rig().SetContent(camera.Anchor)
}

// Aim is play.Client.Aim.
func (d *Display) Aim(in *frames.Frame, reach float64) frames.Local {
	view := d.Canvas.View
	from := view.Camera().Viewport.Centre()
	if focus := d.Focus(); focus != nil {
		from = view.ToScreen(focus.Replica.In, focus.Replica.State.Pose)
	}
	return view.ToLocal(in, d.Kit.Input.Aim(from, reach*view.Camera().Zoom)).Point()
}
