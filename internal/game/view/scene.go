package view

import (
	"crypto/sha256"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/guide"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// Layers, from the back. A hull's rooms take two, and a larger hull's lie behind
// a smaller one's, so that a ship shows in a hangar whichever frame it is in.
const (
	layerFarGround render.Layer = iota
	layerFlora
	layerRooms
)

const (
	layerDoors = layerRooms + 2*hullRanks + iota
	layerFlames
	layerPlates
	layerTrim
	layerGround
	layerFringe
	layerProps
	layerPawns
	layerOwnPawn // in front, where pawns overlap
	layerDust
	layers
)

const fadeIn = 0.5 // s

// kit is what outlasts a world.
type kit struct {
	art     *art.Set
	heavens *heavens
	own     map[[sha256.Size]byte]render.Region // designers' pictures, by their bytes, since an atlas frees nothing

	hullLooks       sync.Map  // of tiles to a func() *look that builds once
	surfaceBuilders sync.Pool // for the workers, whose garbage would otherwise hasten collections
}

// thing is an entity as it is drawn.
type thing struct {
	*sim.Entity
	in      *frames.Frame
	state   frames.State
	opacity float64 // as it fades in
}

// scene holds the retained pictures and the animation of one world.
type scene struct {
	*kit
	client  *play.Client
	scenery *render.Scenery
	now     float64 // s of animation
	updates uint64

	things []thing // all but the loose ones
	focus  *thing  // nil until it has arrived
	advice guide.Advice
	aim    int16
	tool   toolAim
	target rules.Target // of the player's tool

	baked     map[*frames.Frame]*framePicture
	fading    []*framePicture
	grounds   map[groundKey]*groundPicture
	detailer  detailer
	platforms map[platformLook]*render.Mesh
	pictures  map[string]render.Region // the scenario's own, by name
	added     int                      // how many of those have been tried
	gaits     map[sim.ID]*gait
	dust      dust
	slip      slipstream
}

// drawers and bakers have an entry for each kind of entity that has a picture.
var (
	drawers []func(*pane, *thing) (drawn bool)
	bakers  []func(*scene)
)

// drawAs says how to draw each entity of a kind.
func drawAs[D any](kind *sim.Kind[D], draw func(*pane, *thing, *D)) {
	drawers = append(drawers, func(p *pane, t *thing) bool {
		data := kind.Data(t.Entity)
		if data != nil {
			draw(p, t, data)
		}
		return data != nil
	})
}

// bakeAs says how a worker builds the meshes that stand in the frame of each entity of a kind.
func bakeAs[D any](kind *sim.Kind[D], build func(*kit, *D) *look) {
	bakers = append(bakers, func(s *scene) {
		play.Bake(s.client, kind, func(data *D) play.Picture { return &framePicture{hung: hung{scene: s, look: build(s.kit, data)}} })
	})
}

func newScene(k *kit, c *play.Client) *scene {
	s := &scene{
		kit: k, client: c, scenery: c.Scenery(), baked: map[*frames.Frame]*framePicture{}, grounds: map[groundKey]*groundPicture{},
		platforms: map[platformLook]*render.Mesh{}, pictures: map[string]render.Region{}, gaits: map[sim.ID]*gait{},
	}
	for _, bake := range bakers {
		bake(s)
	}
	return s
}

// thingOf returns an entity as it is drawn, and false if its frames have gone.
func (s *scene) thingOf(e *sim.Entity) (thing, bool) {
	in, state := e.Drawn()
	return thing{e, in, state, min(s.client.Age(e)/fadeIn, 1)}, in != nil && !in.Gone() && (e.Frame() == nil || !e.Frame().Gone())
}

// update moves animation on to this drawn frame.
func (s *scene) update() {
	seconds := s.client.Delta()
	s.now += seconds
	s.updates++
	s.fading = slices.DeleteFunc(s.fading, func(c *framePicture) bool { return c.brighten(seconds) })
	s.things, s.focus = s.things[:0], nil
	for _, e := range s.client.Notables() {
		if t, shown := s.thingOf(e); shown {
			s.things = append(s.things, t)
		}
	}
	for i := range s.things {
		t := &s.things[i]
		if t.Entity == s.client.Focus() {
			s.focus = t
		}
		if rules.PawnKind.Data(t.Entity) != nil {
			s.animatePawn(t, seconds)
		} else if ship := rules.ShipKind.Data(t.Entity); ship != nil && s.baked[t.Frame()] != nil {
			s.baked[t.Frame()].follow(ship, rules.HullOf(t.Entity))
			s.baked[t.Frame()].burn(t, ship, seconds)
		}
	}
	maps.DeleteFunc(s.gaits, func(_ sim.ID, g *gait) bool { return g.updated != s.updates })
	for jump := range rules.Jumped.Shown(s.client.World()) {
		if pawn := s.client.World().Entity(jump.Entity); jump.New && pawn != nil {
			if t, shown := s.thingOf(pawn); shown {
				s.dust.kick(&t, s.now)
			}
		}
	}
	s.updateTools()
	s.addPictures()
	s.detailer.update(s.focus)
	s.slip.advance(s.focus, seconds)
}

func poseAt(point mgl64.Vec2, angle float64) frames.Pose {
	return frames.Pose{Position: frames.Local(point), Angle: angle}
}

// beside returns the pose at an offset and an angle in another's own axes.
func beside(pose frames.Pose, offset mgl64.Vec2, angle float64) frames.Pose {
	pose = pose.Moved(fmath.Rotate(offset, pose.Angle))
	pose.Angle += angle
	return pose
}

// eased moves a value towards a target, in the same time at any frame rate.
func eased(value, target, rate, seconds float64) float64 {
	return target + (value-target)*math.Exp(-rate*seconds)
}

// shaded returns an opaque colour made brighter or darker.
func shaded(c render.Color, brightness float64) render.Color {
	k := float32(brightness)
	return render.Color{R: min(c.R*k, 1), G: min(c.G*k, 1), B: min(c.B*k, 1), A: c.A}
}
