package pluginhost

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Game is what plugins build a game of their own with. Package plugin describes the methods.
// Every name has its plugin's prefix, and every number is finite.
type Game interface {
	// Column returns a component by its full name, and Global a global, or nil.
	Column(name string) Column
	Global(name string) Column
	// What these two add lasts until all who asked for it have released it.
	Declare(name string, outline []codec.Field, sharing plugin.Sharing) (release func(), err error)
	AddAction(action plugin.Action) (release func(), err error)
	// AppendEntities appends those that may have all of some components, in the same order on every side.
	AppendEntities(dst []ecs.ID, names []string, simulated bool) []ecs.ID

	Input(pawn ecs.ID, action string) (held, pressed bool, aim [2]float64)
	Create(by ecs.ID, kind plugin.Kind, at plugin.Motion) (ecs.ID, error)
	Inspect(entity ecs.ID) plugin.Entity
	Find(id plugin.SharedID) ecs.ID
	Players() []plugin.Player
	Cast(by ecs.ID, from, to [2]float64) (plugin.Struck, bool)
	Hits() []plugin.Hit
	Convert(motion plugin.Motion, to systems.FrameID) (plugin.Motion, bool)
	Send(name, player string, data []byte) error
	Show(panel plugin.Panel)
}

const (
	maxDeclarations = 32 // components and actions of one plugin
	maxRows         = 32
	maxLine         = 100 // characters in a panel or the help
)

var (
	validName = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

	actions = codec.Of[plugin.Action]()
	kinds   = codec.Of[plugin.Kind]()
	panels  = codec.Of[plugin.Panel]()
)

// takeValue reads a field that is in the engine's encoding.
func takeValue[T any](r *abi.Reader, encoding codec.Typed[T]) (value T, err error) {
	const longest = 16 << 10
	data := r.Bytes()
	if len(data) > longest {
		return value, fmt.Errorf("it takes over %d bytes", longest)
	}
	if encoding.Read(data, &value) != nil {
		return value, errNotFinite // the one way in which package plugin writes what cannot be read
	}
	return value, nil
}

// play answers the requests that change the game.
func (in *instance) play(op abi.Op, r *abi.Reader) {
	switch op {
	case abi.Declare:
		in.answerError(in.declare(r))
	case abi.Open:
		in.answerError(in.open(r))
	case abi.OpenEncoded:
		in.answerError(in.openEncoded(r))
	case abi.Set:
		alias := r.Text()
		in.refused(nameOf(alias), in.set(alias, abi.Take[ecs.ID](r), r.Bytes()))
	case abi.Remove:
		alias := r.Text()
		in.refused(nameOf(alias), in.remove(alias, abi.Take[ecs.ID](r)))
	case abi.AddAction:
		in.answerError(in.addAction(r))
	case abi.Create:
		entity, err := in.create(abi.Take[ecs.ID](r), abi.Take[plugin.Motion](r), r)
		in.answerError(err)
		in.answer = abi.Put(in.answer, entity)
	case abi.Listen:
		in.listen(abi.Take[uint64](r), r.Text())
	case abi.Send:
		in.answerError(in.host.options.Game.Send(in.name+":"+r.Text(), r.Text(), r.Bytes()))
	case abi.Show:
		in.refused("Show", in.show(r))
	default:
		in.look(op, r)
	}
}

