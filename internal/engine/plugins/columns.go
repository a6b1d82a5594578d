package plugins

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// maxWrites bounds what plugins can have the engine keep until a phase ends, or put in a recording.
const maxWrites = 1 << 18 // a tick

var errNotRemovable = errors.New("a plugin adds and removes only the components that plugins declare")

// place is the layout of "orrery:place", which built plugins have compiled in.
type place struct {
	Frame   systems.FrameID
	Gravity plugin.Gravity // as the rules have set it
}

var (
	poses  = codec.Of[world.Pose]()
	places = codec.Of[place]()
)

func (c *commands) Column(name string) pluginhost.Column {
	game := c.world.Game
	switch name {
	case "orrery:pose":
		return poseColumn{c}
	case "orrery:place":
		return placeColumn{c}
	}
	if added := c.world.FindAdded(name); added != nil && c.holders[added] > 0 {
		return componentColumn{c, added}
	}
	owner, own, _ := strings.Cut(name, ":")
	if owner != game.Name {
		return nil
	}
	if d := game.Find(world.SortComponent, own); d != nil {
		return componentColumn{c, game.Components[d.Index]}
	}
	if view := game.FindView(own); view != nil {
		return viewColumn{c, view}
	}
	return nil
}

func (c *commands) Global(name string) pluginhost.Column {
	game := c.world.Game
	owner, own, _ := strings.Cut(name, ":")
	d := game.Find(world.SortGlobal, own)
	// The engine's own begin with the roster.
	if owner != game.Name || d == nil || d.Index >= game.ForPlugins.Roster.Index {
		return nil
	}
	return globalColumn{c, d}
}

func (c *commands) AppendEntities(dst []ecs.ID, names []string, simulated bool) []ecs.ID {
	w := c.world
	var candidates iter.Seq[*world.Entity]
	for _, name := range names {
		switch column := c.Column(name).(type) {
		case componentColumn:
			candidates = column.component.Holders(w, simulated)
		case viewColumn:
			candidates = column.view.Of.Holders(w, simulated)
		case placeColumn:
			candidates = w.Owners(simulated)
		}
	}
	if candidates == nil {
		candidates = w.Entities(simulated)
	}
	for e := range candidates {
		dst = append(dst, e.Handle)
	}
	return dst
}

// countWrite comes before each write.
func (c *commands) countWrite() error {
	c.writes++
	switch {
	case c.judging:
		return errJudging
	case c.writes > maxWrites:
		return fmt.Errorf("plugins write at most %d times a tick", maxWrites)
	}
	return nil
}

// writable counts a write to an entity.
func (c *commands) writable(handle ecs.ID) (*world.Entity, error) {
	if err := c.countWrite(); err != nil {
		return nil, err
	}
	e := c.entity(handle)
	if e == nil {
		return nil, fmt.Errorf("there is no entity %v", handle)
	}
	return e, nil
}

// edited returns a copy of a value, or else a zero one, after an edit. An edit never writes through what the two share.
func edited(t reflect.Type, old reflect.Value, edit func(reflect.Value) error) (reflect.Value, error) {
	value := reflect.New(t)
	if old.IsValid() {
		value.Elem().Set(old.Elem())
	}
	return value, edit(value)
}

func memoryOf(pointer reflect.Value) []byte {
	return unsafe.Slice((*byte)(pointer.UnsafePointer()), pointer.Type().Elem().Size())
}

// componentColumn is a component, the game's or a plugin's.
type componentColumn struct {
	commands  *commands
	component *world.Component
}

func (c componentColumn) Codec() *codec.Codec { return c.component.Codec }

func (c componentColumn) Value(entity ecs.ID) reflect.Value {
	e := c.commands.entity(entity)
	if e == nil {
		return reflect.Value{}
	}
	return c.component.Value(e)
}

func (c componentColumn) Write(entity ecs.ID, edit func(reflect.Value) error) error {
	e, err := c.commands.writable(entity)
	if err != nil {
		return err
	}
	old := c.component.Value(e)
	if !old.IsValid() && !c.component.IsAdded() {
		return errNotRemovable
	}
	value, err := edited(c.Codec().Type, old, edit)
	if err != nil {
		return err
	}
	if !old.IsValid() || !c.equal(old, value) {
		return c.change(e, old, value)
	}
	if c.component.IsAdded() {
		c.component.Put(e, old) // in case it was to be removed
	}
	return nil
}

func (c componentColumn) equal(a, b reflect.Value) bool {
	if bytes.Equal(memoryOf(a), memoryOf(b)) {
		return true
	}
	words := &c.commands.compared
	words[0] = c.Codec().AppendWords(words[0][:0], a)
	words[1] = c.Codec().AppendWords(words[1][:0], b)
	return slices.Equal(words[0], words[1])
}

func (c componentColumn) Remove(entity ecs.ID) error {
	e, err := c.commands.writable(entity)
	switch {
	case err != nil:
		return err
	case !c.component.IsAdded():
		return errNotRemovable
	case !c.component.Value(e).IsValid():
		c.component.Put(e, reflect.Value{}) // in case it was to be added
		return nil
	}
	return c.change(e, c.component.Value(e), reflect.Value{})
}

