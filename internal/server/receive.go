package server

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

const (
	messagesPerTick = 32 // from one client; the rest wait
	helloTime       = 5 * time.Second
	// After keysTime of silence a player's keys are let go, and after silentTime the player is.
	keysTime   = 500 * time.Millisecond
	silentTime = 2 * time.Minute
)

func (s *Server) receive() {
	for _, p := range s.players {
		if err := s.read(p); err != nil {
			s.drop(p, err.Error())
		}
	}
	s.players = slices.DeleteFunc(s.players, func(p *player) bool { return p.dropped })
	s.clientsMax = max(s.clientsMax, s.playing())
}

func (s *Server) read(p *player) error {
	for range messagesPerTick {
		message, ok := p.conn.Receive()
		if !ok || p.dropped {
			break
		}
		var err error
		switch {
		case message.Channel == transport.Control:
			err = s.readRequest(p, message.Data)
		case message.Channel != transport.Datagram:
			err = errors.New("the client sent on a stream that is the server's")
		case p.pawn != nil:
			err = s.readInputs(p, message)
		}
		if err != nil {
			return err
		}
	}
	switch silence := s.tick - p.heard; {
	case p.pawn == nil && silence > s.ticksIn(helloTime):
		return errors.New("the client did not say hello in time")
	case silence > s.ticksIn(silentTime):
		return errors.New("the client was silent for too long")
	case p.pawn != nil && p.pawn.In() == nil:
		return errors.New("your pawn was removed from the game")
	}
	return p.conn.Err()
}

func (s *Server) readRequest(p *player, data []byte) error {
	request, err := wire.ReadRequest(data)
	switch {
	case err != nil:
		return fmt.Errorf("the client sent a malformed request: %w", err)
	case p.pawn == nil && request.Hello == nil:
		return errors.New("the client did not begin with a hello")
	case p.pawn == nil:
		return s.join(p, *request.Hello)
	case request.Watch != nil:
		if p.watching = s.World.Entity(*request.Watch); p.watching != nil && p.watching.Kind != game.KindPawn {
			p.watching = nil
		}
		p.lookSoon(s.tick)
	case request.Resend != nil:
		p.resend(*request.Resend)
	}
	return nil
}

func (s *Server) readInputs(p *player, message transport.Message) error {
	in, err := wire.ReadInputs(message.Data, &s.scratch.inputs)
	if err != nil {
		return fmt.Errorf("the client sent malformed input: %w", err)
	}
	p.heard = s.tick
	p.sender.Ack(in.Ack)
	if in.Lapses != p.header.Lapses || in.Tick <= p.newestInput || in.Tick >= s.tick+prediction.HistoryTicks || len(in.Inputs) == 0 {
		return nil
	}
	p.spawnsRead, p.spawnLimit, p.chunkLimit = in.Spawns, in.SpawnLimit, in.ChunkLimit
	p.header.Echo, p.echoAt = in.Stamp, message.At
	oldest := max(in.Tick+1-uint64(len(in.Inputs)), p.newestInput+1)
	if early := int(int64(oldest - s.tick)); p.header.WorstInput == 0 || early < p.header.Early {
		p.header.WorstInput, p.header.Early = oldest, early
	}
	for tick := oldest; tick <= in.Tick; tick++ {
		if tick >= s.tick {
			*p.inputs.Put(tick) = in.Inputs[in.Tick-tick]
		} else {
			p.input = in.Inputs[in.Tick-tick]
		}
	}
	if p.newestInput = in.Tick; p.firstInput == 0 {
		p.firstInput = oldest
	}
	return nil
}

// applyInputs takes each player's input for this tick or, if it is missing, the one before.
func (s *Server) applyInputs() {
	s.eachPlaying(func(p *player) {
		if !p.announced { // a phase after the hello, so that handlers can see the pawn
			p.announced = true
			s.World.Events.Joined.Emit(systems.Joined{Pawn: p.pawn.Handle, Name: p.name})
		}
		if input := p.inputs.At(s.tick); input != nil {
			p.input = *input
		} else if p.firstInput != 0 && s.tick > p.firstInput {
			p.header.LateInputs++
		}
		if s.tick > p.newestInput && s.tick-p.heard > s.ticksIn(keysTime) {
			p.input = p.input.Released()
		}
		s.World.Pawns.Get(p.pawn.Handle).Next = p.input
	})
}
