package journal

import (
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// Notes is what a report needs of a drawn frame or a server's tick beside its Measures, and is stored with those.
// It names everything in words, so a report is made without the game. Players go by the number of their connection.
type Notes struct {
	Scenario string // in a world's first frame

	Joined    []Joined
	Left      []Left
	Vitals    []PlayerVitals
	Positions []Position // of every player, about once a second
	Rides     []Position // of those aboard something that moves, in the frame around that
	Outlines  []Outline  // before a frame's first position, and again once it has changed

	Declared []EventType // in a world's first frame, and again when a goal's steps change
	Events   []GameEvent
	Tuned    []Tuned

	Mistakes []string // that a client has found in predicted rules
}

// Joined is a player's coming into a world.
type Joined struct {
	Player   int
	Name     string
	Identity string // a hash that is the same when they come back; may be empty
	Bot      bool
}

// Left is the end of a player's connection.
type Left struct {
	Player int
	Reason string
}

// PlayerVitals is what a player's client has told the server.
type PlayerVitals struct {
	Player int
	wire.Vitals
}

// Position is a point in a frame's own coordinates, in metres.
type Position struct {
	Player int // zero for nobody
	Frame  world.ID
	X, Y   float64
}

// Outline is the solid parts of a frame, in its own coordinates.
type Outline struct {
	Frame world.ID
	Name  string
	Part  uint64 // the key of a body, such as a chunk of ground, whose earlier lines these replace; zero is the frame's edge
	Lines []Line
}

// Line is a run of points.
type Line struct {
	Points [][2]float64
	Closed bool
	Radius float64 // m all round it, so that one point is a circle
}

// EventType is one of the events that a game declares.
type EventType struct {
	Name  string
	Goal  bool
	Steps []string // of a goal that has several, in order
}

// GameEvent is one firing of an event.
type GameEvent struct {
	Name, Detail string
	Goal         bool
	Placed       bool // it has a position
	Position
	More int // firings beside this one, in a tick that had too many to tell apart
}

// Tuned is a tunable's value from now on.
type Tuned struct {
	Name, Unit string
	Value      float64
}

// Size returns about how many bytes the notes take. It takes nil.
func (n *Notes) Size() (size int) {
	const each = 100
	if n == nil {
		return 0
	}
	for _, outline := range n.Outlines {
		for _, line := range outline.Lines {
			size += 16 * len(line.Points)
		}
	}
	return size + each*(len(n.Joined)+len(n.Vitals)+len(n.Positions)+len(n.Rides)+len(n.Events))
}
