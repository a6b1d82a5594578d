package view

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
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
	layerDust
	// LayerTop is above all that a pane draws, and free for gizmos.
	LayerTop
)

const fadeIn = 0.5 // s

// Scene holds the art, the retained pictures and the animation of one client.
type Scene struct {
	atlas   *render.Atlas
	art     *art.Set
	heavens *heavens
	scenery render.Scenery
	stage   *stage.Stage
	now     float64 // s of animation
	updates uint64

	hullLooks sync.Map // of tiles to a func() *hullLook that builds once
	hulls     map[*frames.Frame]*hullCostume
	fading    []*hullCostume
	grounds   map[groundKey]*groundCostume
	early     []*groundCostume // worn before the first Update showed the stage

	gaits    map[game.ID]*gait
	dust     dust
	slip     slipstream
	stopDust func()

	gardeners sync.Pool // for the workers, whose garbage would otherwise hasten collections
}

// New paints the art into an atlas.
func New(atlas *render.Atlas) (*Scene, error) {
	set, err := art.Paint(atlas)
	if err != nil {
		return nil, fmt.Errorf("painting the art: %w", err)
	}
	return &Scene{
		atlas: atlas, art: set, heavens: newHeavens(), stopDust: func() {},
		hulls: map[*frames.Frame]*hullCostume{}, grounds: map[groundKey]*groundCostume{}, gaits: map[game.ID]*gait{},
	}, nil
}

// Update moves animation on by the seconds since the last drawn frame.
func (s *Scene) Update(st *stage.Stage, seconds float64) {
	if st != s.stage {
		s.adopt(st)
	}
	s.now += seconds
	s.updates++
	s.scenery.Advance(seconds)
	s.fading = slices.DeleteFunc(s.fading, func(c *hullCostume) bool { return c.brighten(seconds) })
	if st == nil {
		return
	}
	for _, t := range st.Notables() {
		switch {
		case t.Where.Gone():
		case t.Kind == game.KindPawn:
			s.animatePawn(t, seconds)
		case s.hulls[t.Frame] != nil:
			s.hulls[t.Frame].burn(t, seconds)
		}
	}
	maps.DeleteFunc(s.gaits, func(_ game.ID, g *gait) bool { return g.updated != s.updates })
	s.slip.advance(st, seconds)
}

// adopt starts on another client's stage, as after a reconnection or a seek.
func (s *Scene) adopt(st *stage.Stage) {
	s.stopDust()
	s.stage, s.dust, s.stopDust = st, dust{}, func() {}
	if st == nil {
		return
	}
	s.stopDust = st.World.Jumped.Subscribe(func(e *game.Entity) {
		if t := st.Thing(e.ID); t != nil {
			s.dust.kick(t, s.now)
		}
	})
	for frame, c := range s.hulls {
		if frame.World() != st.World.Frames {
			c.Remove()
		}
	}
	for key, c := range s.grounds {
		if key.frame.World() != st.World.Frames {
			c.Remove()
		}
	}
	for _, c := range s.early {
		if s.grounds[c.key] == c {
			c.hang()
		}
	}
	s.early = nil
}

// presence is a thing's opacity as it fades in.
func (s *Scene) presence(t *stage.Thing) float64 {
	return min((s.stage.Now-t.Arrived).Seconds()/fadeIn, 1)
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
