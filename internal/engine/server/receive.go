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

// receiver reads what clients send.
type receiver struct{ *shared }

func (r *receiver) receive() {
	r.tape.catchUp()
	for _, p := range r.players {
		if r.repeating {
			break
		}
		if err := r.read(p); err != nil {
			r.lobby.drop(p, err.Error())
		}
	}
	r.players = slices.DeleteFunc(r.players, func(p *player) bool { return p.dropped })
	r.snapshotter.relayInputs()
	r.meters.clientsMax = max(r.meters.clientsMax, len(r.World.Players))
}

func (r *receiver) read(p *player) error {
	for range messagesPerTick {
		message, ok := p.conn.Receive()
		if !ok || p.dropped {
			break
		}
		if err := r.readMessage(p, message); err != nil {
			return err
		}
	}
	p.link.holdTo(transport.Capacity(p.conn))
	switch silence := r.tick - p.heard; {
	case !p.invited && silence > r.ticksIn(helloTime):
		return errors.New("the client did not say hello in time")
	case silence > r.ticksIn(silentTime):
		return errors.New("the client was silent for too long")
	}
	return p.conn.Err()
}

func (r *receiver) readMessage(p *player, message transport.Message) error {
	switch {
	case message.Channel == transport.Datagram && p.welcomed:
		return r.readInputs(p, message)
	case message.Channel == transport.Datagram:
		return nil
	case message.Channel == wire.Reports && p.invited:
		return r.readReport(p, message.Data)
	case message.Channel != transport.Control:
		return errors.New("the client sent on a stream that is the server's")
	case p.welcomed:
		return r.readRequest(p, message.Data)
	}
	hello, err := wire.ReadHello(message.Data)
	if err != nil && p.invited { // a request to the world before this one
		return nil
	}
	if err != nil {
		return err
	}
	return r.lobby.join(p, hello)
}

func (r *receiver) readRequest(p *player, data []byte) error {
	var request wire.Request
	if err := wire.Requests.Read(data, &request); err != nil {
		return fmt.Errorf("the client sent a malformed request: %w", err)
	}
	switch {
	case request.Watch != nil:
		p.watching = 0
		if r.World.PlayerOf(r.World.Entity(*request.Watch)) != nil {
			p.watching = *request.Watch
		}
		p.lookSoon(r.tick)
	case request.Resend != nil:
		p.resend(*request.Resend)
	case request.Plugin != nil:
		r.streamer.askedForPlugin(p, *request.Plugin)
	case request.Message != nil:
		return r.deliver(p, *request.Message)
	case request.Say != nil:
		r.host.chat(p, *request.Say)
	case request.Vitals != nil:
		r.notebook.readVitals(p, *request.Vitals)
	}
	return nil
}

func (r *receiver) deliver(p *player, sent wire.Value) error {
	messages := r.World.Game.Messages
	if sent.Index < 0 || sent.Index >= len(messages) || messages[sent.Index].OnServer == nil || len(sent.Data) > wire.MaxMessage {
		return errors.New("the client sent a message that the server does not take")
	}
	value, err := messages[sent.Index].Decode(sent.Data)
	if err != nil {
		return fmt.Errorf("the client sent a malformed message: %w", err)
	}
	r.tape.noteServed(p, journal.Served{Message: &sent})
	messages[sent.Index].OnServer(&p.Player, value)
	return nil
}
