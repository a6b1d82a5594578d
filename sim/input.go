package sim

import (
	"reflect"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
)

// Press is a field of an input that is true for exactly one tick after a press,
// even if the packet that first carried it is late or lost.
type Press bool

// Input is a player's controls for one tick. They are sampled, sent, repeated and recorded.
type Input[T any] opaque.Of[world.Input]

func (in *Input[T]) open() *world.Input { return opaque.Open((*opaque.Of[world.Input])(in)) }

// NewInput declares a game's one input: a struct of at most 60 numbers, booleans and presses.
// A client can send any finite value of the type, so rules should clamp what they read.
func NewInput[T any](g *Game) *Input[T] {
	return (*Input[T])(opaque.Hide(world.DeclareInput(g.open(), reflect.TypeFor[T](), reflect.TypeFor[Press]())))
}

// Of returns this tick's controls of the player who has an entity, and zero for any other entity.
func (in *Input[T]) Of(e *Entity) (controls T) {
	in.open().Read(e.open(), reflect.ValueOf(&controls))
	return controls
}

// SeenBy has a field of the input, such as "Aim" or "Held.X", passed on only to the other players for whom sees is true.
// The rest predict that player as if the field were zero.
func (in *Input[T]) SeenBy(field string, sees func(viewer *Player, e *Entity) bool) *Input[T] {
	in.open().Restrict(field, audience(sees))
	return in
}

// Bot sets what the bots of a load test do, some seconds into a script that they start at different times.
// Delta is the time since the last call.
func (in *Input[T]) Bot(controls func(seconds, delta float64) T) *Input[T] {
	in.open().Bot = func(seconds, delta float64) reflect.Value { return reflect.ValueOf(new(controls(seconds, delta))) }
	return in
}
