package world

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// mostWrites bounds what plugins can have the engine keep until a phase ends, or put in a recording.
const mostWrites = 1 << 18 // a tick

var (
	poseFields  = codec.Fields(reflect.TypeFor[Pose]())
	placeFields = codec.Fields(reflect.TypeFor[Place]())

	errNotRemovable = errors.New("a plugin adds and removes only the components that plugins declare")
)

func (c *commands) Column(name string) pluginhost.Column {
	w := c.world
	for _, d := range slices.Backward(w.declaredLast) { // during a reload there may be two of a name
		if d.Name == name {
			return d
		}
	}
	switch name {
	case "orrery:pose":
		return poseColumn{c}
	case "orrery:place":
		return placeColumn{c}
	}
	if own, isGames := strings.CutPrefix(name, w.Game.Name+":"); isGames {
		if d := w.Game.Find(SortComponent, own); d != nil {
			return gameColumn{c, w.Game.Components[d.Index]}
		}
	}
	return nil
}

func (c *commands) AppendEntities(dst []ecs.ID, names []string, simulated bool) []ecs.ID {
	w := c.world
	var of column = typed[*Entity]{w.entities}
	for _, name := range names {
		switch found := c.Column(name).(type) {
		case *PluginComponent:
			of = pluginColumn{of, found}
		case gameColumn:
			of = w.columns[found.Index]
		}
	}
	for e := range w.visit(of, simulated) {
		dst = append(dst, e.Handle)
	}
	return dst
}

// pluginColumn narrows a column's holders to those of a plugin's component.
type pluginColumn struct {
	column
	only *PluginComponent
}

func (p pluginColumn) appendHolders(dst []*Entity, w *World) []*Entity {
	for _, handle := range p.only.values.AppendIDs(nil) {
		dst = append(dst, *w.entities.Get(handle))
	}
	return dst
}

// writable counts a write to an entity.
func (c *commands) writable(handle ecs.ID) (*Entity, error) {
	c.writes++
	switch e := c.entity(handle); {
	case c.judging:
		return nil, errJudging
	case c.writes > mostWrites:
		return nil, fmt.Errorf("plugins write at most %d times a tick", mostWrites)
	case e == nil || e.In() == nil:
		return nil, fmt.Errorf("there is no entity %v", handle)
	default:
		return e, nil
	}
}

func memoryOf(pointer reflect.Value) []byte {
	if !pointer.IsValid() || pointer.IsNil() {
		return nil
	}
	return unsafe.Slice((*byte)(pointer.UnsafePointer()), pointer.Type().Elem().Size())
}

// gameColumn is one of the game's components.
type gameColumn struct {
	commands *commands
	*Component
}

func (g gameColumn) Fields() []codec.Field { return codec.Fields(g.Codec.Type) }
func (gameColumn) Remove(ecs.ID) error     { return errNotRemovable }

func (g gameColumn) Memory(entity ecs.ID) []byte {
	return memoryOf(g.commands.world.columns[g.Index].pointer(entity))
}

func (g gameColumn) Write(entity ecs.ID, edit func([]byte)) error {
	e, err := g.commands.writable(entity)
	switch {
	case err != nil:
		return err
	case !g.Value(e).IsValid():
		return errNotRemovable
	case g.fixed:
		return fmt.Errorf("the %s is sent once, and does not change", g)
	case e.World.Client && (g.Sharing == Interpolated || !e.Simulated):
		return nil
	}
	edited := reflect.New(g.Codec.Type)
	edited.Elem().Set(g.Value(e).Elem())
	edit(memoryOf(edited))
	if bytes.Equal(memoryOf(edited), g.Memory(entity)) {
		return nil
	}
	return e.World.command(Command{Entity: e.ID, Write: &Write{g.Name, g.Codec.Append(nil, edited)}})
}

// poseColumn is "orrery:pose", straight from the bodies.
type poseColumn struct{ *commands }

func (poseColumn) Fields() []codec.Field { return poseFields }
func (poseColumn) Remove(ecs.ID) error   { return errNotRemovable }

func (p poseColumn) Memory(entity ecs.ID) []byte {
	e := p.entity(entity)
	if e == nil || e.Body == nil || e.In() == nil {
		return nil
	}
	p.pose = p.world.poseOf(e.Body)
	return memoryOf(reflect.ValueOf(&p.pose))
}

func (p poseColumn) Write(entity ecs.ID, edit func([]byte)) error {
	e, err := p.loose(entity)
	if err == nil {
		_, err = p.writable(entity)
	}
	if err != nil || !e.Simulated {
		return err
	}
	was := p.world.poseOf(e.Body)
	pose := was
	edit(memoryOf(reflect.ValueOf(&pose)))
	if err := p.checkPlace(pose.motion()); err != nil || pose == was {
		return err
	}
	return p.world.command(Command{Entity: e.ID, Pose: &pose})
}

func (p Pose) motion() plugin.Motion {
	return plugin.Motion{Frame: systems.FrameID(p.Frame), Position: p.Position, Velocity: p.Velocity, Angle: p.Angle, Spin: p.Spin}
}

// placeColumn is "orrery:place".
type placeColumn struct{ *commands }

func (placeColumn) Fields() []codec.Field { return placeFields }
func (placeColumn) Remove(ecs.ID) error   { return errNotRemovable }

func (p placeColumn) Memory(entity ecs.ID) []byte {
	return memoryOf(reflect.ValueOf(p.world.places.Get(entity)))
}

func (placeColumn) Write(ecs.ID, func([]byte)) error {
	return errors.New("orrery:place says how a frame was built: use SetGravity")
}
