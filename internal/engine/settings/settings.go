// Package settings holds what a user can tune, from a file, from --set or live.
//
// To start a program, call Resolve. To edit values by name, call Options, then
// Get, Set and Step. To keep an edit, call Update or Save. Whatever is wrong
// with a user's file or text comes back as an *Error.
package settings

import (
	"time"

	"github.com/orrery/orrery/textfile"
)

// Error is a fault in a settings file or in a typed setting.
type Error = textfile.Error

// Settings is every tunable value. Start from Default. Copies are independent,
// as Set replaces a map rather than writing to it.
type Settings struct {
	Frames     Frames
	Anchor     Anchor
	Prediction Prediction
	Arrival    Arrival
	Tick       Tick
	Server     Server
	Player     Player
	Window     Window
	Sound      Sound
	Plugins    Plugins
	// Keys holds the rebound actions, in lower case, and their key names as typed.
	// An action that is absent keeps its usual keys; one with an empty list has none.
	Keys map[string][]string
	// Tunables holds values for a game's own, by their names in lower case.
	Tunables map[string]Typed
}

// Frames tunes physics scenes and their floating origins.
type Frames struct {
	PoolSize             int
	OriginShiftThreshold float64 // m; +Inf is off
	OriginShiftStep      float64 // m
}

// Anchor tunes render origins.
type Anchor struct {
	Threshold     float64 // m at 64 px/m; +Inf is off
	Step          float64 // m at 64 px/m
	ShiftChildren bool
}

// MaxInputDelay is a quarter of a second, in ticks at the usual rate.
const MaxInputDelay = 15

// Prediction tunes prediction and interpolation.
type Prediction struct {
	Hold             bool
	ErrorFade        time.Duration // half-life
	MaxExtrapolation time.Duration
	InputDelay       int // ticks
}

// Arrival tunes how streamed entities are taken in.
type Arrival struct {
	Enabled          bool
	MaxPerFrame      int
	Budget           time.Duration
	MaxDeferredLoads int
}

// Tick tunes the fixed step.
type Tick struct {
	Rate int // ticks/s
}

// Server tunes what a server gives its clients.
type Server struct {
	MaxPlayers    int
	MaxPerAddress int // connections; zero is half of MaxPlayers
	Bandwidth     int // bytes/s of snapshots per client
}

// Player is who is playing.
type Player struct {
	Name string // empty until the player picks one
}

// Window tunes the client's window.
type Window struct {
	Fullscreen      bool
	UIScale         float64
	ShowHelp        bool
	LateRenderScale float64
}

// Sound tunes what a client plays.
type Sound struct {
	Volume float64 // from 0 to 1
}

// Plugins says which plugins a client runs.
type Plugins struct {
	FromServer bool
}

// Default returns the settings of a user who has changed nothing.
func Default() Settings {
	return Settings{
		Frames:     Frames{PoolSize: 8, OriginShiftThreshold: 2048, OriginShiftStep: 1024},
		Anchor:     Anchor{Threshold: 256, Step: 128, ShiftChildren: true},
		Prediction: Prediction{Hold: true, ErrorFade: 70 * time.Millisecond, MaxExtrapolation: 250 * time.Millisecond},
		Arrival:    Arrival{Enabled: true, MaxPerFrame: 256, Budget: 2 * time.Millisecond, MaxDeferredLoads: 64},
		Tick:       Tick{Rate: 60},
		Server:     Server{MaxPlayers: 128, Bandwidth: 24000},
		Window:     Window{UIScale: 1, ShowHelp: true, LateRenderScale: 0.7},
		Sound:      Sound{Volume: 0.8},
		Plugins:    Plugins{FromServer: true},
	}
}
