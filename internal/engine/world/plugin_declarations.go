package world

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/engine/pluginhost"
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
	Plugins []pluginhost.Offer
	Actions []string // the full name for each place in the input; empty where it is free
}

// Roster returns the server's. It is not to be changed.
func (w *World) Roster() *Roster {
	roster, _ := reflect.TypeAssert[*Roster](w.Globals[w.Game.ForPlugins.Roster.Index])
	return roster
}

// pluginMessage is one of any plugin's messages.
type pluginMessage struct {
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
	g.Declare(&f.Message.Declaration, SortMessage, name, reflect.TypeFor[pluginMessage]())
	g.Declare(f.Roster, SortGlobal, name, reflect.TypeFor[Roster]())
	f.Kind.Codec = f.Kind.Codec.Finite()
	g.Kinds, g.Messages, g.Globals, g.ForPlugins = append(g.Kinds, f.Kind), append(g.Messages, f.Message), append(g.Globals, f.Roster), f
}

// PluginKind returns what an entity of a plugin's own kind was built from, and nil for any other.
func (e *Entity) PluginKind() *plugin.Kind {
	if e.Kind != e.World.Game.ForPlugins.Kind {
		return nil
	}
	kind, _ := reflect.TypeAssert[*plugin.Kind](e.Data)
	return kind
}

func checkKind(kind plugin.Kind) error {
	const smallest, largest, heaviest = 0.01, 1000, 1e9 // m, m and kg
	fits := func(length float64) bool { return length >= smallest && length <= largest }
	switch {
	case !fits(kind.Radius) && (kind.Radius != 0 || !fits(kind.Size[0]) || !fits(kind.Size[1])):
		return fmt.Errorf("the kind %s needs a radius, or else a size, from %v to %v m", kind.Name, smallest, largest)
	case kind.Mass != 0 && (kind.Mass < 1e-3 || kind.Mass > heaviest):
		return fmt.Errorf("the kind %s needs a mass from 0.001 to %g kg, or none", kind.Name, heaviest)
	case kind.Friction < 0 || kind.Friction > 10 || kind.Restitution < 0 || kind.Restitution > 1:
		return fmt.Errorf("the kind %s needs a friction from 0 to 10, and a restitution from 0 to 1", kind.Name)
	}
	return nil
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
	message, _ := reflect.TypeAssert[*pluginMessage](value)
	var sender plugin.Player
	if from != nil {
		sender = from.forPlugins()
	}
	if owner, name, _ := strings.Cut(message.Name, ":"); w.plugins != nil {
		w.plugins.Host.Deliver(owner, name, sender, message.Data)
	}
}