// look answers the requests that change nothing.
func (in *instance) look(op abi.Op, r *abi.Reader) {
	switch game := in.host.options.Game; op {
	case abi.Input:
		held, pressed, aim := game.Input(abi.Take[ecs.ID](r), in.name+":"+r.Text())
		in.answer = abi.Put(abi.Put(abi.Put(in.answer, held), pressed), aim)
	case abi.Inspect:
		e := game.Inspect(abi.Take[ecs.ID](r))
		in.answer = abi.PutString(abi.PutString(abi.Put(abi.Put(in.answer, e.ID), e.Simulated), e.Kind), e.Name)
	case abi.Find:
		in.answer = abi.Put(in.answer, game.Find(abi.Take[plugin.SharedID](r)))
	case abi.Players:
		for _, p := range game.Players() {
			in.answer = abi.Put(abi.Put(abi.PutString(in.answer, p.Name), p.Pawn), p.Self)
		}
	case abi.Cast:
		if by, from, to := abi.Take[ecs.ID](r), abi.Take[[2]float64](r), abi.Take[[2]float64](r); finite(from[0], from[1], to[0], to[1]) {
			struck, found := game.Cast(by, from, to)
			in.answer = abi.Put(abi.Put(in.answer, found), struck)
		}
	case abi.Hits:
		for _, hit := range game.Hits() {
			in.answer = abi.Put(in.answer, hit)
		}
	case abi.Convert:
		if motion, to := abi.Take[plugin.Motion](r), abi.Take[systems.FrameID](r); finiteMotion(motion) {
			converted, found := game.Convert(motion, to)
			in.answer = abi.Put(abi.Put(in.answer, found), converted)
		}
	default:
		in.faultf("there is no request %d", op)
	}
}

// own returns the full name of something that the plugin adds.
func (in *instance) own(what, name string) (string, error) {
	if !validName.MatchString(name) {
		return "", fmt.Errorf("the %s %.40q needs a name of 1 to 32 lower-case letters, digits or '_'", what, name)
	}
	return in.name + ":" + name, nil
}

// hold keeps a declaration, which add makes, until the plugin is released.
func (in *instance) hold(what, name string, add func(fullName string) (release func(), err error)) error {
	fullName, err := in.own(what, name)
	switch {
	case err != nil:
		return err
	case in.held[what+name] != nil:
		return fmt.Errorf("the %s %q is declared twice", what, name)
	case len(in.held) == maxDeclarations:
		return fmt.Errorf("a plugin has at most %d components and actions", maxDeclarations)
	}
	release, err := add(fullName)
	if err == nil {
		in.held[what+name] = release
	}
	return err
}

func (in *instance) addAction(r *abi.Reader) error {
	action, err := takeValue(r, actions)
	if err != nil {
		return err
	}
	return in.hold("action", action.Name, func(name string) (func(), error) {
		action.Name = name
		action.Help = line(action.Help)
		action.Keys = action.Keys[:min(len(action.Keys), 4)]
		return in.host.options.Game.AddAction(action)
	})
}

func (in *instance) create(by ecs.ID, at plugin.Motion, r *abi.Reader) (ecs.ID, error) {
	kind, err := takeValue(r, kinds)
	if err != nil || !finiteMotion(at) {
		return 0, errNotFinite
	}
	kind.Name, err = in.own("kind", kind.Name)
	if err != nil {
		return 0, err
	}
	return in.host.options.Game.Create(by, kind, at)
}

func (in *instance) listen(id uint64, name string) {
	name = line(name)
	in.keep(id, func() { delete(in.listeners, name) })
	in.listeners[name] = id
}

// Deliver hands a message to the plugin that it is named after, if that is running and listens for it.
func (h *Host) Deliver(pluginName, name string, from plugin.Player, data []byte) {
	if s := h.find(pluginName); s != nil && s.current.listeners[name] != 0 {
		in := s.current
		in.deliver(abi.PutString(abi.Put(abi.PutString(in.invoke(in.listeners[name]), from.Name), from.Pawn), data))
	}
}

func (in *instance) show(r *abi.Reader) error {
	panel, err := takeValue(r, panels)
	switch {
	case err != nil || in.replaying:
		return err
	case in.host.options.Side != plugin.Client:
		return errors.New("only a client has a screen")
	}
	panel.Dock = min(panel.Dock, plugin.Bottom)
	panel.Title = line(panel.Title)
	panel.Rows = panel.Rows[:min(len(panel.Rows), maxRows)]
	for i, row := range panel.Rows {
		panel.Rows[i] = plugin.Row{Text: line(row.Text), Value: line(row.Value), Gauge: min(max(row.Gauge, 0), 1), Color: row.Color}
	}
	in.host.options.Game.Show(panel)
	return nil
}
