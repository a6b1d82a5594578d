package rules

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/sim"
)

// Full is the value of an axis that is pushed all the way.
const Full = 127

// Held is the controls that act for as long as they are held.
type Held struct {
	X, Y         int8 // right and up, in the pawn's or the ship's axes
	Roll         int8 // counter-clockwise
	Boost, Brake bool
}

// Input is a player's controls for one tick.
type Input struct {
	Held
	Jump, Use, Travel, Grab, Throw, Restart sim.Press
	Aim                                     int16 // of a throw, from the pawn's right; 1<<15 is half a turn

	Cut, Build bool     // the tool's two triggers, which also dig and fill
	Point      [2]int16 // where the tool is aimed: from the pawn's middle and in its axes, in steps of PointStep
}

// Controls is the game's input.
var Controls = sim.NewInput[Input](Game).Bot(Wander)

// Axis returns the value of an axis that is pushed by a share, from -1 to 1.
func Axis(share float64) int8 { return int8(math.Round(fmath.Clamp(share, -1, 1) * Full)) }

func axis(value int8) float64 { return float64(max(value, -Full)) / Full }

// Wander walks to and fro, and jumps now and then.
func Wander(seconds, delta float64) Input {
	const jumpEvery = 1.7 // s
	in := Input{Jump: math.Mod(seconds, jumpEvery) < delta}
	if swing := math.Sin(seconds * 1.9); math.Abs(swing) > 0.3 {
		in.X = Axis(math.Copysign(1, swing))
	}
	return in
}
