package sim

import (
	"reflect"

	"github.com/orrery/orrery/internal/engine/world"
)

// NewView gives plugins a component in another shape, to read under another name. The component can then
// change while built plugins go on working. Nothing is stored: show runs on each reading.
func NewView[T, V any](g *Game, name string, of *Component[T], show func(value *T) V) {
	view := world.View{Name: name, Of: of.open(), Show: func(shown, component reflect.Value) {
		*typed[V](shown) = show(typed[T](component))
	}}
	g.open().DeclareView(view, reflect.TypeFor[V]())
}