// change gives an entity another value, by the law that holds for the game's rules. The zero Value is none.
func (c componentColumn) change(e *world.Entity, old, value reflect.Value) error {
	w, component := c.commands.world, c.component
	held := w.Client && !e.Simulated && component.Sharing == world.Predicted
	why := component.Forbids(e, true)
	if held && !c.commands.predicting {
		why = "only a predicted system may write to an entity that this client does not predict"
	}
	if why != "" {
		mistake := world.Mistake{Entity: e.String(), What: component.Name, Why: why}
		if old.IsValid() && value.IsValid() {
			mistake.Difference = component.Differ(c.Codec().AppendWords(nil, old), c.Codec().AppendWords(nil, value))
		}
		return mistake
	}
	if !component.IsAdded() {
		write := &world.Write{Component: component.Name, Data: c.Codec().Append(nil, value)}
		return w.Command(world.Command{Entity: e.ID, Write: write, Held: held})
	}
	if err := c.commands.makeRoom(component, value); err != nil {
		return err
	}
	if held {
		if err := w.Command(world.Command{Entity: e.ID, Held: true}); err != nil {
			return err
		}
	}
	component.Put(e, value)
	if component.Sharing != world.Private {
		w.Touch(e)
	}
	return nil
}

// globalColumn is one of the game's globals.
type globalColumn struct {
	commands *commands
	global   *world.Declaration
}

func (g globalColumn) Codec() *codec.Codec        { return g.global.Codec }
func (g globalColumn) Value(ecs.ID) reflect.Value { return g.commands.world.Globals[g.global.Index] }
func (globalColumn) Remove(ecs.ID) error          { return errNotRemovable }

func (g globalColumn) Write(_ ecs.ID, edit func(reflect.Value) error) error {
	if err := g.commands.countWrite(); err != nil {
		return err
	}
	value, err := edited(g.Codec().Type, g.Value(0), edit)
	if err != nil {
		return err
	}
	data := g.Codec().Append(nil, value)
	switch {
	case bytes.Equal(data, g.Codec().Append(nil, g.Value(0))):
		return nil
	case g.commands.world.Client:
		return world.ErrServerOnly
	}
	return g.commands.world.Command(world.Command{Write: &world.Write{Component: g.global.Name, Data: data}})
}

// viewColumn is one of the game's views, such as "orrery:player".
type viewColumn struct {
	commands *commands
	view     *world.View
}

func (v viewColumn) Codec() *codec.Codec { return v.view.Codec }
func (viewColumn) Remove(ecs.ID) error   { return errNotRemovable }

func (v viewColumn) Value(entity ecs.ID) reflect.Value {
	value := componentColumn{v.commands, v.view.Of}.Value(entity)
	if !value.IsValid() {
		return value
	}
	shown := reflect.New(v.view.Codec.Type)
	v.view.Show(shown, value)
	return shown
}

func (v viewColumn) Write(ecs.ID, func(reflect.Value) error) error {
	return fmt.Errorf("it only shows %s:%s, so write that", v.commands.world.Game.Name, v.view.Of.Name)
}

// poseColumn is "orrery:pose", straight from the bodies.
type poseColumn struct{ *commands }

func (poseColumn) Codec() *codec.Codec { return poses.Codec }
func (poseColumn) Remove(ecs.ID) error { return errNotRemovable }

func (p poseColumn) Value(entity ecs.ID) reflect.Value {
	e := p.entity(entity)
	if e == nil || e.Body == nil {
		return reflect.Value{}
	}
	p.pose = e.Pose()
	return reflect.ValueOf(&p.pose)
}

func (p poseColumn) Write(entity ecs.ID, edit func(reflect.Value) error) error {
	if err := p.countWrite(); err != nil {
		return err
	}
	e, err := p.loose(entity)
	if err != nil || !e.Simulated { // what a client does not predict, the server moves
		return err
	}
	pose := e.Pose()
	if err := edit(reflect.ValueOf(&pose)); err != nil {
		return err
	}
	if err := p.checkPlace(pose.Motion()); err != nil || pose == e.Pose() {
		return err
	}
	return p.world.Command(world.Command{Entity: e.ID, Pose: &pose})
}

// placeColumn is "orrery:place", straight from the frames.
type placeColumn struct{ *commands }

func (placeColumn) Codec() *codec.Codec { return places.Codec }
func (placeColumn) Remove(ecs.ID) error { return errNotRemovable }

func (p placeColumn) Value(entity ecs.ID) reflect.Value {
	e := p.entity(entity)
	if e == nil || e.Frame == nil {
		return reflect.Value{}
	}
	g := p.world.RuledGravity(e.Frame)
	return reflect.ValueOf(&place{systems.FrameID(e.ID), plugin.Gravity{Uniform: g.Uniform, Surface: g.Surface, Radius: g.Radius}})
}

func (placeColumn) Write(ecs.ID, func(reflect.Value) error) error {
	return errors.New("it says how a frame was built: use SetGravity")
}
