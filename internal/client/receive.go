package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
)

// answerTime is how long the server may take to answer the hello.
const answerTime = 15 * time.Second

func (c *Client) receive() {
	for c.err == nil {
		message, ok := c.nextMessage()
		if !ok {
			break
		}
		c.counters.bytes.Add(c.plan.Now, float64(len(message.Data)))
		if err := c.read(message); err != nil {
			c.fail(fmt.Errorf("the server sent something that this client cannot read: %w", err))
		}
	}
	if err := c.options.Conn.Err(); err != nil {
		c.fail(err)
	}
	if c.Welcome == nil && c.plan.Now-c.helloAt > answerTime {
		c.fail(errors.New("the server did not answer"))
	}
}

func (c *Client) read(message transport.Message) error {
	switch message.Channel {
	case transport.Control:
		return c.readNotice(message)
	case transport.Spawns:
		return c.readSpawns(message.Data)
	case transport.Ground:
		return c.readChunk(message.Data)
	case transport.Datagram:
	}
	if c.Welcome == nil {
		return nil
	}
	return c.readSnapshot(message)
}

func (c *Client) readNotice(message transport.Message) error {
	notice, err := wire.ReadNotice(message.Data)
	switch {
	case err != nil:
		return err
	case notice.Welcome != nil && c.Welcome == nil:
		c.Welcome = notice.Welcome
		c.World.Delta = 1 / float64(c.Welcome.Rate)
		c.Registry.SetDelta(c.World.Delta)
		c.clock = prediction.NewClock(c.Welcome.Rate, c.Welcome.Tick, c.helloAt, c.plan.Now)
		c.playback = prediction.NewPlayback(c.Welcome.Rate, wire.SnapshotInterval)
	case notice.Altered != nil:
		c.Altered = *notice.Altered
	case notice.Players != nil:
		c.Players = notice.Players
	}
	return nil
}

func (c *Client) readSnapshot(message transport.Message) error {
	header, body, err := wire.ReadHeader(message.Data)
	if err != nil {
		return err
	}
	records, err := c.receiver.Read(body)
	if errors.Is(err, replica.ErrStale) {
		return nil
	} else if err != nil {
		return err
	}
	c.counters.countSnapshot(c.header, header, c.receiver.Ack().Latest, message.At)
	if c.header = header; !c.inPlay() {
		c.counters.lateBeforePlay = header.LateInputs
	}
	c.playback.Observe(header.Tick, message.At)
	if header.WorstInput != 0 {
		c.clock.Observe(header.WorstInput, header.Early)
	}
	truth := truth{Tick: header.Tick}
	for _, record := range records {
		id := game.ID(record.ID)
		if !record.Exact {
			state, err := replica.ReadCoarse(record.Words)
			if err != nil {
				return err
			}
			c.update(id, header.Tick, state)
			continue
		}
		exact, err := replica.ReadExact(physics.Key(id), record.Words)
		if err != nil {
			return err
		}
		c.update(id, header.Tick, replica.Coarse{Frame: exact.Frame, State: exact.Local(), Extra: exact.Extra, Teleports: exact.Teleports})
		if c.require(id) && c.require(game.ID(exact.Frame)) && c.things[id].Body != nil && c.World.Frame(game.ID(exact.Frame)) != nil {
			truth.Bodies = append(truth.Bodies, exact)
		}
	}
	c.check(truth)
	return nil
}
