package server

import (
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/netip"
	"slices"
)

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
}

// Ban keeps out a secret, and perhaps every address in a network.
type Ban struct {
	Name     string       `json:"name"`
	Identity Identity     `json:"identity,omitempty"`
	Network  netip.Prefix `json:"network,omitzero"`
}

var errBanned = errors.New("the host has banned you from this server")

// checkDoor says why a client is not invited.
func (s *Server) checkDoor(p *player, token string) error {
	door := &s.options.Door
	if p.invited {
		return nil
	}
	if subtle.ConstantTimeCompare([]byte(token), []byte(s.options.Token)) != 1 && !slices.Contains(door.Guests, p.identity) {
		return errors.New("the invite's token is wrong: ask for the server's current invite")
	}
	if slices.ContainsFunc(door.Bans, func(b Ban) bool { return b.Identity != "" && b.Identity == p.identity || b.Network.Contains(p.address) }) {
		return errBanned
	}
	return nil
}

// Door returns a copy of who is let in without the token, and who is kept out.
func (s *Server) Door() Door {
	return Door{slices.Clone(s.options.Door.Guests), slices.Clone(s.options.Door.Bans)}
}

// SetToken voids the old token, except for those who are playing.
func (s *Server) SetToken(token string) {
	s.options.Token, s.options.Door.Guests = token, nil
	for _, p := range s.players {
		if p.invited && !p.dropped && p.identity != "" {
			s.options.Door.Guests = append(s.options.Door.Guests, p.identity)
		}
	}
}

// Kick ends a player's connection. With the present invite they can come back.
func (s *Server) Kick(number int) error {
	p, err := s.numbered(number)
	if err == nil {
		s.expel(p, "the host has removed you from the game")
	}
	return err
}

// Ban is Kick, and keeps the player's secret out from now on, or their address too.
func (s *Server) Ban(number int, address bool) error {
	p, err := s.numbered(number)
	if err != nil {
		return err
	}
	ban := Ban{Name: p.name, Identity: p.identity}
	// Loopback is also the host, and everyone behind a reverse proxy.
	if address && p.address.IsValid() && !p.address.IsLoopback() {
		ban.Network, _ = p.address.Prefix(min(64, p.address.BitLen())) // one household has a whole /64
	}
	if ban.Identity == "" && !ban.Network.IsValid() {
		return fmt.Errorf("%s has no secret to ban: kick them, and make a new invite", p.name)
	}
	s.options.Door.Bans = append(s.options.Door.Bans, ban)
	s.expel(p, errBanned.Error())
	return nil
}

// Unban lifts a ban.
func (s *Server) Unban(ban Ban) {
	s.options.Door.Bans = slices.DeleteFunc(s.options.Door.Bans, func(other Ban) bool { return other == ban })
}

func (s *Server) expel(p *player, reason string) {
	s.options.Door.Guests = slices.DeleteFunc(s.options.Door.Guests, func(guest Identity) bool { return guest == p.identity })
	s.drop(p, reason)
}
