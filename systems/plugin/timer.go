package plugin

import (
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Timer runs a handler later, with a value. Unlike the work of [Context.After], what waits in it outlasts a reload
// and a server's restart.
type Timer[T any] struct {
	label    string
	handle   func(T)
	encoding codec.Typed[[]waiting[T]]
	waiting  []waiting[T]
}

type waiting[T any] struct {
	Left  float64 // seconds
	Value T
}

// NewTimer declares a timer, which is a system of that name in PreTick. T is as for [Declare].
// Name an entity in it by its [SharedID].
func NewTimer[T any](c *Context, name string, handle func(value T)) (*Timer[T], error) {
	encoding, err := codec.New(reflect.TypeFor[[]waiting[T]]())
	if err != nil {
		return nil, fmt.Errorf("declare timer %q: %w", name, err)
	}
	t := &Timer[T]{label: "timer " + name, handle: handle, encoding: codec.Typed[[]waiting[T]]{Codec: encoding}}
	_, err = c.Insert(systems.After("orrery:timers"), systems.System{Name: name, Description: "runs a timer's handler", Run: t.run})
	if err != nil {
		return nil, err
	}
	saved, found := c.handedOver[t.label]
	if found && (saved.shape != encoding.Schema.String() || t.encoding.Read(saved.values, &t.waiting) != nil) {
		t.waiting = nil
		c.Logf("timer %q has a new type, so it starts empty", name)
	}
	c.components = append(c.components, t)
	return t, nil
}

// Start has the handler run with a value, in the first later tick by which delay has passed.
func (t *Timer[T]) Start(delay time.Duration, value T) {
	t.waiting = append(t.waiting, waiting[T]{delay.Seconds(), value})
}

func (t *Timer[T]) run(step systems.Step) {
	var due []T
	for i := range t.waiting {
		t.waiting[i].Left -= step.Delta
	}
	t.waiting = slices.DeleteFunc(t.waiting, func(w waiting[T]) bool {
		isDue := w.Left < step.Delta/1000 // sixty sixtieths may add up to just under a second
		if isDue {
			due = append(due, w.Value)
		}
		return isDue
	})
	for _, value := range due {
		t.handle(value)
	}
}

func (t *Timer[T]) name() string { return t.label }
func (*Timer[T]) flush(bool)     {}

func (t *Timer[T]) appendSaved(handover []byte) []byte {
	if len(t.waiting) == 0 {
		return handover
	}
	handover = abi.PutString(abi.PutString(handover, t.label), t.encoding.Schema.String())
	return putValue(abi.PutString(handover, ""), t.encoding, t.waiting)
}
