// Package journal is all that happens to a client's world, one drawn frame at a time.
//
// A live client writes it. Another can follow it to show what the first one showed, without
// running a rule, or can run the rules on it again and compare hashes. Recordings store
// these types by field name, so add fields freely, and rename none.
package journal

import (
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// Plan is what the clocks decided for one drawn frame.
type Plan struct {
	Now time.Duration
	prediction.Steps
	Remote float64 // the time, in ticks, at which things that are not predicted are drawn
}

// Frame is one drawn frame.
type Frame struct {
	Plan   Plan
	Events []Event
	Drawn  []Drawn  // every entity whose drawn pose does not follow from the server's updates alone
	Hashes []uint32 // of all that was predicted, for each of the plan's ticks
	Gauges Gauges
	Notes  *Notes // may be nil; a recorder moves them to the Measures
	// Key says that the events build a whole world from nothing, so nothing is to fade in.
	Key bool
}

// Drawn is where an entity stood in the picture.
type Drawn struct {
	ID, In   world.ID
	State    frames.State
	Source   world.PoseSource
	Fade     prediction.Fade
	Cause    world.Cause
	Sections []uint64 `was:"Shared"` // the predicted ones, if Source says that it was predicted, or it was Written to
	Written  bool
}

// Event is one thing that the rules could not have worked out. One field is set, besides Step.
type Event struct {
	// Step places it among the drawn frame's systems, replays included.
	Step uint32

	Welcome  *wire.Welcome
	Players  *[]wire.Player
	Altered  *[]string
	Global   *wire.Value
	Message  *wire.Value
	Control  *world.ID // the player's entity
	Watch    *world.ID
	Settings *[]string // those that differ from the defaults
	Ended    *string

	// An entity is added, shown once its picture is whole, hidden, and then dropped.
	Add      *Add
	Show     *world.ID
	Hide     *world.ID
	Drop     *world.ID
	Updates  []world.Update
	AddBlob  *wire.Blob
	DropBlob *world.BlobKey
	Fired    *wire.Fired
	// Departures stands for Updates in a file, and nowhere else.
	Departures []world.Update

	// These tell what the prediction has spawned and despawned. Whoever runs the rules passes over them.
	Guessed   *world.Record
	Unguessed *world.ID

	// These are for whoever runs the rules.
	Input    *[]uint64
	Relays   []wire.Relay
	Rewind   *Rewind
	Trial    *Trial        // comes only with a Rewind
	Confirm  *world.Update // the server has spawned what the prediction did
	Release  *world.ID     // the server has confirmed what the prediction wrote to it
	Command  *world.Command
	Switches *[]string // the engine's and the game's systems that are off
	Resume   *Resume

	// These are a server's, and for whoever runs its rules.
	Start  *Start
	Served *Served
}

// Add is an entity's entry into the world.
type Add struct {
	world.Record `was:"Spawn"`
	Hidden       bool // until a Show
}

// Rewind has the client predict some entities, from their state at the end of a tick. With none, it predicts nothing.
type Rewind struct {
	Tick    uint64
	Records []world.Exact
}

// Trial has the client run some ticks several times before a Rewind, to see whether a rule gives different results.
type Trial struct {
	From       Rewind
	Until      uint64 // the last tick to run
	Difference string // in words, between the prediction and the server's state
}

// Resume is what the rules need, beside the entities and blobs, to go on from the end of a drawn frame.
type Resume struct {
	Rewind
	Frames  []FrameState
	Inputs  []PastInput
	Relays  []wire.Relay
	Guesses []Guess
}

// FrameState is what a frame has that its entity does not tell.
type FrameState struct {
	ID      world.ID
	Origin  frames.Local
	Heard   bool // the origin is the server's
	Gravity physics.Gravity
}

// PastInput is the input of a tick that may be replayed.
type PastInput struct {
	Tick       uint64
	Words      []uint64
	Delay, Age float64 // ticks
}

// Guess is an entity that the prediction has spawned or despawned.
type Guess struct {
	Record     world.Record `was:"Spawn"`
	Born, Died uint64       // ticks, or zero
	Confirmed  bool         // the server has sent its spawn
}

// Gauges is how things stand in a drawn frame, for graphs and reports.
type Gauges struct {
	RoundTrip  time.Duration
	Jitter     time.Duration // the most by which the gap between two snapshots' arrivals differed from that between their ticks, in this frame
	Loss       float64       // share of the last two seconds' snapshots
	BytesPerS  float64       // over the last second
	Lead       float64       // ticks by which the client runs ahead of the server
	Delay      time.Duration // by which what is not predicted is drawn behind what is
	Silence    time.Duration // since the last snapshot
	ServerTick time.Duration // the longest that one of its last ticks took, or started late
	FrameTime  time.Duration // the client's real time for the last drawn frame
	PoseMoves  int
	Predicted  int     // bodies
	Slip       float64 // m by which the player's entity is drawn off its predicted place
	// VisibleError is the largest offset, in metres, that is being faded from any entity.
	VisibleError float64
	// MomentError is the farthest, in metres, that anything on the screen was drawn from where the server had it
	// at the player's own moment. It is of a picture one round trip ago.
	MomentError float64

	// These are totals.
	Snapshots, Lost, Corrections, Mispredictions, LateInputs, Resyncs, Crossings int

	Hidden      bool // since the frame before, a browser has had the tab out of sight
	Loading     bool
	Progress    float64 // of loading, from 0 to 1
	Arrivals    arrival.Stats
	Awaited     int    // entities and blobs still to come in
	LastFailure string // of an arrival, or empty
}
