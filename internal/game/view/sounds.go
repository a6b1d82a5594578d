package view

import (
	"maps"
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/sounds"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
)

// hullMuffle is how much a hull dulls what is on its other side.
const hullMuffle = 0.75

// hearing plays what the scene shows. Most sounds mark a change, so it keeps how things last were.
type hearing struct {
	last  map[sim.ID]*heard
	goals int // that were done
	steps int // so far, to vary them

	knock   rules.Knock // the last that was played
	knocked float64     // when
}

// heard is how a pawn or a ship was in the last drawn frame.
type heard struct {
	updated  uint64
	foot     int // which half of its stride it is in
	carrying bool
	docked   uint8
	doors    [scenario.MaxDoors]float64
}

func (h *hearing) update(s *scene) {
	c := s.client
	if h.last == nil {
		h.last, h.goals = map[sim.ID]*heard{}, -1
	}
	c.Muffle(hullMuffle)
	play.PlayEffect(c, rules.Jumped, func(struct{}) sound.Sound { return sounds.Jump })
	play.PlayEffect(c, rules.Knocked, func(knock rules.Knock) sound.Sound {
		if h.rattles(knock, s.now) {
			return sound.Sound{}
		}
		return knockSound(knock)
	})
	play.PlayEffect(c, rules.Worked, workSound)
	for i := range s.things {
		t := &s.things[i]
		if g := s.gaits[t.ID()]; g != nil {
			h.hearPawn(s, t, g)
			hearTool(c, t)
		} else if rules.ShipKind.Data(t.Entity) != nil && s.baked[t.Frame()] != nil {
			h.hearShip(s, t, s.baked[t.Frame()])
		}
	}
	maps.DeleteFunc(h.last, func(_ sim.ID, last *heard) bool { return last.updated != s.updates })
	h.hearGoals(c)
}

// recall returns how a thing last was, and false if it has only now been seen.
func (h *hearing) recall(s *scene, t *thing) (last *heard, known bool) {
	last, known = h.last[t.ID()]
	if !known {
		last = &heard{}
		h.last[t.ID()] = last
	}
	last.updated = s.updates
	return last, known
}

func (h *hearing) hearPawn(s *scene, t *thing, g *gait) {
	c := s.client
	last, known := h.recall(s, t)
	// A boot lands when its leg is furthest forward, a quarter of the way through the stride.
	foot := int(g.phase/math.Pi+0.5) % 2
	if known && foot != last.foot && g.walking > 0.5 {
		step := sounds.StepOnSoil
		if rules.PlanetKind.Data(t.World().Owner(t.in)) == nil {
			step = sounds.StepOnDeck
		}
		h.steps++
		c.PlayOn(t.Entity, step.Pitch(1+0.09*math.Sin(2.4*float64(h.steps))))
	}
	carrying := g.carrying > 0.2
	if known && carrying && !last.carrying {
		c.PlayOn(t.Entity, sounds.Grab)
	} else if known && !carrying && last.carrying {
		c.PlayOn(t.Entity, sounds.Throw)
	}
	last.foot, last.carrying = foot, carrying

	if power := min(fmath.Len(g.jet), 1); power > 0.02 {
		c.LoopOn(t.Entity, sounds.Jetpack.Volume(power).Pitch(0.8+0.3*power))
	}
}

func (h *hearing) hearShip(s *scene, t *thing, picture *framePicture) {
	c := s.client
	// The square root is the flames' too: a boost is eight times the usual thrust, and both must be heard.
	if power := math.Sqrt(min(fmath.Len(picture.thrust), 1)); power > 0.04 {
		c.LoopOn(t.Entity, sounds.Engine.Volume(power).Pitch(0.75+0.6*power))
	}
	if roll := math.Abs(picture.roll); roll > 0.02 {
		c.LoopOn(t.Entity, sounds.Verniers.Volume(roll))
	}
	if s.focus != nil && s.focus.in == t.Frame() {
		c.LoopOn(t.Entity, sounds.Hum)
	}

	last, known := h.recall(s, t)
	if known && picture.ship.Docked != last.docked {
		c.PlayOn(t.Entity, sounds.Metal.Volume(0.6))
	}
	last.docked = picture.ship.Docked
	for i, door := range rules.HullOf(t.Entity).Doors {
		open, was := picture.ship.DoorOpen(i), last.doors[i]
		last.doors[i] = open
		if !known || open == was {
			continue
		}
		in, at := doorway(s, t, door)
		if open == 0 || open == 1 {
			c.PlayAt(in, at, sounds.DoorStop.Volume(1-open/2))
		} else if was == 0 || was == 1 {
			c.PlayAt(in, at, sounds.DoorSlide.Pitch(1-0.12*was))
		}
	}
}

// doorway returns the middle of a door on the listener's side of it, since it is heard as clearly from either.
func doorway(s *scene, ship *thing, door rules.Door) (*frames.Frame, frames.Pose) {
	middle := frames.Pose{Position: frames.Local{door.Foot[0], door.Foot[1] + door.Height/2}}
	if s.focus != nil && s.focus.in == ship.in {
		return ship.in, ship.state.Compose(middle)
	}
	return ship.Frame(), middle
}

func (h *hearing) hearGoals(c *play.Client) {
	if c.Focus() == nil {
		return // the score may not have arrived
	}
	done, total := countGoals(c)
	switch {
	case h.goals < 0 || done <= h.goals:
	case done == total:
		c.Play(sounds.MissionDone)
	default:
		c.Play(sounds.GoalDone)
	}
	h.goals = done
}

// rattles reports whether a knock is only the last one again, as when a pawn pushes at a door that is moving.
func (h *hearing) rattles(knock rules.Knock, now float64) bool {
	const shortestGap = 0.12 // s
	if knock.Material == h.knock.Material && now-h.knocked < shortestGap && knock.Energy < 2*h.knock.Energy {
		return true
	}
	h.knock, h.knocked = knock, now
	return false
}

// knockSound is louder for a harder blow, and deeper for a larger thing.
func knockSound(knock rules.Knock) sound.Sound {
	// Each material has the energy at which it is loudest, in J, and the size at which it has its own pitch, in m.
	struck, energy, size := sounds.Wood, 3e3, 0.6
	switch knock.Material {
	case rules.Metal:
		struck, energy, size = sounds.Metal, 2e6, 10
	case rules.Suit:
		struck = sounds.Suit
		energy = 1e4
		size = rules.PawnHeight / 2
	case rules.Stone:
		struck, energy = sounds.Stone, 1e4
	case rules.Rubber:
		struck, energy = sounds.Rubber, 500
	case rules.Wood, rules.Silent:
	}
	volume := min(math.Pow(float64(knock.Energy)/energy, 0.4), 1)
	pitch := fmath.Clamp(math.Pow(size/float64(knock.Size), 0.4), 0.5, 1.8)
	return struck.Volume(volume).Pitch(pitch * (0.94 + 0.12*volume))
}
