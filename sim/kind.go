package sim

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// Parts is what an entity is made of. Every field may be left out.
type Parts struct {
	Name string // for labels, and for its frame
	// Body gives it colliders. The engine copies it, and fills in the key and the state.
	Body *physics.BodyDef
	// Frame gives it a place of its own, which a body carries along. The engine fills in the name, pose and script.
	Frame *frames.FrameDef
	// Script moves it by the time alone, on every side, at no cost to the network. Nothing pushes it.
	Script frames.Script
	// Reach is the radius about its origin that holds it, in metres. Zero takes it from the body or the frame.
	Reach float64
	// Inertial makes the body feel its frame's acceleration and turning.
	Inertial bool
}

// Place is where and how an entity starts.
type Place struct {
	In *frames.Frame // nil is the root
	frames.State
	Asleep bool // it rests until something touches it
}

// Kind is a kind of entity. D is what one is built from. It is sent once, and changes only with [Kind.Rebuild].
type Kind[D any] opaque.Of[world.Kind]

func (k *Kind[D]) open() *world.Kind { return opaque.Open((*opaque.Of[world.Kind])(k)) }

// NewKind declares a kind. The server and each client call build for every entity of it, and must
// get the same parts. It may give the entity its first components, with [Component.Set].
func NewKind[D any](g *Game, name string, build func(e *Entity, data *D) Parts) *Kind[D] {
	k := &world.Kind{}
	g.open().Declare(&k.Declaration, world.SortKind, name, reflect.TypeFor[D]())
	if build == nil {
		g.open().Refuse("%s needs a function that builds it", k)
	}
	k.Build = func(e *world.Entity) world.Parts { return world.Parts(build(hide(e), typed[D](e.Data))) }
	g.open().Kinds = append(g.open().Kinds, k)
	return (*Kind[D])(opaque.Hide(k))
}

func typed[T any](pointer reflect.Value) *T {
	value, _ := reflect.TypeAssert[*T](pointer)
	return value
}

// Preset lets plugins spawn an entity of this kind by a name alone.
func (k *Kind[D]) Preset(g *Game, name string, data D) *Kind[D] {
	preset := world.Preset{Name: name, Kind: k.open(), Data: func() reflect.Value { return reflect.ValueOf(new(data)) }}
	game := g.changing()
	game.Presets = append(game.Presets, preset)
	return k
}

// SeenBy has an entity of the kind, and all that rides in it, sent only to the players for whom sees is true.
// The answer may change. A player is always sent their own entity, and the frames around it.
func (k *Kind[D]) SeenBy(sees func(viewer *Player, e *Entity) bool) *Kind[D] {
	k.open().Audience = audience(sees)
	return k
}

// Was lists the kind's former names, so that saves and recordings from before a renaming still have it.
func (k *Kind[D]) Was(names ...string) *Kind[D] {
	k.open().Formerly = names
	return k
}

// Rebuild gives a living entity other data, and the parts that are built from that, from any rule. It keeps its id, its place,
// its joints, its riders and the components that it has. It cannot gain or lose a body, a frame or a script.
func (k *Kind[D]) Rebuild(e *Entity, data D) error {
	if k.Data(e) == nil {
		return fmt.Errorf("entity %d is no %s", e.ID(), k.open().Name)
	}
	return e.open().Rebuild(reflect.ValueOf(&data))
}

// Spawn adds an entity, on the server.
func (k *Kind[D]) Spawn(w *World, data D, at Place) (*Entity, error) {
	e, err := w.open().Create(k.open(), reflect.ValueOf(&data), at.birth())
	return hide(e), err
}

// SpawnBy adds an entity from a predicted rule, on behalf of a player's entity. It appears on that player's
// screen in the same tick, becomes the server's entity without a jump, and goes if the server disagrees.
func (k *Kind[D]) SpawnBy(by *Entity, data D, at Place) (*Entity, error) {
	e, err := by.open().World.CreateBy(by.open(), k.open(), reflect.ValueOf(&data), at.birth())
	return hide(e), err
}

func (p Place) birth() world.Birth { return world.Birth{In: p.In, State: p.State, Asleep: p.Asleep} }

// Data returns what an entity was built from, which is not to be changed. It is nil for nil, and for another kind.
func (k *Kind[D]) Data(e *Entity) *D {
	if e == nil || e.open().Kind != k.open() {
		return nil
	}
	e.open().ViewData()
	return typed[D](e.open().Data)
}

// Each yields the kind's entities that the rules move on this side, in the order of their ids.
func (k *Kind[D]) Each(w *World) iter.Seq[*Entity] { return hideAll(k.open().Entities(w.open(), true)) }

// All is Each, and on a client also yields those that it only draws.
func (k *Kind[D]) All(w *World) iter.Seq[*Entity] { return hideAll(k.open().Entities(w.open(), false)) }
