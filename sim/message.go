package sim

import (
	"iter"
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Message is a type of message that arrives once and in order, in either direction.
type Message[T any] opaque.Of[world.Message]

func (m *Message[T]) open() *world.Message { return opaque.Open((*opaque.Of[world.Message])(m)) }

// NewMessage declares a message. One from a client takes at most 16 kB.
func NewMessage[T any](g *Game, name string) *Message[T] {
	m := &world.Message{}
	g.open().Declare(&m.Declaration, world.SortMessage, name, reflect.TypeFor[T]())
	m.Codec = m.Codec.Finite()
	g.open().Messages = append(g.open().Messages, m)
	return (*Message[T])(opaque.Hide(m))
}

// OnServer sets what the server does with one. Without it, the server drops a client that sends one.
func (m *Message[T]) OnServer(handle func(from *Player, value T)) *Message[T] {
	m.open().OnServer = func(from *world.Player, value reflect.Value) { handle(hidePlayer(from), *typed[T](value)) }
	return m
}

// OnClient sets what a client does with one.
func (m *Message[T]) OnClient(handle func(w *World, value T)) *Message[T] {
	m.open().OnClient = func(w *world.World, value reflect.Value) { handle(hideWorld(w), *typed[T](value)) }
	return m
}

// Send sends a message from a client to the server, or from the server to every player. A replayed tick sends nothing.
func (m *Message[T]) Send(w *World, value T) error {
	return w.open().Side.Send(m.open(), nil, m.open().Codec.Append(nil, reflect.ValueOf(&value)))
}

// SendTo sends a message from the server to one player.
func (m *Message[T]) SendTo(p *Player, value T) error {
	return p.open().World.Side.Send(m.open(), p.open(), m.open().Codec.Append(nil, reflect.ValueOf(&value)))
}

// Effect is something to see or hear, such as a flash. It fires once on each client that has its
// entity, however often a tick is replayed, and without delay where the entity is predicted.
type Effect[T any] opaque.Of[world.Declaration]

func (f *Effect[T]) open() *world.Declaration { return opaque.Open((*opaque.Of[world.Declaration])(f)) }

// NewEffect declares an effect.
func NewEffect[T any](g *Game, name string) *Effect[T] {
	d := &world.Declaration{}
	g.open().Declare(d, world.SortEffect, name, reflect.TypeFor[T]())
	g.open().Effects = append(g.open().Effects, d)
	return (*Effect[T])(opaque.Hide(d))
}

// SeenBy has the effect fire only for the players for whom sees is true of the entity that it is fired at.
func (f *Effect[T]) SeenBy(sees func(viewer *Player, at *Entity) bool) *Effect[T] {
	f.open().Audience = audience(sees)
	return f
}

// Within has the server send the effect only to players within some metres, which saves bytes on what is small or quiet.
func (f *Effect[T]) Within(metres float64) *Effect[T] {
	f.open().Range = metres
	return f
}

// Fire fires the effect where an entity is, from any rule.
func (f *Effect[T]) Fire(at *Entity, value T) {
	if sees, w := f.open().Audience, at.open().World; w.Client && sees != nil && !sees(&w.Scene.Self, at.open()) {
		return
	}
	at.open().World.Side.Fire(f.open(), at.open(), f.open().Codec.Append(nil, reflect.ValueOf(&value)))
}

// Firing is one time that an effect fired.
type Firing[T any] struct {
	Value  T
	Entity ID
	In     *frames.Frame
	Pose   frames.Pose
	Age    float64 // s
	New    bool    // this is the first drawn frame to show it
}

// Shown yields a client's firings of the last three seconds, the oldest first.
func (f *Effect[T]) Shown(w *World) iter.Seq[Firing[T]] {
	return func(yield func(Firing[T]) bool) {
		scene := &w.open().Scene
		for i, fired := range scene.Firings {
			if fired.Effect != f.open() || fired.In.Gone() {
				continue
			}
			age, fresh := (scene.Now - fired.At).Seconds(), i >= len(scene.Firings)-scene.Fresh
			if !yield(Firing[T]{*typed[T](fired.Value), ID(fired.Entity), fired.In, fired.Pose, age, fresh}) {
				return
			}
		}
	}
}
