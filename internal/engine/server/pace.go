package server

import (
	"cmp"
	"math/bits"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// What a player cannot see, and cannot soon meet, is updated rarely.
const (
	// viewMargin is the metres around a player's view in which everything is kept up to date.
	viewMargin = 5
	// A player may speed up or zoom out, so any gap is taken to close at leastClosing m/s more than it does now.
	// They are allowed their picture's delay, and at least leastWarning seconds, for a new view to reach the server and be answered.
	leastClosing = 12
	leastWarning = 0.2
)

// pacing is when a client is next told of the entities that keep changing.
type pacing struct {
	viewRadius float64 // m, as the client last said; zero until it has, and for one without a screen
	resting    [wire.MaxRest + 1][]resting
	round      int // counts the client's snapshots
	outlooks   []outlook
	outlooksAt uint64 // the tick that those are of
}

// resting is an entity that the client is yet to be told of, and how much that matters.
type resting struct {
	id    replica.ID
	worth float32
}

// outlook is where a player's eye is in a frame.
type outlook struct {
	frame    *frames.Frame
	point    frames.Local
	velocity mgl64.Vec2
}

// eyeIn returns nil if the player has nothing to look from. The result is good until the next call.
func (p *player) eyeIn(frame *frames.Frame) *outlook {
	const most = 16 // more would make the search slower than the conversion
	if p.outlooksAt != p.World.Step.Tick {
		clear(p.outlooks)
		p.outlooks, p.outlooksAt = p.outlooks[:0], p.World.Step.Tick
	}
	for i := range p.outlooks {
		if p.outlooks[i].frame == frame {
			return &p.outlooks[i]
		}
	}
	eye := cmp.Or(p.World.Entity(p.watching), p.Entity())
	if eye == nil || eye.In() == nil || frame.Gone() {
		return nil
	}
	state := frames.Convert(eye.State(), eye.In(), frame)
	p.outlooks = append(p.outlooks[:min(len(p.outlooks), most-1)], outlook{frame, state.Point(), state.Velocity})
	return &p.outlooks[len(p.outlooks)-1]
}

// weigh returns how many snapshots may pass without news of something, and it still be right when it comes into view.
// Its worth is its share of the snapshots when they are full.
func (p *player) weigh(at *change) (rest int, worth float64) {
	const (
		nearby    = 8    // m within which distance hardly matters
		outOfView = 0.25 // of the worth
	)
	eye := p.eyeIn(at.frame)
	if eye == nil {
		return 0, at.weight / nearby
	}
	distance := fmath.Distance(&eye.point, &at.point)
	worth = at.weight / (nearby + distance)
	gap := distance - at.reach - p.viewRadius - viewMargin
	if gap <= 0 || p.viewRadius == 0 || at.placeless {
		return 0, worth
	}
	delta := p.World.Step.Delta
	spare := gap/(leastClosing+fmath.Distance(&eye.velocity, &at.velocity)) - max(p.Delay*delta, leastWarning)
	if spare <= 0 {
		return 0, worth
	}
	// A third of the time, since it may turn and speed up meanwhile.
	return int(min(spare/(3*world.SnapshotInterval*delta), wire.MaxRest)), worth * outOfView
}

// setView takes a client's word on its view. When that has grown, what was resting is sent.
func (p *player) setView(metres float64) {
	if metres == p.viewRadius {
		return
	}
	if metres == 0 || metres > p.viewRadius+viewMargin/2.0 {
		next := &p.resting[(p.round+1)%len(p.resting)]
		for i := range p.resting {
			if later := &p.resting[i]; later != next {
				*next, *later = append(*next, *later...), (*later)[:0]
			}
		}
	} else if p.viewRadius != 0 && metres > p.viewRadius-viewMargin/2.0 {
		return
	}
	p.viewRadius = metres
}

// schedule has a change sent in some snapshot, or as much later as it may rest. An entity's turns
// come at fixed rounds, so that one which starts and stops again and again is still sent once.
func (p *player) schedule(at *change, round int) {
	rest, worth := p.weigh(at)
	period := 1 << (bits.Len(uint(rest+1)) - 1)
	round += -(round + int(at.id%256)) & (period - 1)
	due := &p.resting[round%len(p.resting)]
	*due = append(*due, resting{at.id, float32(worth)})
}

// follow notes that a player is being sent an entity's present state. If that keeps changing, it will be sent again.
func (s *snapshotter) follow(p *player, e *world.Entity) {
	if last := s.changes.lastChange(e); last != nil {
		p.schedule(last, p.round+1)
	}
}

// touchChanged tells a player's sender what has begun to change, and what has rested long enough. What goes on changing is
// touched again only once it has been sent, so a snapshot's cost does not follow how much there is of that.
// It takes turns to have its worth brought up to date.
func (s *snapshotter) touchChanged(p *player) {
	const turns = 16
	c := s.changes
	p.round++
	for i := range c.begun {
		if at := &c.begun[i]; p.sender.Has(at.id) {
			p.schedule(at, p.round)
		}
	}
	due := &p.resting[p.round%len(p.resting)]
	for _, r := range *due {
		p.sender.Touch(r.id, float64(r.worth))
	}
	*due = (*due)[:0]
	turn := int(s.tick / ring % turns)
	for i := len(c.ongoing) * turn / turns; i < len(c.ongoing)*(turn+1)/turns; i++ {
		if at := &c.ongoing[i]; p.sender.Has(at.id) {
			if rest, worth := p.weigh(at); rest == 0 {
				p.sender.Touch(at.id, worth)
			}
		}
	}
}
