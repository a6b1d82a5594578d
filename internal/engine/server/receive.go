package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

const (
	messagesPerTick = 32 // from one client; the rest wait
	helloTime       = 5 * time.Second
	silentTime      = 2 * time.Minute
)

func (s *Server) receive() {
	s.catchUp()
	for _, p := range s.players {
		if s.repeating {
			break
		}
		if err := s.read(p); err != nil {
			s.drop(p, err.Error())
		}
	}
	s.players = slices.DeleteFunc(s.players, func(p *player) bool { return p.dropped })
	s.relayInputs()
	s.meters.clientsMax = max(s.meters.clientsMax, len(s.World.Players))
}

func (s *Server) read(p *player) error {
	for range messagesPerTick {
		message, ok := p.conn.Receive()
		if !ok || p.dropped {
			break
		}
		if err := s.readMessage(p, message); err != nil {
			return err
		}
	}
	p.link.holdTo(transport.Capacity(p.conn))
	switch silence := s.tick - p.heard; {
	case !p.invited && silence > s.ticksIn(helloTime):
		return errors.New("the client did not say hello in time")
	case silence > s.ticksIn(silentTime):
		return errors.New("the client was silent for too long")
	}
	return p.conn.Err()
}

func (s *Server) readMessage(p *player, message transport.Message) error {
	switch {
	case message.Channel == transport.Datagram && p.welcomed:
		return s.readInputs(p, message)
	case message.Channel == transport.Datagram:
		return nil
	case message.Channel == wire.Reports && p.invited:
		return s.readReport(p, message.Data)
	case message.Channel != transport.Control:
		return errors.New("the client sent on a stream that is the server's")
	case p.welcomed:
		return s.readRequest(p, message.Data)
	}
	hello, err := wire.ReadHello(message.Data)
	if err != nil && p.invited { // a request to the world before this one
		return nil
	}
	if err != nil {
		return err
	}
	return s.join(p, hello)
}

func (s *Server) readRequest(p *player, data []byte) error {
	var request wire.Request
	if err := wire.Requests.Read(data, &request); err != nil {
		return fmt.Errorf("the client sent a malformed request: %w", err)
	}
	switch {
	case request.Watch != nil:
		p.watching = 0
		if s.World.PlayerOf(s.World.Entity(*request.Watch)) != nil {
			p.watching = *request.Watch
		}
		p.lookSoon(s.tick)
	case request.Resend != nil:
		p.resend(*request.Resend)
	case request.Plugin != nil:
		s.askedForPlugin(p, *request.Plugin)
	case request.Message != nil:
		return s.deliver(p, *request.Message)
	case request.Say != nil:
		s.chat(p, *request.Say)
	case request.Vitals != nil:
		s.readVitals(p, *request.Vitals)
	}
	return nil
}

func (s *Server) deliver(p *player, sent wire.Value) error {
	messages := s.World.Game.Messages
	if sent.Index < 0 || sent.Index >= len(messages) || messages[sent.Index].OnServer == nil || len(sent.Data) > wire.MaxMessage {
		return errors.New("the client sent a message that the server does not take")
	}
	value, err := messages[sent.Index].Decode(sent.Data)
	if err != nil {
		return fmt.Errorf("the client sent a malformed message: %w", err)
	}
	s.noteServed(p, journal.Served{Message: &sent})
	messages[sent.Index].OnServer(&p.Player, value)
	return nil
}
