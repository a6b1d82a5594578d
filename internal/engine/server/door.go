package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
)

// maxKicked bounds the kicks that are remembered. The oldest are forgotten first.
const maxKicked = 256

// Identity is the hash of a player's secret, or empty if they have none.
type Identity string

func identityOf(secret string) Identity {
	if secret == "" {
		return ""
	}
	return Identity(fmt.Sprintf("%x", sha256.Sum256([]byte(secret))))
}

// Door is the exceptions to the rule that whoever has the token may come in.
type Door struct {
	// Guests were playing when the token was last changed, and need no token to come back.
	Guests []Identity `json:"guests,omitempty"`
	Bans   []Ban      `json:"bans,omitempty"`
	// Kicked have not been back since. A client that missed the goodbye, and comes back by itself, is told again.
	Kicked []Identity `json:"kicked,omitempty"`
}

// Ban keeps out a secret, and perhaps every address in a network.
type Ban struct {
	Name     string       `json:"name"`
	Identity Identity     `json:"identity,omitempty"`
	Network  netip.Prefix `json:"network,omitzero"`
}

func (b Ban) covers(p *player) bool {
	return b.Identity != "" && b.Identity == p.identity || b.Network.Contains(p.address)
}

// checkDoor says why a client is not invited. A ban or a kick is named first, since a new invite would not help.
func (h *host) checkDoor(p *player, hello wire.Hello) error {
	door := &h.options.Door
	hasToken := subtle.ConstantTimeCompare([]byte(hello.Token), []byte(h.options.Token)) == 1
	switch {
	case p.invited:
		return nil
	case slices.ContainsFunc(door.Bans, func(b Ban) bool { return b.covers(p) }):
		return errors.New(wire.Banned)
	case hello.Resuming && slices.Contains(door.Kicked, p.identity):
		return errors.New(wire.Kicked)
	case !hasToken && !slices.Contains(door.Guests, p.identity):
		return errors.New("the invite's token is wrong: ask for the server's current invite")
	}
	door.Kicked = without(door.Kicked, p.identity)
	return nil
}

func without(identities []Identity, one Identity) []Identity {
	return slices.DeleteFunc(identities, func(other Identity) bool { return other == one })
}

// Door returns a copy of who is let in without the token, and who is kept out.
func (h *host) Door() Door {
	door := &h.options.Door
	return Door{Guests: slices.Clone(door.Guests), Bans: slices.Clone(door.Bans), Kicked: slices.Clone(door.Kicked)}
}

// SetToken voids the old token, except for those who are playing.
func (h *host) SetToken(token string) {
	h.options.Token, h.options.Door.Guests = token, nil
	for _, p := range h.players {
		if p.invited && !p.dropped && p.identity != "" {
			h.options.Door.Guests = append(h.options.Door.Guests, p.identity)
		}
	}
}

// Kick ends a player's connection. With the present invite they can come back, but not without choosing to.
func (h *host) Kick(number int) error {
	p, err := h.numbered(number)
	if err != nil {
		return err
	}
	if door := &h.options.Door; p.identity != "" {
		forgotten := max(len(door.Kicked)+1-maxKicked, 0)
		door.Kicked = append(door.Kicked[forgotten:], p.identity)
	}
	h.expel(p, wire.Kicked)
	return nil
}

// Ban is Kick, and keeps the player's secret out from now on, or their address too. It returns what it could ban.
func (h *host) Ban(number int, address bool) (Ban, error) {
	p, err := h.numbered(number)
	if err != nil {
		return Ban{}, err
	}
	ban := Ban{Name: p.name, Identity: p.identity}
	// Loopback is also the host, and everyone behind a proxy that does not say where they come from.
	if address && p.address.IsValid() && !p.address.IsLoopback() {
		ban.Network, _ = p.address.Prefix(min(64, p.address.BitLen())) // one household has a whole /64
	}
	if ban.Identity == "" && !ban.Network.IsValid() {
		return Ban{}, fmt.Errorf("%s has no secret to ban: kick them, and make a new invite", p.name)
	}
	h.options.Door.Bans = append(h.options.Door.Bans, ban)
	h.expel(p, wire.Banned)
	return ban, nil
}

// Unban lifts a ban.
func (h *host) Unban(ban Ban) {
	h.options.Door.Bans = slices.DeleteFunc(h.options.Door.Bans, func(other Ban) bool { return other == ban })
}

func (h *host) expel(p *player, reason string) {
	h.options.Door.Guests = without(h.options.Door.Guests, p.identity)
	h.lobby.drop(p, reason)
}
