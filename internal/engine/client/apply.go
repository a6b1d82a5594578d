package client

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// emit does an event, and has it recorded.
func (c *shared) emit(event journal.Event) {
	if event.Rewind != nil {
		event.Trial = c.auditor.planTrial(event.Rewind)
	}
	c.tape.note(event)
	if err := c.store.apply(&event); err != nil {
		c.fail(fmt.Errorf("the server sent something that this client cannot read: %w", err))
	}
}

// apply does all the events that mean the same whether or not the rules run, and those that a live client emits.
func (st *store) apply(event *journal.Event) error {
	switch {
	case event.Welcome != nil:
		return st.welcome(event.Welcome)
	case event.Players != nil:
		st.setPlayers(*event.Players)
	case event.Altered != nil:
		st.Altered = *event.Altered
	case event.Global != nil:
		return st.World.LoadGlobal(event.Global.Index, event.Global.Data)
	case event.Message != nil:
		return st.deliver(*event.Message)
	case event.Control != nil:
		st.World.Scene.Self.Pawn = *event.Control
	case event.Watch != nil:
		st.watching = *event.Watch
	case event.Show != nil:
		st.show(st.present(*event.Show))
	case event.Hide != nil:
		st.hide(*event.Hide)
	case event.Drop != nil:
		st.drop(*event.Drop)
	case event.DropBlob != nil:
		st.dropBlob(*event.DropBlob)
	case event.Fired != nil:
		return st.fire(event.Fired)
	case event.Input != nil:
		copy(st.predictor.controls, *event.Input)
	case event.Relays != nil:
		return st.predictor.takeRelays(event.Relays)
	case event.Rewind != nil:
		st.auditor.goBack(event)
	case event.Release != nil:
		return st.predictor.release(*event.Release)
	case event.Confirm != nil:
		return st.predictor.confirmGuess(event.Confirm)
	}
	for i := range event.Updates {
		if err := st.update(&event.Updates[i]); err != nil {
			return err
		}
	}
	return nil
}

func (st *store) welcome(welcome *wire.Welcome) error {
	if err := welcome.Check(); err != nil || st.Welcome != nil {
		return err
	}
	w := st.World
	st.Welcome, w.Seed = welcome, welcome.Seed
	w.Scene.Self.Name, w.Scene.Self.Pawn = welcome.Name, welcome.Pawn
	w.SetRate(welcome.Rate)
	for i, data := range welcome.Globals {
		if err := w.LoadGlobal(i, data); err != nil {
			return err
		}
	}
	return nil
}

func (st *store) setPlayers(roster []wire.Player) {
	w := st.World
	w.Players = nil
	for _, p := range roster {
		if p.Name == w.Scene.Self.Name {
			w.Players = append(w.Players, &w.Scene.Self)
		} else {
			w.Players = append(w.Players, &world.Player{World: w, Name: p.Name, Pawn: p.Pawn})
		}
	}
}

func (st *store) deliver(sent wire.Value) error {
	messages := st.World.Game.Messages
	if sent.Index < 0 || sent.Index >= len(messages) {
		return errors.New("a message is out of range")
	}
	value, err := messages[sent.Index].Decode(sent.Data)
	if handle := messages[sent.Index].OnClient; err == nil && handle != nil {
		handle(st.World, value)
	}
	return err
}
