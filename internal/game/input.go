package game

// Full is the value of an axis that is pushed all the way.
const Full = 127

// Input is the state of a player's controls for one tick.
//
// Presses are counted, modulo 16, and not flagged: a press then acts exactly
// once even if the input that first carried it is late or lost.
type Input struct {
	X, Y  int8 // right and up, in the pawn's or the ship's axes
	Roll  int8 // counter-clockwise
	Boost bool
	Brake bool

	Jumps, Uses, Travels uint8
}

// InputBits is how many bits Pack uses.
const InputBits = 38

// Pack returns the input as InputBits bits.
func (in Input) Pack() uint64 {
	return uint64(uint8(in.X)) | uint64(uint8(in.Y))<<8 | uint64(uint8(in.Roll))<<16 | bit(in.Boost)<<24 | bit(in.Brake)<<25 |
		uint64(in.Jumps&15)<<26 | uint64(in.Uses&15)<<30 | uint64(in.Travels&15)<<34
}

// UnpackInput undoes Pack. Any bits make a valid input.
func UnpackInput(bits uint64) Input {
	return Input{
		X: max(int8(bits), -Full), Y: max(int8(bits>>8), -Full), Roll: max(int8(bits>>16), -Full),
		Boost: bits>>24&1 != 0, Brake: bits>>25&1 != 0,
		Jumps: uint8(bits >> 26 & 15), Uses: uint8(bits >> 30 & 15), Travels: uint8(bits >> 34 & 15),
	}
}

// Released returns the input with nothing held, and no new press.
func (in Input) Released() Input { return Input{Jumps: in.Jumps, Uses: in.Uses, Travels: in.Travels} }

// held returns the input without its counts of presses.
func (in Input) held() Input {
	in.Jumps, in.Uses, in.Travels = 0, 0, 0
	return in
}

func axis(value int8) float64 { return float64(value) / Full }

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
