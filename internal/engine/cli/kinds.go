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

// isScreenshot tells ours from a game's art, or a photograph: it is a PNG of 8 bits a colour, whose pixels follow
// the header at once. Editors and cameras put their own chunks between.
func isScreenshot(head []byte) bool {
	const depthAt, secondChunkAt = 24, 37
	return bytes.HasPrefix(head, []byte("\x89PNG\r\n\x1a\n")) && holdsAt(head, depthAt, "\x08") && holdsAt(head, secondChunkAt, "IDAT")
}

// isSound looks for a WAV of 16-bit PCM with nothing but its samples.
func isSound(head []byte) bool {
	const formatAt, bitsAt = 8, 34
	return holdsAt(head, 0, "RIFF") && holdsAt(head, formatAt, "WAVEfmt \x10\x00\x00\x00\x01\x00") && holdsAt(head, bitsAt, "\x10\x00data")
}

func holdsAt(data []byte, offset int, text string) bool {
	return len(data) >= offset && bytes.HasPrefix(data[offset:], []byte(text))
}
