package world

import "reflect"

const (
	// MaxInputWords keeps a tick's input, at its longest, well within a datagram.
	MaxInputWords = 64
	// pressCycle is where a count of presses wraps.
	pressCycle = 16
)

// Input is the type of a player's controls for one tick.
//
// As words, presses are counted and not flagged: a press then acts exactly once,
// even if the input that first carried it is late or lost.
type Input struct {
	Declaration
	// Bot gives the controls of a player that has no world to look at, or is nil.
	Bot func(seconds, delta float64) reflect.Value

	game    *Game
	presses []bool // for each word
}

// DeclareInput gives a game its input. Fields of the type press are presses.
func DeclareInput(g *Game, t, press reflect.Type) *Input {
	in := &Input{game: g}
	g.Declare(&in.Declaration, SortInput, "input", t)
	in.Codec = in.Codec.Finite()
	leaves, fixed := in.Codec.Leaves()
	if !fixed || len(leaves) > MaxInputWords-pluginWords {
		g.Refuse("the input %s must be at most %d numbers and flags, with no string, slice or pointer", t, MaxInputWords-pluginWords)
	}
	for _, leaf := range leaves {
		in.presses = append(in.presses, leaf == press)
	}
	g.Input = in
	return in
}

// Len returns the words in an input: the game's, of which a nil Input has none, and then the plugins'.
func (in *Input) Len() int {
	if in == nil {
		return pluginWords
	}
	return len(in.presses) + pluginWords
}

// Apply puts controls in place of an input's, and counts their presses. No controls let go of everything.
// With keep, what was held stays so, for a tap that no tick has seen yet.
func (in *Input) Apply(input []uint64, controls reflect.Value, keep bool) {
	if in == nil {
		return
	}
	var buffer [MaxInputWords]uint64
	words := buffer[:min(len(input), len(in.presses))]
	if controls.IsValid() {
		words = in.Codec.AppendWords(buffer[:0], controls)
	}
	for i, word := range words {
		switch {
		case in.presses[i]:
			input[i] = (input[i] + word) % pressCycle
		case word != 0 || !keep:
			input[i] = word
		}
	}
}

// Release lets go of everything in an input.
func (in *Input) Release(input []uint64) {
	in.Apply(input, reflect.Value{}, false)
	if len(input) == in.Len() {
		PluginInput(input)[HeldWord] = 0
	}
}

// Valid reports whether words are an input, with every number finite and in its type's range.
func (in *Input) Valid(words []uint64) bool {
	return len(words) == in.Len() && (in == nil || in.read(nil, words, words, reflect.New(in.Codec.Type)) == nil)
}

// Read fills in an entity's controls for this tick. Those of one without a player are left zero.
func (in *Input) Read(e *Entity, pointer reflect.Value) {
	if e != nil && len(e.Input) == in.Len() {
		_ = in.read(e.World.inputRoom[:], e.Input, e.inputBefore(), pointer) // checked as it came in
	}
}

// read uses the memory of room, which may be nil.
func (in *Input) read(room, now, before []uint64, pointer reflect.Value) error {
	words := room[:0]
	words = append(words, now[:len(in.presses)]...)
	for i, press := range in.presses {
		if press {
			words[i] = min(now[i]^before[i], 1)
		}
	}
	return in.Codec.ReadWords(words, pointer)
}

// SetInput gives an entity its input for this tick.
func (e *Entity) SetInput(words []uint64) {
	if len(e.Input) != len(words) {
		e.ResetInput(words)
	}
	copy(e.inputBefore(), e.Input)
	copy(e.Input, words)
}

// ResetInput gives an entity an input in which nothing has just been pressed.
func (e *Entity) ResetInput(words []uint64) {
	if len(e.Input) != len(words) {
		e.Input = make([]uint64, len(words), 2*len(words))
	}
	copy(e.Input, words)
	copy(e.inputBefore(), words)
}

func (e *Entity) inputBefore() []uint64 { return e.Input[len(e.Input):cap(e.Input)] }

// EndPresses sets the presses in some controls to false.
func (in *Input) EndPresses(controls reflect.Value) {
	if in != nil && controls.IsValid() {
		words := in.Codec.AppendWords(nil, controls)
		_ = in.read(nil, words, words, controls) // a NaN is left for the client to refuse
	}
}
