package client

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// emit does an event, and has it recorded.
func (c *Client) emit(event journal.Event) {
	if event.Rewind != nil {
		event.Trial = c.planTrial(event.Rewind)
	}
	c.note(event)
	if err := c.apply(&event); err != nil {
		c.fail(fmt.Errorf("the server sent something that this client cannot read: %w", err))
	}
}

// apply does all the events that mean the same whether or not the rules run, and those that a live client emits.
func (c *Client) apply(event *journal.Event) error {
	switch {
	case event.Welcome != nil:
		return c.welcome(event.Welcome)
	case event.Players != nil:
		c.setPlayers(*event.Players)
	case event.Altered != nil:
		c.Altered = *event.Altered
	case event.Global != nil:
		return c.World.LoadGlobal(event.Global.Index, event.Global.Data)
	case event.Message != nil:
		return c.deliver(*event.Message)
	case event.Control != nil:
		c.World.Scene.Self.Pawn = *event.Control
	case event.Watch != nil:
		c.watching = *event.Watch
	case event.Show != nil:
		c.show(c.present(*event.Show))
	case event.Hide != nil:
		c.hide(*event.Hide)
	case event.Drop != nil:
		c.drop(*event.Drop)
	case event.DropBlob != nil:
		c.dropBlob(*event.DropBlob)
	case event.Fired != nil:
		return c.fire(event.Fired)
	case event.Input != nil:
		copy(c.predictor.controls, *event.Input)
	case event.Relays != nil:
		return c.takeRelays(event.Relays)
	case event.Rewind != nil:
		c.goBack(event)
	case event.Release != nil:
		return c.release(*event.Release)
	case event.Confirm != nil:
		return c.confirmGuess(event.Confirm)
	}
	for i := range event.Updates {
		if err := c.update(&event.Updates[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) welcome(welcome *wire.Welcome) error {
	if err := welcome.Check(); err != nil || c.Welcome != nil {
		return err
	}
	w := c.World
	c.Welcome, w.Seed = welcome, welcome.Seed
	w.Scene.Self.Name, w.Scene.Self.Pawn = welcome.Name, welcome.Pawn
	w.SetRate(welcome.Rate)
	for i, data := range welcome.Globals {
		if err := w.LoadGlobal(i, data); err != nil {
			return err
		}
	}
	return nil
}

func (c *Client) setPlayers(roster []wire.Player) {
	w := c.World
	w.Players = nil
	for _, p := range roster {
		if p.Name == w.Scene.Self.Name {
			w.Players = append(w.Players, &w.Scene.Self)
		} else {
			w.Players = append(w.Players, &world.Player{World: w, Name: p.Name, Pawn: p.Pawn})
		}
	}
}

func (c *Client) deliver(sent wire.Value) error {
	messages := c.World.Game.Messages
	if sent.Index < 0 || sent.Index >= len(messages) {
		return errors.New("a message is out of range")
	}
	value, err := messages[sent.Index].Decode(sent.Data)
	if handle := messages[sent.Index].OnClient; err == nil && handle != nil {
		handle(c.World, value)
	}
	return err
}
