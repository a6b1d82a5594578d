package plugin

import (
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Handle is one of the plugin's systems.
type Handle struct {
	context *Context
	id      uint64
}

// Name returns the system's effective name, such as "Stamina:recover", or "" once it is disposed of.
func (h Handle) Name() string {
	r := h.context.ask(abi.Put(h.context.begin(abi.SystemName), h.id))
	return r.Text()
}

// Dispose removes the system once the tick is over, and brings back what it replaced.
func (h Handle) Dispose() { h.context.ask(abi.Put(h.context.begin(abi.Release), h.id)) }

// Add registers a system at the end of its phase. Its name gets the plugin's prefix.
func (c *Context) Add(system systems.System) (Handle, error) {
	return c.Insert(systems.Place{}, system)
}

// Insert registers a system at a place: see [systems.Before], [systems.After] and [systems.InsteadOf].
func (c *Context) Insert(place systems.Place, system systems.System) (Handle, error) {
	if system.Run == nil {
		return Handle{}, errors.New("system " + system.Name + " has no Run function")
	}
	id := c.remember(func(r *abi.Reader) {
		system.Run(systems.Step{Tick: abi.Take[uint64](r), Delta: abi.Take[float64](r), Replaying: r.Bool()})
	})
	m := abi.PutString(abi.PutString(abi.Put(c.begin(abi.AddSystem), id), system.Name), system.Description)
	m = abi.Put(abi.Put(m, system.Phase), system.Predicted)
	r := c.ask(abi.PutString(abi.Put(m, place.Relation), place.Target))
	if err := takeError(&r); err != nil {
		delete(c.callbacks, id)
		return Handle{}, err
	}
	return Handle{c, id}, nil
}

// SetEnabled switches any system, by its full name, until the plugin goes. It reports whether the system exists.
func (c *Context) SetEnabled(name string, on bool) bool {
	r := c.ask(abi.Put(abi.PutString(c.begin(abi.SetEnabled), name), on))
	return r.Bool()
}

// After runs work once, in PreTick, when delay has passed in game time.
func (c *Context) After(delay time.Duration, work func()) (cancel func()) {
	var id uint64
	id = c.remember(func(*abi.Reader) {
		delete(c.callbacks, id)
		work()
	})
	c.ask(abi.Put(abi.Put(abi.Put(c.begin(abi.StartTimer), id), delay), false))
	return func() { c.forget(id) }
}

// Every runs work in PreTick once a period of game time. It panics if the period is not positive.
func (c *Context) Every(period time.Duration, work func()) (cancel func()) {
	if period <= 0 {
		panic(fmt.Sprintf("plugin: a timer's period must be positive, not %v", period))
	}
	id := c.remember(func(*abi.Reader) { work() })
	c.ask(abi.Put(abi.Put(abi.Put(c.begin(abi.StartTimer), id), period), true))
	return func() { c.forget(id) }
}

// Event is any of the events that a plugin can subscribe to.
type Event interface {
	systems.FrameCreated | systems.FrameReleasing | systems.FrameShifted | systems.Crossed | systems.Arrived | systems.Joined
}

// Subscribe calls handler for every later event of its type. An event that the plugin's own command causes
// is handled once the code that gave the command has returned.
func Subscribe[E Event](c *Context, handler func(E)) (cancel func()) {
	callback := func(r *abi.Reader) { handler(abi.Take[E](r)) }
	var event abi.Event
	switch handler := any(handler).(type) {
	case func(systems.FrameCreated):
		event = abi.FrameCreated
	case func(systems.FrameReleasing):
		event = abi.FrameReleasing
	case func(systems.FrameShifted):
		event = abi.FrameShifted
	case func(systems.Crossed):
		event = abi.Crossed
	case func(systems.Arrived):
		event = abi.Arrived
	case func(systems.Joined):
		event = abi.Joined
		callback = func(r *abi.Reader) { handler(systems.Joined{Pawn: abi.Take[ecs.ID](r), Name: r.Text()}) }
	}
	id := c.remember(callback)
	c.ask(abi.Put(abi.Put(c.begin(abi.Subscribe), id), event))
	return func() { c.forget(id) }
}

func (c *Context) newID() uint64 {
	c.lastID++
	return c.lastID
}

func (c *Context) remember(callback func(*abi.Reader)) uint64 {
	id := c.newID()
	c.callbacks[id] = callback
	return id
}

func (c *Context) forget(id uint64) {
	delete(c.callbacks, id)
	c.ask(abi.Put(c.begin(abi.Release), id))
}
