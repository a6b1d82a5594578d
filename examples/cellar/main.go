// Cellar shows a game's own screens: a level from a Tiled map, a hero from an Aseprite sheet, and a bag with every widget.
package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/tiled"
)

const (
	floorLayer render.Layer = iota
	itemLayer
	walkerLayer
	darkLayer
)

// side is what one player has loaded and chosen.
type side struct {
	floor render.Mesh
	rooms []tiled.Object
	hero  map[string]play.Animation
	icons []render.Region

	facesLeft map[sim.ID]bool
	aim       mgl64.Vec2 // m from the walker

	bagOpen    bool
	item, room int
	seeking    bool // the way to the room is marked
	lamp       float64
	note       play.Field
}

func main() { play.Main((&side{}).game()) }

func (s *side) game() play.Game[Controls] {
	return play.Game[Controls]{
		Rules: game, Title: "Cellar", Root: "Cellar", Zoom: 64, Background: render.RGB(0x0d0a12),
		Actions: append(play.Directions("Walk"),
			play.Action{Name: "place", Help: "Put an item down", RightClick: true, Pad: play.PadA},
			play.Action{Name: "bag", Help: "Open the bag", Keys: []ebiten.Key{ebiten.KeyI}, Pad: play.PadY}),
		Load: s.load, Start: s.start, Controls: s.read, Update: s.update, Draw: s.draw, HUD: s.drawHUD,
	}
}

func (s *side) load(atlas *render.Atlas) (err error) {
	s.lamp = 8
	s.note = play.Field{Hint: "Chalk a note on the floor", Limit: noteLength}
	art := play.NewArt(atlas, files)
	s.hero, err = art.Aseprite("art/hero.json", "idle", "walk")
	if err != nil {
		return err
	}
	s.icons, err = art.Grid("art/items.png", 16, 16)
	if err != nil {
		return err
	}
	level, err := loadLevel()
	if err != nil {
		return err
	}
	s.rooms = level.Objects("room")
	for _, layer := range level.Layers {
		if !layer.Visible {
			continue
		}
		for _, cell := range layer.Cells {
			picture, err := art.Picture(cell.Tile.Image, cell.Tile.Box)
			if err != nil {
				return err
			}
			pose := frames.Pose{Position: frames.Local(cell.Centre), Angle: cell.Angle}
			s.floor.AddSprite(render.Sprite{Pose: pose, Size: cell.Size, Region: picture, Color: render.White().Fade(layer.Opacity)})
		}
	}
	return nil
}

func (s *side) start(c *play.Client) error {
	s.facesLeft = map[sim.ID]bool{}
	c.Scenery().Add(render.Still{Frame: c.World().Root(), Mesh: &s.floor, Layer: floorLayer})
	return nil
}

func (s *side) read(c *play.Client) Controls {
	in := Controls{Move: mgl64.Vec2{c.Axis("left", "right"), c.Axis("down", "up")}}
	if me := c.Focus(); me != nil {
		frame, state := me.Drawn()
		s.aim = fmath.Limit(frames.Pose{Position: c.Aim(frame, placeReach)}.From(state.Pose), placeReach)
	}
	if c.Pressed("place") { // an aim that is sent only now costs no traffic meanwhile
		in.Place = true
		in.Item, in.Aim = uint8(s.item), s.aim
	}
	return in
}

func (s *side) update(c *play.Client) {
	if c.Pressed("bag") {
		s.bagOpen = !s.bagOpen
	}
	for walker := range walkers.All(c.World()) {
		if _, state := walker.Drawn(); math.Abs(state.Velocity[0]) > 0.1 {
			s.facesLeft[walker.ID()] = state.Velocity[0] < 0
		}
	}
}

func (s *side) draw(c *play.Client, canvas *play.Canvas) {
	w := c.World()
	view := canvas.View()
	square := mgl64.Vec2{1, 1}
	for item := range items.All(w) {
		pen, pose := canvas.Pen(item, itemLayer)
		pen.Sprite(render.Sprite{Pose: pose, Size: square, Region: s.icons[*items.Data(item)], Color: render.White()})
	}
	for note := range notes.All(w) {
		in, state := note.Drawn()
		canvas.Label(view.ToScreen(in, state.Pose), 0, *notes.Data(note), render.White())
	}
	for walker := range walkers.All(w) {
		in, state := walker.Drawn()
		animation, size := s.hero["idle"], square
		if state.Velocity.Len() > 0.1 {
			animation = s.hero["walk"]
		}
		if s.facesLeft[walker.ID()] {
			size[0] = -size[0]
		}
		view.In(in, walkerLayer).Sprite(render.Sprite{Pose: state.Pose, Size: size, Region: animation.At(c.Seconds()), Color: render.White()})
	}
	if me := c.Focus(); me != nil {
		pen, pose := canvas.Pen(me, darkLayer)
		dark := render.RGB(0x0d0a12).Fade(0.85)
		pen.Ring(pose, render.Ring{Stops: []render.Stop{{Radius: s.lamp / 2}, {Radius: s.lamp, Color: dark}, {Radius: 100, Color: dark}}})
		if bag, _ := bags.Drawn(me); bag[s.item] > 0 {
			pen.Circle(pose.Moved(s.aim), 0.3, 2, render.White().Fade(0.5))
		}
	}
}
