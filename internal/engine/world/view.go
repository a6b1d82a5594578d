package world

import (
	"reflect"
	"slices"

	"github.com/orrery/orrery/internal/engine/codec"
)

// View is a component as plugins are shown it, under another name. It is worked out on each reading, and never stored.
type View struct {
	Name  string
	Codec *codec.Codec
	Of    *Component
	// Show fills in what one pointer points at, from the component that another does.
	Show func(shown, component reflect.Value)
}

// DeclareView adds a view of a type.
func (g *Game) DeclareView(view View, t reflect.Type) {
	g.Changing()
	var err error
	view.Codec, err = codec.New(t)
	switch {
	case err != nil:
		g.Refuse("view %q cannot be shown: %w", view.Name, err)
	case !validName.MatchString(view.Name) || g.FindView(view.Name) != nil:
		g.Refuse("view %q needs a name of its own, of letters, digits, '-' and '_'", view.Name)
	default:
		g.views = append(g.views, &view)
	}
}

// FindView returns the view with a name, or nil.
func (g *Game) FindView(name string) *View {
	i := slices.IndexFunc(g.views, func(v *View) bool { return v.Name == name })
	if i < 0 {
		return nil
	}
	return g.views[i]
}
