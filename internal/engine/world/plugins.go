package world

import (
	"reflect"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems/plugin"
)

// ForPlugins is what every game declares after its own, so that plugins can come and go while it runs. What
// travels for a plugin says whose it is, so a client that lacks the plugin, or a recording, can pass over it.
type ForPlugins struct {
	Kind    *Kind // its data is a plugin.Kind
	Message *Message
	Roster  *Declaration // a global
}

// Roster is what a server tells its clients of its plugins.
type Roster struct {
	Plugins []Offer
	Actions []string // the full name for each place in the input; empty where it is free
}

// Offer names one of a server's plugins. Package pluginhost describes the fields.
type Offer struct {
	Name, Version string
	Hash          string
	Size          int
}

// Attachment is an entity's value of a component that lives inside a plugin. It is stored by field name.
type Attachment struct {
	Plugin, Component, Shape string
	Entity                   plugin.SharedID
	Value                    []byte
}

// Roster returns the server's. It is not to be changed.
func (w *World) Roster() *Roster {
	roster, _ := reflect.TypeAssert[*Roster](w.Globals[w.Game.ForPlugins.Roster.Index])
	return roster
}

// PluginMessage is one of any plugin's messages.
type PluginMessage struct {
	Name string
	Data []byte
}

func (g *Game) declareForPlugins() {
	const name = "plugin"
	f := ForPlugins{
		Kind:   &Kind{Build: buildPluginKind},
		Roster: &Declaration{},
		Message: &Message{
			OnServer: func(from *Player, value reflect.Value) { from.World.deliverToPlugin(from, value) },
			OnClient: func(w *World, value reflect.Value) { w.deliverToPlugin(nil, value) },
		},
	}
	g.Declare(&f.Kind.Declaration, SortKind, name, reflect.TypeFor[plugin.Kind]())
	g.Declare(&f.Message.Declaration, SortMessage, name, reflect.TypeFor[PluginMessage]())
	g.Declare(f.Roster, SortGlobal, name, reflect.TypeFor[Roster]())
	f.Kind.Codec = f.Kind.Codec.Finite()
	g.Kinds = append(g.Kinds, f.Kind)
	g.Messages = append(g.Messages, f.Message)
	g.Globals = append(g.Globals, f.Roster)
	g.ForPlugins = f
}

// PluginKind returns what an entity of a plugin's own kind was built from, and nil for any other.
func (e *Entity) PluginKind() *plugin.Kind {
	if e.Kind != e.World.Game.ForPlugins.Kind {
		return nil
	}
	kind, _ := reflect.TypeAssert[*plugin.Kind](e.Data)
	return kind
}

func buildPluginKind(e *Entity) Parts {
	kind := e.PluginKind()
	shape := physics.NewCircle(mgl64.Vec2{}, kind.Radius)
	if kind.Radius == 0 {
		shape = physics.NewBox(fmath.Scale(mgl64.Vec2(kind.Size), -0.5), fmath.Scale(mgl64.Vec2(kind.Size), 0.5))
	}
	shape.Friction, shape.Restitution = kind.Friction, kind.Restitution
	body := physics.BodyDef{Mass: kind.Mass, Weightless: kind.Weightless, Shapes: []physics.Shape{shape}}
	if kind.Mass == 0 {
		body.Kind = physics.Static
	}
	return Parts{Body: &body}
}

func (w *World) deliverToPlugin(from *Player, value reflect.Value) {
	message, _ := reflect.TypeAssert[*PluginMessage](value)
	if w.OnPluginMessage != nil {
		w.OnPluginMessage(from, message)
	}
}
