package cli

import (
	"bytes"
	"encoding/json"
	"regexp"
)

// headSize is how much of a file is read to tell its kind, in bytes. It holds all of any stats.
const headSize = 1 << 20

// outputKind is a sort of file that a flag writes.
type outputKind struct {
	name   string
	begins func(head []byte) bool
}

// outputKinds gives the kinds by the names that flags' output tags use.
func outputKinds() map[string]outputKind {
	matching := func(pattern string) func([]byte) bool { return regexp.MustCompile(pattern).Match }
	return map[string]outputKind{
		"stats":            {"stats", isStats},
		"screenshot":       {"screenshot", isScreenshot},
		"sound":            {"sound", isSound},
		"recording":        {"recording", matching(`^orrery recording\n`)},
		"invite":           {"invite", matching(`^orrery://\S+\s*$`)},
		"motion":           {"table of motion", matching(`^frame,seconds,entity,kind,`)},
		"trace":            {"trace", matching(`^frame,marker,x,y\r?\n`)},
		"report":           {"playtest report", matching(`(?s)^<!doctype html>.{0,600}<title>[^<]*playtest report`)},
		"report table":     {"table of a report", matching(`^\x{FEFF}?(player,file,(at|run)|file,scenario,world_from),`)},
		"precision report": {"precision report", matching(`(?s)^<!doctype html>.{0,600}<title>[^<]*precision report`)},
	}
}

func isStats(head []byte) bool {
	var keys map[string]json.RawMessage
	return json.Unmarshal(head, &keys) == nil && keys["bytes_in_per_s"] != nil
}

// isScreenshot tells ours from a game's art, or a photograph, by the text that follows its header.
func isScreenshot(head []byte) bool {
	const secondChunkAt = 37
	return holdsAt(head, 0, "\x89PNG\r\n\x1a\n") && holdsAt(head, secondChunkAt, "tEXtSoftware\x00Orrery")
}

// isSound tells ours from a game's own sounds, by the name of the software that follows its format.
func isSound(head []byte) bool {
	const listAt, softwareAt = 44, 56
	return holdsAt(head, 0, "RIFF") && holdsAt(head, listAt, "INFOISFT") && holdsAt(head, softwareAt, "Orrery\x00")
}

func holdsAt(data []byte, offset int, text string) bool {
	return len(data) >= offset && bytes.HasPrefix(data[offset:], []byte(text))
}
