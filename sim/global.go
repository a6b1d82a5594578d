package sim

import (
	"reflect"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Global is a value that the server sets and every client has, such as the score.
type Global[T any] opaque.Of[world.Declaration]

func (v *Global[T]) open() *world.Declaration { return opaque.Open((*opaque.Of[world.Declaration])(v)) }

// NewGlobal declares a global. It starts as zero.
func NewGlobal[T any](g *Game, name string) *Global[T] {
	return (*Global[T])(opaque.Hide(g.open().DeclareGlobal(name, reflect.TypeFor[T]())))
}

// Was lists the global's former names, so that saves and recordings from before a renaming still have it.
func (v *Global[T]) Was(names ...string) *Global[T] {
	v.open().Formerly = names
	return v
}

// ServerOnly keeps the global from clients, for which it stays zero. It is still saved.
func (v *Global[T]) ServerOnly() *Global[T] {
	v.open().ServerOnly = true
	return v
}

// Get returns the value. What the server changes through the pointer is sent within half a second, and by Set at once.
func (v *Global[T]) Get(w *World) *T {
	w.open().Guard.ViewGlobal(v.open())
	return typed[T](w.open().Globals[v.open().Index])
}

// Set changes the value on the server, which sends it whole. A client does nothing.
func (v *Global[T]) Set(w *World, value T) {
	if w.Server() {
		*v.Get(w) = value
		w.open().Side.GlobalSet(v.open())
	}
}

// Local is a value of any type that each world has its own of. It is never sent, rewound or saved,
// so it is for caches: state belongs in a component or a global.
type Local[T any] struct{ index int }

// NewLocal declares a local. It starts as zero.
func NewLocal[T any](g *Game) *Local[T] {
	game := g.changing()
	game.Locals = append(game.Locals, reflect.TypeFor[T]())
	return &Local[T]{len(g.open().Locals) - 1}
}

// Of returns a world's value.
func (l *Local[T]) Of(w *World) *T { return typed[T](w.open().Locals[l.index]) }
