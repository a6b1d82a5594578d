package server

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// What a player cannot see, and cannot soon meet, is updated rarely.

const (
	// viewMargin is the metres around a player's view in which everything is kept up to date.
	viewMargin = 15
	// A player may speed up or zoom out. It takes them no less than warning seconds to close a gap at leastClosing m/s,
	// in which time a new view has reached the server and its answer has come back.
	warning      = 0.75
	leastClosing = 12
)

// pacing is when a client is next told of the entities that keep changing.
type pacing struct {
	viewRadius float64 // m, as the client last said; zero until it has, and for one without a screen
	resting    [wire.MaxRest + 1][]change
	round      int // counts the client's snapshots
	outlook    outlook
}

// outlook is where a player's eye is in the frames that have been asked about in this tick.
type outlook struct {
	tick   uint64
	frames []*frames.Frame
	states []frames.State
}

// eyeIn returns the state of what a player looks from, in a frame.
func (p *player) eyeIn(frame *frames.Frame) (state frames.State, found bool) {
	o := &p.outlook
	if o.tick != p.World.Step.Tick {
		clear(o.frames)
		*o = outlook{p.World.Step.Tick, o.frames[:0], o.states[:0]}
	}
	if i := slices.Index(o.frames, frame); i >= 0 {
		return o.states[i], true
	}
	eye := cmp.Or(p.World.Entity(p.watching), p.Entity())
	if eye == nil || eye.In() == nil || frame.Gone() {
		return state, false
	}
	state = frames.Convert(eye.State(), eye.In(), frame)
	if len(o.frames) < 16 { // more would make the search slower than the conversion
		o.frames, o.states = append(o.frames, frame), append(o.states, state)
	}
	return state, true
}

// rest returns how many snapshots may pass without news of something, and it still be right when it comes into view.
func (p *player) rest(at *change) int {
	eye, found := p.eyeIn(at.frame)
	if !found || p.viewRadius == 0 || at.placeless {
		return 0
	}
	gap := fmath.Len(fmath.Sub(eye.Point(), at.point)) - at.reach - p.viewRadius - viewMargin
	closing := leastClosing + fmath.Len(fmath.Sub(eye.Velocity, at.velocity))
	spare := gap/closing - warning
	// A quarter of the time, since it may turn and speed up meanwhile.
	return int(fmath.Clamp(spare/4/(world.SnapshotInterval*p.World.Step.Delta), 0, wire.MaxRest))
}

// setView takes a client's word on its view. When that has grown, what was resting is looked at again.
func (p *player) setView(metres float64) {
	if metres == p.viewRadius {
		return
	}
	if metres == 0 || metres > p.viewRadius+viewMargin/2 {
		next := &p.resting[(p.round+1)%len(p.resting)]
		for i := range p.resting {
			if later := &p.resting[i]; later != next {
				*next, *later = append(*next, *later...), (*later)[:0]
			}
		}
	} else if p.viewRadius != 0 && metres > p.viewRadius-viewMargin/2 {
		return
	}
	p.viewRadius = metres
}

// follow notes that a player is being sent an entity's present state. If that keeps changing, it will be sent again.
func (s *snapshotter) follow(p *player, e *world.Entity) {
	if last := s.changes.lastChange(e); last != nil {
		due := &p.resting[(p.round+1+p.rest(last))%len(p.resting)]
		*due = append(*due, *last)
	}
}

// touchChanged tells a player's sender what has begun to change, and what has rested long enough. What goes on changing is
// touched again only once it has been sent, so a snapshot's cost does not follow how much there is of that.
// It takes turns to have its worth brought up to date.
func (s *snapshotter) touchChanged(p *player) {
	const turns = 16
	c := s.changes
	p.round++
	due := &p.resting[p.round%len(p.resting)]
	for i := range *due {
		p.touch(&(*due)[i])
	}
	*due = (*due)[:0]
	for i := range c.begun {
		p.touch(&c.begun[i])
	}
	turn := int(s.tick / ring % turns)
	for i := len(c.ongoing) * turn / turns; i < len(c.ongoing)*(turn+1)/turns; i++ {
		if at := &c.ongoing[i]; p.sender.Has(at.id) && p.rest(at) == 0 {
			p.touch(at)
		}
	}
}

// touch tells a player's sender of a change, and how much it matters to that player.
func (p *player) touch(at *change) {
	const nearby = 15 // m within which distance hardly matters
	if !p.sender.Has(at.id) {
		return
	}
	eye, _ := p.eyeIn(at.frame)
	p.sender.Touch(at.id, at.weight/(nearby+fmath.Len(fmath.Sub(eye.Point(), at.point))))
}
