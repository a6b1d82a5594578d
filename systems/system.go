package systems

import (
	"errors"
	"strconv"
)

// Phase is a part of the tick. Phases run in increasing order, and the zero value is [Tick].
type Phase int8

// The seven phases of a tick, and the place of the stages that follow them.
const (
	NetworkReceive   Phase = iota - 2 // read what came in, and update entities from it
	PreTick                           // due timers; turn inputs into intent
	Tick                              // the game's rules and physics
	PostTick                          // crossings, despawns, whatever follows from the step
	Tracking                          // the spatial index, and what each client now sees
	NetworkSend                       // encode and send
	AsyncIntegration                  // take in what background workers finished
	DrawnFrame                        // no phase of a tick: where a [Stage] is listed
)

// String returns the name of the phase's constant.
func (p Phase) String() string {
	if p < NetworkReceive || p > DrawnFrame {
		return "Phase(" + strconv.Itoa(int(p)) + ")"
	}
	return [...]string{
		"NetworkReceive", "PreTick", "Tick", "PostTick", "Tracking", "NetworkSend", "AsyncIntegration", "DrawnFrame",
	}[p-NetworkReceive]
}

// Step tells a system which tick it runs in.
type Step struct {
	Tick      uint64
	Delta     float64 // seconds
	Replaying bool    // the tick has run before, so effects and events must not fire again
}

// System is one named piece of a tick's work.
type System struct {
	Name        string
	Description string // one line
	Phase       Phase  // ignored when the system is placed by another, whose phase it takes
	Predicted   bool   // runs in replays too; whatever replaces a predicted system is predicted
	Run         func(Step)
}

// Relation says how a [Place] stands to its target.
type Relation uint8

// The relations. The zero value is the end of the system's own phase.
const (
	AtEnd Relation = iota
	Preceding
	Following
	Replacing
)

// Place is where a system goes in the running order.
type Place struct {
	Relation Relation
	Target   string // a system's full name
}

// Before is the place just ahead of the named system.
func Before(target string) Place { return Place{Preceding, target} }

// After is the place just behind the named system and whatever replaces it.
func After(target string) Place { return Place{Following, target} }

// InsteadOf is the place right behind the named system, which is disabled for as long as the place is held.
func InsteadOf(target string) Place { return Place{Replacing, target} }

// Errors that [Scope.Insert] wraps.
var (
	ErrUnknownSystem = errors.New("unknown system")
	ErrNameTaken     = errors.New("name already taken")
)
