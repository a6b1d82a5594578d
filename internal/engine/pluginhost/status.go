package pluginhost

import (
	"fmt"
	"log/slog"
	"strings"
	"unicode"
)

// State is the last thing that happened to a plugin.
type State string

// The states.
const (
	Loaded   State = "loaded"
	Reloaded State = "reloaded"
	Stale    State = "keeps its old version" // the new one could not be built or enabled
	Failed   State = "unloaded"              // it panicked or passed a limit
	Unloaded State = "released"
	Fetching State = "is on its way from the server"
	Missing  State = "is missing"
	Refused  State = "is the server's, and was refused"
)

const sentSource = "(sent by the server)"

// Status describes a plugin, for the screen, the stats and bug reports.
type Status struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Side    string `json:"side"`
	Source  string `json:"source"`
	Hash    string `json:"hash"` // SHA-256 of the WebAssembly, in hex
	State   State  `json:"state"`
	Reloads int    `json:"reloads"`
	Cause   string `json:"cause,omitempty"` // of Stale or Failed; a compiler's has several lines
}

// Problem reports whether the plugin needs its author's attention.
func (s Status) Problem() bool { return s.Cause != "" }

// String is the status as a sentence, with as many lines as its cause.
func (s Status) String() string {
	line := strings.TrimSpace(s.Name+" "+s.Version) + " (" + s.Side + ") " + string(s.State)
	if s.Problem() {
		line += ": " + s.Cause
	}
	return line
}

// AppendStatus appends each plugin's status, in the order of loading.
func (h *Host) AppendStatus(dst []Status) []Status {
	for _, s := range h.slots {
		dst = append(dst, s.status)
	}
	return dst
}

func (h *Host) report(s *slot, state State, cause string) {
	s.status.Side = h.options.Side.String()
	s.status.State = state
	s.status.Cause = printable(cause)
	level := slog.LevelInfo
	if cause != "" {
		level = slog.LevelWarn
	}
	h.options.Commands.Log(level, "plugin "+s.status.String())
}

// printable makes a plugin's text fit for a terminal or the screen.
func printable(text string) string {
	const limit = 2000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}

// line is printable for what must fit one short line.
func line(text string) string {
	return fmt.Sprintf("%.*s", maxLine, strings.ReplaceAll(printable(text), "\n", " "))
}
