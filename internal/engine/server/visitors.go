package server

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// visitor is what is known of a connection whatever the world.
type visitor struct {
	number   int
	name     string // in the last world that it joined
	address  netip.Addr
	identity Identity
	bot      bool
	invited  bool // it has passed the door

	vitals      []wire.Vitals // the latest, oldest first
	vitalsLimit *rate.Limiter
	eventsLimit *rate.Limiter // of those that its client is told of
	mistakes    []string      // that its client has named

	chats, reports *rate.Limiter
	upload         []byte // its capacity is the size of the report; nil if none is coming
}

// host does what whoever runs the server asks of it.
type host struct{ *shared }

func (h *host) newVisitor(conn transport.Conn) visitor {
	h.lobby.visitors++
	return visitor{
		number: h.lobby.visitors, address: transport.RemoteAddr(conn),
		chats: rate.NewLimiter(rate.Every(time.Second), 5), reports: rate.NewLimiter(rate.Every(reportEvery), reportBurst),
		vitalsLimit: rate.NewLimiter(rate.Every(time.Second/2), vitalsBurst), eventsLimit: rate.NewLimiter(20, 100),
	}
}

func (s *shared) allows(limiter *rate.Limiter) bool {
	return limiter.AllowN(time.Unix(0, 0).Add(s.options.Clock()), 1)
}

// Visitor is a player as the host sees them.
type Visitor struct {
	Number   int // names the connection, in this world and the next
	Name     string
	Bot      bool
	Address  netip.Addr
	Pawn     *world.Entity // may be nil
	Link     transport.Conditions
	Silence  time.Duration // since the last input
	Vitals   []wire.Vitals // the latest, oldest first
	Mistakes []string      // that their client has found in a predicted rule
}

// Visitors lists the players, in order of connecting.
func (h *host) Visitors() (list []Visitor) {
	for _, p := range h.players {
		if !p.invited || p.dropped {
			continue
		}
		v := Visitor{Number: p.number, Name: p.name, Bot: p.bot, Address: p.address, Silence: h.Due(h.tick - p.heard), Mistakes: p.mistakes}
		v.Vitals = slices.Clone(p.vitals)
		if link, ok := p.conn.(*transport.Link); ok {
			v.Link = link.Conditions()
		}
		v.Pawn = h.World.Entity(p.Pawn)
		list = append(list, v)
	}
	return list
}

func (s *shared) numbered(number int) (*player, error) {
	for _, p := range s.players {
		if p.number == number && p.invited && !p.dropped {
			return p, nil
		}
	}
	return nil, errors.New("that player has left")
}

// SetLink makes one player's network worse, until they leave.
func (h *host) SetLink(number int, conditions transport.Conditions) error {
	p, err := h.numbered(number)
	if err != nil {
		return err
	}
	if link, ok := p.conn.(*transport.Link); ok {
		link.SetConditions(conditions)
	} else {
		p.conn = transport.NewLink(p.conn, h.options.Clock, conditions, uint64(number))
	}
	h.log.Info("the host set a link", "player", p.name, "link", conditions)
	return nil
}

// SpawnPoints names the places that Bring takes players to. A game that lists none has one: where each began.
func (h *host) SpawnPoints() []string {
	if names := h.World.Game.SpawnPoints; names != nil {
		return names(h.World)
	}
	return []string{"Where they began"}
}

// Bring takes a player to a spawn point.
func (h *host) Bring(number, point int) error {
	p, err := h.numbered(number)
	if err == nil {
		h.tape.noteServed(p, journal.Served{Bring: &point})
	}
	switch {
	case err != nil:
		return err
	case point < 0 || point >= len(h.SpawnPoints()):
		return errors.New("there is no such spawn point")
	case h.World.Entity(p.Pawn) == nil:
		return fmt.Errorf("%s controls nothing", p.name)
	case h.World.Game.Bring != nil:
		h.World.Game.Bring(&p.Player, point)
		return nil
	}
	in := h.World.Frame(p.start.In)
	if in == nil {
		return fmt.Errorf("the place where %s began has gone", p.name)
	}
	return p.Entity().Teleport(in, p.start.State)
}

// Say sends every player a line from the host.
func (h *host) Say(text string) { h.spread(wire.Chat{Text: wire.Printable(text, wire.ChatLength)}) }

func (h *host) chat(p *player, text string) {
	if !h.allows(p.chats) {
		p.notify(wire.Notice{Chat: &wire.Chat{Text: "That was not sent: a line a second is the most."}})
		return
	}
	h.spread(wire.Chat{From: p.Name, Text: wire.Printable(text, wire.ChatLength)})
}

func (h *host) spread(line wire.Chat) {
	if line.Text == "" {
		return
	}
	h.log.Info("chat", "from", line.From, "text", line.Text)
	for _, p := range h.players {
		if p.invited && !p.dropped {
			p.notify(wire.Notice{Chat: &line})
		}
	}
}

// HandOver gives the connections to a server with another world, and closes this one.
func (s *Server) HandOver(next *Server) {
	s.runInbox()
	s.passTunables(next)
	next.options.Token, next.options.Door = s.options.Token, s.options.Door
	next.lobby.visitors, next.meters = s.lobby.visitors, s.meters
	for _, p := range s.players {
		if p.dropped {
			continue
		}
		if p.welcomed {
			for _, stream := range wire.WorldStreams {
				p.send(stream, nil)
			}
		}
		next.players = append(next.players, &player{conn: p.conn, visitor: p.visitor, link: newCapacity(), heard: next.tick})
	}
	s.players = nil
	s.Close("")
}
