package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
)

// Saved is a world and its players, to go on from.
type Saved struct {
	World     world.Saved
	Seats     []Seat
	Layouts   [][]world.Layout // of what is stowed, some of which earlier builds wrote
	NextBlock int              // of ids for predicted spawns
	Plugins   []pluginhost.Kept
}

// Playing is what a journal that goes on from a save needs of a player who was there.
type Playing struct {
	Number int // of the connection
	Input  journal.Input
}

// ErrBadSave matches the error of New for a saved world that this game cannot take.
var ErrBadSave = errors.New("the saved world does not fit")

var saves = codec.Of[Saved]()

// Encode returns the save as a journal holds it: a line of JSON with its layout, and then its bytes.
func (s *Saved) Encode() []byte {
	layout, _ := json.Marshal(&saves.Schema) // nothing in it can fail
	return saves.Append(append(layout, '\n'), s)
}

// DecodeSaved undoes Encode, whichever build did that.
func DecodeSaved(data []byte) (*Saved, error) {
	line, body, _ := bytes.Cut(data, []byte("\n"))
	var layout codec.Schema
	if json.Unmarshal(line, &layout) != nil {
		return nil, errors.New("it went on from a saved world, which a recording of format 2 holds in a form that only its own build reads")
	}
	reader, err := saves.From(layout)
	if err != nil {
		return nil, err
	}
	saved := &Saved{}
	return saved, reader.Read(body, reflect.ValueOf(saved))
}

// Save copies the world between two ticks. The slow part is left to encode, which any goroutine may call.
func (s *Server) Save() (encode func() *Saved) {
	saved := &Saved{NextBlock: s.lobby.nextBlock, Plugins: s.Plugins.Host.Keep()}
	s.eachPlaying(func(p *player) {
		seat := p.seat()
		seat.Playing = &Playing{p.number, journal.Input{Words: slices.Clone(p.input), Delay: p.Delay, Age: p.Age}}
		saved.Seats = append(saved.Seats, seat)
	})
	for _, seat := range s.lobby.absent() {
		saved.Seats = append(saved.Seats, *seat)
	}
	finish := s.World.Saves.Copy()
	return sync.OnceValue(func() *Saved {
		saved.World = *finish()
		saved.shareLayouts()
		return saved
	})
}

// shareLayouts stores each layout of what is stowed once, since it is far larger than one entity.
func (s *Saved) shareLayouts() {
	for i := range s.Seats {
		seat := &s.Seats[i]
		seat.Stowed = slices.Clone(seat.Stowed)
		for j := range seat.Stowed {
			stowed := &seat.Stowed[j]
			own := stowed.Records.Layouts
			stowed.Layout = slices.IndexFunc(s.Layouts, func(layout []world.Layout) bool { return slices.Equal(layout, own) })
			if stowed.Layout < 0 {
				stowed.Layout = len(s.Layouts)
				s.Layouts = append(s.Layouts, own)
			}
			stowed.Records.Layouts = nil
		}
	}
}

// withLayouts undoes shareLayouts for one seat.
func (s *Saved) withLayouts(seat Seat) (Seat, error) {
	seat.Stowed = slices.Clone(seat.Stowed)
	for i := range seat.Stowed {
		stowed := &seat.Stowed[i]
		if stowed.Layout < 0 || stowed.Layout >= len(s.Layouts) {
			return seat, errors.New("what an absent player had has no layout")
		}
		stowed.Records.Layouts = s.Layouts[stowed.Layout]
	}
	return seat, nil
}

// Joins counts the players who have come into this world.
func (s *Server) Joins() uint64 { return s.lobby.joins }

// resume puts a saved world in the place of the scenario's.
func (s *Server) resume(saved *Saved) (err error) {
	w := s.World
	w.Clear()
	unplaced, err := w.Saves.Resume(&saved.World, s.blobs.supportSaved)
	if err != nil {
		return err
	}
	s.storage.noteUnplaced(unplaced)
	s.lobby.nextBlock = min(max(saved.NextBlock, 0), world.Blocks-1)
	if len(saved.World.Blobs) == 0 { // version 1 did not list them
		for e := range w.All() {
			s.blobs.supportAround(e)
		}
	}
	s.tick, s.streamer.news = saved.World.Tick, news{}
	if resume := w.Game.Resume; resume != nil && !s.options.unbroken {
		w.Run("OnResume", func() { err = resume(w) })
		w.ECS.Flush()
	}
	if err != nil {
		return err
	}
	for _, seat := range saved.Seats {
		seat, err = saved.withLayouts(seat)
		if err != nil {
			return err
		}
		s.resumeSeat(seat)
	}
	return nil
}

func (st *storage) noteUnplaced(names []string) {
	for _, name := range names {
		if !slices.Contains(st.Unplaced, name) {
			st.Unplaced = append(st.Unplaced, name)
			st.log.Warn("this build has no place for something that was saved", "what", name)
		}
	}
}

func (s *Server) resumeSeat(seat Seat) {
	playing := seat.Playing
	seat.Playing = nil
	switch {
	case playing != nil && s.options.unbroken:
		s.tape.seatAgain(seat, playing)
	case seat.Stowed != nil:
		s.lobby.await(seat, seat.Due)
	case s.World.Entity(seat.Pawn) == nil:
	case seat.Open || s.options.unbroken:
		s.lobby.await(seat, seat.Due)
	case seat.Identity == "":
		s.lobby.leave(&world.Player{World: s.World, Name: seat.Name, Pawn: seat.Pawn}, seat, 0)
	default: // one who was playing, and is soon back, has never left and is still at the helm
		s.lobby.await(seat, s.tick+s.ticksIn(keptFor))
	}
}
