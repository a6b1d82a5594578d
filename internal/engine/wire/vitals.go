package wire

// Vitals is how play has gone for a client since it last said, which is about once a second.
// Real times are Measured, so that the traffic of a run on virtual time repeats.
type Vitals struct {
	Tick   uint64 // the client's, at the end
	Span   Micros // the game time covered
	Hidden Micros // the part of that for which a browser had the tab out of sight
	Frames uint16 // drawn in the rest of it

	// These are the largest of any one drawn frame.
	Interval     Micros   // game time since the frame before
	Cost         Measured // real time, drawing included
	Admit        Measured // the part of Cost spent on arrivals
	ServerTick   Measured
	Jitter       Micros
	Silence      Micros
	Backlog      uint32 // entities and blobs still to come in
	Slip         uint32 // µm
	VisibleError uint32 // µm
	MomentError  uint32 // µm

	RoundTrip Micros // the median over the drawn frames; zero until one has been measured

	// These are counts.
	Snapshots, Lost, Corrections, Mispredictions uint16
	LateInputs, Resyncs, Failures                uint16

	Loading  bool   // for some of the time
	Platform string // such as "js/wasm"; only the first that a world hears has it
	Mistake  string // one that the client has found in a predicted rule, in words, or empty
}

// MistakeLength is the most characters in the words for a mistake.
const MistakeLength = 400

// Event is one of a game's events that happened to the player, for their own recording.
type Event struct {
	Name, Detail string
	Goal         bool
}
