package journal

import (
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// Start is what a server's world began from.
type Start struct {
	Source   string // the scenario's name or file
	Sum      string // of what the scenario means
	Text     []byte // of the file, for a machine that does not have it
	Settings []string
	Saved    []byte // the world that it went on from; empty for a new one
	// Unbroken says that the server ran on as it was saved, with its players, as when a recording goes on in a new file.
	Unbroken bool
	Lasting  bool // it keeps absent players' entities
}

// Served is what a player did to a server's world. Beside Player, one field is set.
type Served struct {
	Player int // the number of the connection

	Join    *Join
	Leave   bool
	Input   *Input
	Message *wire.Value
	Tune    *Tune    // by the host, and of no player
	Bring   *int     // by the host, to a spawn point
	Saw     world.ID // a cast found that their client predicts this
}

// Join is a player's coming in.
type Join struct {
	Name, Typed string
	Identity    string // a hash, which lets nobody in
	Bot         bool
}

// Input is a player's from now on.
type Input struct {
	Words      []uint64 // empty if they are as before
	Delay, Age float64  // ticks
}

// Tune is the host's change of a tunable.
type Tune struct {
	Name  string
	Value float64
	From  uint64 // the first tick that has it
}
