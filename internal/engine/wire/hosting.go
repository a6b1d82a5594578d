package wire

import (
	"errors"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/net/transport"
)

// The most characters in a player's name, and in a line of chat.
const (
	NameLength = 32
	ChatLength = 240
)

// Printable returns text as one line of at most some characters, without any that control a screen.
func Printable(text string, length int) string {
	const joiner, nonJoiner = '\u200d', '\u200c' // Persian and the Indic scripts are spelt with these
	var letters []rune
	for _, r := range strings.Join(strings.Fields(strings.ToValidUTF8(text, "")), " ") {
		if len(letters) < length && (unicode.IsGraphic(r) || r == joiner || r == nonJoiner) {
			letters = append(letters, r)
		}
	}
	// A joiner at the end shapes the letter only after a mark, as in Malayalam. Any other would just disguise a name.
	whole := strings.TrimLeft(string(letters), " \u200c\u200d")
	trimmed := strings.TrimRight(whole, " \u200c\u200d")
	last, _ := utf8.DecodeLastRuneInString(trimmed)
	next, _ := utf8.DecodeRuneInString(whole[len(trimmed):])
	if unicode.IsMark(last) && (next == joiner || next == nonJoiner) {
		return trimmed + string(next)
	}
	return trimmed
}

// Offer is what a server does for its players beside running the game.
type Offer struct {
	Lasting bool // after a restart it has the same invite and world
	Reports bool // it takes bug reports
}

// Chat is a line of chat. The server's own have no sender, so no player can pass for the host.
type Chat struct {
	From, Text string
}

// Reports is the stream on which a client sends bug reports, each a run of [Part].
const Reports = transport.Ground + 1

// MaxReport is the most bytes in a bug report that is sent.
const MaxReport = 16 << 20

// Part is up to MaxMessage bytes of a bug report.
type Part struct {
	Size int // of the whole report in its first part, and zero in the others
	Data []byte
}

// Parts is the codec of the stream Reports.
var Parts = codec.Of[Part]()

// Receipt answers a bug report. A refusal may come before its last part.
type Receipt struct {
	Refusal string // empty if the report is on the server's disk
}

// WorldStreams are those on which a server sends. An empty message on each ends a world, and
// the connection goes on: a client that has read them all says hello again, in the next Round.
var WorldStreams = [...]transport.Channel{transport.Control, transport.Spawns, transport.Ground}

// Round counts the worlds of one connection. Datagrams carry it, since one may arrive after its world has ended.
type Round uint8

// Reasons that a server gives as it ends a connection, on which a client acts.
const (
	Stopped  = "the server has stopped"
	GaveWay  = "a person needs the place" // to a bot, on a full server
	Kicked   = "the host has removed you from the game"
	Banned   = "the host has banned you from this server"
	Replaced = "you have joined again, from another window"
)

// EndedWith reports whether a connection ended because the server gave one of some reasons.
func EndedWith(cause error, reasons ...string) bool {
	goodbye, closed := errors.AsType[*transport.ClosedError](cause)
	return closed && goodbye.Remote && slices.Contains(reasons, goodbye.Reason)
}

// Interrupted reports whether a connection ended in a way that joining again may mend.
func Interrupted(cause error) bool {
	return errors.Is(cause, transport.ErrLost) || EndedWith(cause, Stopped)
}
