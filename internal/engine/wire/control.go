// Package wire is the messages between a server and its clients.
//
// The control stream carries a [Hello], then [Request] and [Notice] values. The spawn stream carries
// runs of [Item], and the ground stream one [Blob] a message. A client's datagrams are [Inputs], and
// a server's are a [Header] followed by a snapshot of package replica.
package wire

import (
	"encoding/json"
	"errors"
	"hash/crc32"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/world"
)

// Protocol is the version of these messages.
const Protocol = 3

// MaxMessage is the most bytes in a game's message from a client.
const MaxMessage = 16 << 10

// maxTick is 500 years at 60 ticks a second, and still exact as a float64 with a fraction.
const maxTick = 1 << 40

// Hello is a client's first message. It is JSON of under 1 kB in every version, so that any two can say which they are.
type Hello struct {
	Protocol int    `json:"protocol"`
	Token    string `json:"token"`
	Name     string `json:"name"`
	Game     uint32 `json:"game"`             // the Sum of its signature
	Secret   string `json:"secret,omitempty"` // leads back to the player's entity; without one, nothing does
	Bot      bool   `json:"bot,omitempty"`    // it gives way to people on a full server
	Round    Round  `json:"round,omitempty"`
	Resuming bool   `json:"resuming,omitempty"` // the client is coming back by itself, and not at the player's word
}

type greeting struct {
	Hello *Hello `json:"hello"`
}

// Encode returns the hello's bytes.
func (h Hello) Encode() []byte {
	data, _ := json.Marshal(greeting{&h}) // nothing in it can fail
	return data
}

// ReadHello undoes Encode.
func ReadHello(data []byte) (Hello, error) {
	var g greeting
	if len(data) > 1024 || json.Unmarshal(data, &g) != nil || g.Hello == nil {
		return Hello{}, errors.New("the client did not begin with a hello")
	}
	return *g.Hello, nil
}

// Sum returns a checksum of a game's signature.
func Sum(signature []world.Clause) uint32 {
	return crc32.ChecksumIEEE(codec.Of[[]world.Clause]().Append(nil, &signature))
}

// Value is a value of one of a game's declarations, by its index among those of its sort.
type Value struct {
	Index int
	Data  []byte
}

// Request is a client's later control message, with one field set.
type Request struct {
	Watch   *world.ID      // a player's entity to be sent the surroundings of; zero for none
	Resend  *world.BlobKey // a blob that came damaged
	Message *Value
	Plugin  *string // the hash of one in the roster, to be sent
	Say     *string
	Vitals  *Vitals
}

// Notice is a control message from the server, with one field set.
type Notice struct {
	// Signature comes in place of a Welcome if the client's game differs, so that it can say how.
	Signature *[]world.Clause
	Welcome   *Welcome
	Players   *[]Player
	// Altered lists the predicted systems that the server no longer runs as its clients do.
	Altered *[]string
	Global  *Value
	Message *Value
	Offer   *Offer
	Chat    *Chat
	Receipt *Receipt
	Event   *Event
}

// Welcome answers a Hello.
type Welcome struct {
	Tick     uint64
	Rate     int
	Name     string // the player's, made unique
	Pawn     world.ID
	Scenario string
	Seed     int64
	Engine   string // the server's physics
	Globals  [][]byte
	Run      string // names this world in the server's recording; empty if there is none
}

// Check says whether the numbers are in range.
func (w *Welcome) Check() error {
	if w.Rate < 1 || w.Rate > 1000 || w.Tick > maxTick {
		return errors.New("the welcome is out of range")
	}
	return nil
}

// Player is someone in the game.
type Player struct {
	Name string
	Pawn world.ID
}

// The codecs of the control stream.
var (
	Requests = codec.Of[Request]()
	Notices  = codec.Of[Notice]()
)
