// Package wire is the game's messages. Each Read function takes bytes from the
// network, and refuses what is malformed before it allocates for it.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
)

// Protocol is the version of these messages and of the rules behind them.
const Protocol = 1

// SnapshotInterval is the ticks from one of a client's snapshots to the next.
const SnapshotInterval = 3

// MaxRequest is the most bytes in a client's control message.
const MaxRequest = 1024

// Request is a control message from a client, with one field set. Control
// messages are JSON, so that any two versions can at least say which they are.
type Request struct {
	Hello  *Hello          `json:"hello,omitempty"`
	Watch  *game.ID        `json:"watch,omitempty"`  // a pawn to be sent the surroundings of; zero for none
	Resend *game.GroundKey `json:"resend,omitempty"` // a chunk that came damaged
}

// Hello is a client's first message.
type Hello struct {
	Protocol int    `json:"protocol"`
	Token    string `json:"token"`
	Name     string `json:"name"`
}

// Notice is a control message from the server, with one field set.
type Notice struct {
	Welcome *Welcome `json:"welcome,omitempty"`
	Players []Player `json:"players,omitempty"`
	// Altered lists the predicted systems that the server no longer runs as its clients do.
	Altered *[]string `json:"altered,omitempty"`
}

// Welcome answers a Hello.
type Welcome struct {
	Tick     uint64          `json:"tick"`
	Rate     int             `json:"rate"`
	Pawn     game.ID         `json:"pawn"`
	Name     string          `json:"name"` // the player's, made unique
	Scenario string          `json:"scenario"`
	Spawns   []string        `json:"spawns"`
	Route    []scenario.Step `json:"route,omitempty"`
	// Camera is a precision case's scripted view, and Engine the server's physics.
	Camera *scenario.Camera `json:"camera,omitempty"`
	Engine string           `json:"engine"`
}

// Player is someone in the game.
type Player struct {
	Pawn game.ID `json:"pawn"`
	Name string  `json:"name"`
}

// Encode returns the request's bytes.
func (r Request) Encode() []byte { return mustJSON(r) }

// Encode returns the notice's bytes.
func (n Notice) Encode() []byte { return mustJSON(n) }

// ReadRequest undoes Request.Encode.
func ReadRequest(data []byte) (request Request, err error) {
	if len(data) > MaxRequest {
		return Request{}, fmt.Errorf("a request is over %d bytes", MaxRequest)
	}
	return request, json.Unmarshal(data, &request)
}

// ReadNotice undoes Notice.Encode.
func ReadNotice(data []byte) (Notice, error) {
	var notice Notice
	if err := json.Unmarshal(data, &notice); err != nil {
		return Notice{}, err
	}
	if w := notice.Welcome; w != nil && (w.Rate < 1 || w.Rate > 1000 || w.Tick > maxTick || w.Pawn == 0) {
		return Notice{}, errors.New("the welcome is out of range")
	}
	return notice, nil
}

func mustJSON[T Request | Notice | *game.Detail](message T) []byte {
	data, err := json.Marshal(message)
	if err != nil {
		panic(err) // only NaN can fail, and scenarios refuse it
	}
	return data
}
