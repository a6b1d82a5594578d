package world

import (
	"math"
	"reflect"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
)

// controlStore is the section that says who steers an entity: its driver, the id of its next spawn, and its input.
type controlStore struct{}

// controlWords is how many come before the input.
const controlWords = 2

func (controlStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.Driver == 0 && e.NextSpawn == 0 {
		return dst, false
	}
	dst = append(dst, uint64(e.Driver), uint64(e.NextSpawn))
	return append(dst, e.Input...), true
}

func (controlStore) load(e *Entity, words []uint64, _ *codec.Codec) error {
	if len(words) < controlWords {
		return codec.ErrMalformed
	}
	e.Driver, e.NextSpawn = ID(words[0]), ID(words[1])
	e.ResetInput(words[controlWords:])
	return nil
}

func (controlStore) clear(e *Entity) error {
	e.Driver, e.NextSpawn = 0, 0
	e.ResetInput(nil)
	return nil
}

// DriverIn returns the driver that some sections name.
func DriverIn(sections []uint64) ID {
	if words, _ := findSection(sections, controlSection); len(words) > 0 {
		return ID(words[0])
	}
	return 0
}

// InputIn returns the input that some sections hold.
func InputIn(sections []uint64) []uint64 {
	words, _ := findSection(sections, controlSection)
	return words[min(len(words), controlWords):]
}

// SetDriver says which player's entity steers this one.
func (e *Entity) SetDriver(driver ID) {
	e.willChange()
	e.Driver = driver
}

// drive is what a server's own rule does to a body's velocity, tick after tick. A client cannot run that rule, and does
// this in its place. Without it, a creature that presses on a player would give way on the client, and never on the server.
type drive struct {
	// Values are for the velocity's x and y, and for the spin. Each is added or, where Sets says so, takes the place of what was.
	Values [3]float64
	Sets   [3]bool
	Late   bool // the rule runs after the physics
}

// driving is what is known of an entity's drive.
type driving struct {
	drive
	steady     bool   // it has gone on for two ticks, so it is no single shove
	tick       uint64 // the last in which the server's rule set the velocity
	set, added [3]float64
}

func speeds(state physics.State) [3]float64 {
	return [3]float64{state.Velocity[0], state.Velocity[1], state.Spin}
}

// SetMotion moves a body within its frame's physics scene. A client leaves what it does not simulate to the server.
func (e *Entity) SetMotion(state physics.State) error {
	w := e.World
	switch {
	case e.In() == nil:
		return nil
	case !e.Movable():
		return w.Guard.refuse(e, "motion", "it has no body, is static or follows a script; Teleport moves a static body")
	case !e.Simulated || e.stopIfImpossible(state):
		return nil
	}
	before := e.Body.SimState()
	if rule := w.runningRule(); rule != nil && !rule.Predicted {
		e.noteDrive(before, state, rule.Phase > systems.Tick)
	}
	if state == before { // setting it would keep the body awake
		return nil
	}
	return e.Body.SetSimState(state)
}

// noteDrive tells a rule that sets a speed from one that adds to it, by which of the two has changed less since the last tick.
func (e *Entity) noteDrive(before, after physics.State, late bool) {
	tick := e.World.Step.Tick
	if e.driving == nil {
		e.driving = &driving{}
	}
	d := e.driving
	if d.tick != tick {
		d.steady = d.tick+1 == tick
	}
	d.tick, d.Late = tick, late
	for i, set := range speeds(after) {
		added := set - speeds(before)[i]
		setChange, addedChange := math.Abs(set-d.set[i]), math.Abs(added-d.added[i])
		switch {
		case e.Steerer() != 0: // holding its speed would undo its player's input
			d.Sets[i] = false
		case d.steady && setChange != addedChange:
			d.Sets[i] = setChange < addedChange
		}
		d.set[i], d.added[i] = set, added
		d.Values[i] = added
		if d.Sets[i] {
			d.Values[i] = set
		}
	}
}

// applyDrives does a client's stand-in for the server's rules that run before the physics, or for those after it.
func (w *World) applyDrives(late bool) {
	for _, e := range w.Predicted {
		d := e.driving
		if d == nil || d.Late != late || !e.Movable() || e.In() == nil {
			continue
		}
		state := e.Body.SimState()
		now := speeds(state)
		for i, value := range d.Values {
			if d.Sets[i] {
				now[i] = value
			} else {
				now[i] += value
			}
		}
		if now != speeds(state) {
			state.Velocity, state.Spin = mgl64.Vec2{now[0], now[1]}, now[2]
			must(e.Body.SetSimState(state))
		}
	}
}

type driveStore struct{}

var drives = codec.Of[drive]()

func (driveStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	d := e.driving
	if d == nil || !e.World.Client && (!d.steady || d.tick != e.World.Step.Tick) {
		return dst, false
	}
	if d.Values == [3]float64{} && d.Sets == [3]bool{} {
		return dst, false
	}
	return drives.AppendWords(dst, reflect.ValueOf(&d.drive)), true
}

func (driveStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	e.driving = &driving{steady: true, tick: e.World.Step.Tick}
	return reader.ReadWords(words, reflect.ValueOf(&e.driving.drive))
}

func (driveStore) clear(e *Entity) error {
	e.driving = nil
	return nil
}
