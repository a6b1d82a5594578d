package client

import (
	"errors"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

const (
	// sameFiring is how far apart two firings of one effect on one entity can be, and still be taken for one.
	sameFiring = 500 * time.Millisecond
	// shownFor is how long a firing stays in the scene, and maxShown how many do.
	shownFor = 3 * time.Second
	maxShown = 4096
)

// effects makes each effect fire once, though the prediction, its replays and the server all tell of it.
type effects struct {
	*link

	fired []firing     // lately
	due   []wire.Fired // the server's, which the picture has not reached
	pass  int          // counts replays
	from  uint64       // the tick that the last one started from
}

type firing struct {
	effect    int
	entity    world.ID
	tick      uint64
	confirmed bool // the server has told of it
	pass      int  // the last in which the rules fired it
}

func (fx *effects) replayFrom(tick uint64) { fx.pass, fx.from = fx.pass+1, tick }

// match returns the nearest earlier firing that this one may be a repeat of, or nil.
func (fx *effects) match(fired *wire.Fired, free func(*firing) bool) (nearest *firing) {
	least := fx.ticksIn(sameFiring)
	for i := range fx.fired {
		f := &fx.fired[i]
		if gap := math.Abs(float64(f.tick) - float64(fired.Tick)); f.effect == fired.Index && f.entity == fired.Entity && gap < least && free(f) {
			nearest, least = f, gap
		}
	}
	return nearest
}

func (fx *effects) predicted(fired wire.Fired) {
	if fx.auditor.trying != nil {
		return
	}
	replaying := fx.World.Step.Replaying
	repeat := fx.match(&fired, func(f *firing) bool {
		return f.pass != fx.pass && (f.tick >= fired.Tick || replaying && (f.tick > fx.from || !f.confirmed))
	})
	if repeat != nil {
		repeat.pass, repeat.tick = fx.pass, fired.Tick
		return
	}
	fx.fired = append(fx.fired, firing{fired.Index, fired.Entity, fired.Tick, false, fx.pass})
	fx.emit(journal.Event{Fired: &fired})
}

func (fx *effects) heardOf(fired wire.Fired) {
	if repeat := fx.match(&fired, func(f *firing) bool { return !f.confirmed }); repeat != nil {
		repeat.confirmed, repeat.tick = true, fired.Tick
		return
	}
	if len(fx.due) < maxShown {
		fx.due = append(fx.due, fired)
	}
	if e := fx.shown(fired.Entity); e != nil && e.Simulated { // a replay may yet come to it
		fx.fired = append(fx.fired, firing{fired.Index, fired.Entity, fired.Tick, true, -1})
	}
}

// showEffects fires the server's at the time at which their entities are drawn.
func (fx *effects) showEffects() {
	fx.due = slices.DeleteFunc(fx.due, func(fired wire.Fired) bool {
		e := fx.shown(fired.Entity)
		if float64(fired.Tick) > fx.plan.Remote && (e == nil || !e.Simulated) {
			return false
		}
		fx.emit(journal.Event{Fired: &fired})
		return true
	})
	fx.fired = slices.DeleteFunc(fx.fired, func(f firing) bool { return f.tick+prediction.HistoryTicks < fx.Tick() })
}

func (st *store) fire(fired *wire.Fired) error {
	scene, effects := &st.World.Scene, st.World.Game.Effects
	if fired.Index < 0 || fired.Index >= len(effects) {
		return errors.New("an effect is out of range")
	}
	value, err := effects[fired.Index].Decode(fired.Data)
	if in := st.World.Frame(fired.In); err == nil && in != nil && len(scene.Firings) < maxShown {
		scene.Firings = append(scene.Firings, world.Firing{
			Effect: effects[fired.Index], Entity: fired.Entity, In: in, Pose: fired.Pose, Value: value, At: scene.Now,
		})
		st.poser.fresh++
	}
	return err
}
