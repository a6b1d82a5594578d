package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// keysTime is the silence after which a player's keys are let go.
const keysTime = 500 * time.Millisecond

// controls is a player's inputs on their way to the ticks that they are for.
type controls struct {
	inputs      prediction.History[timedInput]
	input       []uint64 // the newest that is due
	firstInput  uint64
	newestInput uint64
	changedAt   uint64 // the last tick whose input may be unlike the one before
	echoAt      time.Duration
	noted       journal.Input // the last in the journal
}

type timedInput struct {
	words      []uint64
	delay, age float64 // ticks
}

func (r *receiver) readInputs(p *player, message transport.Message) error {
	var in wire.Inputs
	decodeErr := wire.InputPackets.Read(message.Data, &in)
	input := r.World.Game.Input
	words, count, err := in.AppendWords(r.scratch.words[:0], input.Len())
	r.scratch.words = words
	if err := cmp.Or(decodeErr, err); err != nil {
		return fmt.Errorf("the client sent malformed input: %w", err)
	}
	if in.Round != p.header.Round {
		return nil
	}
	p.heard = r.tick
	p.sender.Ack(in.Ack)
	p.settleEffects(in.Ack)
	if in.Lapses != p.header.Lapses || in.Tick <= p.newestInput || in.Tick >= r.tick+prediction.HistoryTicks || count == 0 {
		return nil
	}
	p.spawnsRead = in.Spawns
	p.spawnLimit = in.SpawnLimit
	p.blobLimit = in.BlobLimit
	p.diverged = in.Diverged
	p.written = in.Written[:min(len(in.Written), wire.MaxWritten)]
	p.setView(float64(in.View))
	p.link.observe(report{message.At, in.Stamp, in.RoundTrip.Duration(), in.Received, in.Streamed})
	p.header.Echo, p.echoAt = in.Stamp, message.At
	oldest := max(in.Tick+1-uint64(count), p.newestInput+1)
	at := func(tick uint64) []uint64 { return words[int(in.Tick-tick)*input.Len():][:input.Len()] }
	changes := func(tick uint64) bool { return int(in.Tick-tick)+1 == count || !slices.Equal(at(tick), at(tick-1)) }
	urgent := oldest
	if r.isCrowd() { // an input that is as the one before is sent late on purpose
		for urgent < in.Tick && !changes(urgent) {
			urgent++
		}
		if p.firstInput != 0 && urgent < r.tick {
			p.header.LateInputs += uint32(min(r.tick, in.Tick+1) - urgent)
		}
	}
	if early := int32(max(int64(urgent-r.tick), -1<<20)); p.header.WorstInput == 0 || early < p.header.Early {
		p.header.WorstInput, p.header.Early = urgent, early
	}
	for tick := oldest; tick <= in.Tick; tick++ {
		one := at(tick)
		differs := !slices.Equal(one, p.input)
		if differs || changes(tick) {
			p.changedAt = tick
		}
		switch {
		case differs && !input.Valid(one):
			return errors.New("the client sent input that is out of range")
		case tick < r.tick:
			copy(p.input, one)
		default:
			kept := p.inputs.Put(tick)
			kept.words = append(kept.words[:0], one...)
			kept.delay, kept.age = float64(in.Delay)/wire.DelaySteps, float64(in.Age)/wire.AgeSteps
		}
	}
	p.newestInput, p.firstInput = in.Tick, cmp.Or(p.firstInput, oldest)
	return nil
}

// takeInput takes a player's input for this tick or, if it is missing, keeps the one before.
func (r *receiver) takeInput(p *player) {
	if input := p.inputs.At(r.tick); input != nil {
		copy(p.input, input.words)
		p.Delay, p.Age = input.delay, input.age
	} else if p.firstInput != 0 && r.tick > p.firstInput && !r.isCrowd() {
		p.header.LateInputs++
	}
	if r.tick > p.newestInput && r.tick-p.heard > r.ticksIn(keysTime) {
		r.World.Game.Input.Release(p.input)
	}
	r.tape.noteInput(p)
}

func (r *receiver) applyInputs() {
	r.tape.catchUp()
	r.eachPlaying(func(p *player) {
		if !r.repeating {
			r.takeInput(p)
		}
		pawn := p.Entity()
		if pawn == nil {
			return
		}
		if !slices.Equal(pawn.Input, p.input) {
			r.World.Touch(pawn)
		}
		pawn.SetInput(p.input)
		if !p.announced { // a phase after the hello, so that handlers can see the pawn
			p.announced = true
			r.World.Events.Joined.Emit(systems.Joined{Pawn: pawn.Handle, Name: p.Name})
		}
	})
}
