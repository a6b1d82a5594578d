package settings

import (
	"fmt"
	"strings"
	"time"
)

// Kind is the sort of value that a setting takes.
type Kind string

// The kinds of setting.
const (
	Switch   Kind = "switch"
	Whole    Kind = "whole number"
	Number   Kind = "number"
	Duration Kind = "duration"
	Text     Kind = "text"
)

// Option describes one setting.
type Option struct {
	Key         string
	Kind        Kind
	Min, Max    float64 // in Unit; for Text, in characters
	AllowsInf   bool    // "inf" turns it off
	Unit        string  // "m", "s", "Hz", "B/s" or none
	Description string
}

// Options lists every setting but the key bindings, in the order for a menu.
func Options() []Option {
	fields := new(Settings).fields()
	options := make([]Option, len(fields))
	for i, f := range fields {
		options[i] = f.Option
	}
	return options
}

// Range says in words what values the setting takes.
func (o Option) Range() string {
	switch o.Kind {
	case Switch:
		return "on or off"
	case Text:
		return fmt.Sprintf("up to %g characters", o.Max)
	case Duration:
		return o.format(o.Min) + " to " + o.format(o.Max)
	}
	span := strings.TrimSpace(strings.ReplaceAll(fmt.Sprintf("%g to %g %s", o.Min, o.Max, o.Unit), "e+0", "e"))
	if o.AllowsInf {
		span += ", or inf"
	}
	return span
}

// field ties an Option to its place in one Settings. The pointer that suits its Kind is set.
type field struct {
	Option
	on       *bool
	whole    *int
	number   *float64
	duration *time.Duration
	text     *string
}

func (s *Settings) fields() []field {
	return []field{
		whole("frames.pool_size", &s.Frames.PoolSize, 0, 1024, "",
			"Idle physics scenes kept for reuse"),
		orInf(number("frames.origin_shift_threshold", &s.Frames.OriginShiftThreshold, 1, 1e9, metres,
			"Distance from a scene's floating origin at which it shifts")),
		number("frames.origin_shift_step", &s.Frames.OriginShiftStep, 1, 1e9, metres,
			"Grid that floating origins snap to"),
		orInf(number("anchor.threshold", &s.Anchor.Threshold, 0.001, 1e9, metres,
			"Distance from a render origin at which it snaps, at 64 px/m")),
		number("anchor.step", &s.Anchor.Step, 0.001, 1e9, metres,
			"Grid that render origins snap to, at 64 px/m"),
		toggle("anchor.shift_children", &s.Anchor.ShiftChildren,
			"Subtract the render origin from each child in float64"),
		toggle("prediction.hold", &s.Prediction.Hold,
			"Hold frames at their simulation pose across fixed steps"),
		duration("prediction.error_fade", &s.Prediction.ErrorFade, 0, 10,
			"Half-life with which a correction fades from the picture"),
		duration("prediction.max_extrapolation", &s.Prediction.MaxExtrapolation, 0, 10,
			"How long others keep moving when snapshots stop"),
		whole("prediction.input_delay", &s.Prediction.InputDelay, 0, MaxInputDelay, "",
			"Ticks by which your input waits, so that less of the other players is a guess"),
		toggle("arrival.enabled", &s.Arrival.Enabled,
			"Spread arriving entities over drawn frames"),
		whole("arrival.max_per_frame", &s.Arrival.MaxPerFrame, 1, 1e6, "",
			"Most arrivals admitted in one drawn frame"),
		duration("arrival.budget", &s.Arrival.Budget, 1e-6, 10,
			"Time spent on arrivals in one drawn frame"),
		whole("arrival.max_deferred_loads", &s.Arrival.MaxDeferredLoads, 1, 1e5, "",
			"Most background loads under way at once"),
		whole("tick.rate", &s.Tick.Rate, 10, 240, hertz,
			"Fixed steps a second"),
		whole("server.max_players", &s.Server.MaxPlayers, 1, 4096, "",
			"Most players on a server at once"),
		whole("server.max_per_address", &s.Server.MaxPerAddress, 0, 4096, "",
			"Most connections from one address, other than the server's own; 0 is half of the players"),
		whole("server.bandwidth", &s.Server.Bandwidth, 1000, 1e8, bytesPerSecond,
			"Snapshot traffic sent to each client"),
		{Option: Option{Key: "player.name", Kind: Text, Max: 32, Description: "Name that other players see"}, text: &s.Player.Name},
		toggle("window.fullscreen", &s.Window.Fullscreen,
			"Fill the screen"),
		number("window.ui_scale", &s.Window.UIScale, 0.5, 4, "",
			"Size of text and panels"),
		number("window.late_render_scale", &s.Window.LateRenderScale, 0.25, 1, "",
			"Share of the pixels, along each side, that the world is drawn with while frames are late"),
		toggle("window.show_help", &s.Window.ShowHelp,
			"Show the panel of keys"),
		number("sound.volume", &s.Sound.Volume, 0, 1, "",
			"Loudness of all sounds; 0 is silent"),
		toggle("plugins.from_server", &s.Plugins.FromServer,
			"Run the plugins that a server sends, in the sandbox"),
	}
}

func toggle(key string, value *bool, description string) field {
	return field{Option: Option{Key: key, Kind: Switch, Description: description}, on: value}
}

func whole(key string, value *int, low, high float64, unit, description string) field {
	return field{Option: Option{Key: key, Kind: Whole, Min: low, Max: high, Unit: unit, Description: description}, whole: value}
}

func number(key string, value *float64, low, high float64, unit, description string) field {
	return field{Option: Option{Key: key, Kind: Number, Min: low, Max: high, Unit: unit, Description: description}, number: value}
}

func duration(key string, value *time.Duration, low, high float64, description string) field {
	return field{Option: Option{Key: key, Kind: Duration, Min: low, Max: high, Unit: seconds, Description: description}, duration: value}
}

func orInf(f field) field {
	f.AllowsInf = true
	return f
}
