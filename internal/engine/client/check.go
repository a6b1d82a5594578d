package client

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/prediction"
)

// cause is why a snapshot differed from the prediction. Of several, the one that is listed last counts.
type cause uint8

const (
	agreed cause = iota
	causeContacts
	causeOrigin
	causeLeft
	causeEntered
	causeRounded
	causeSteered
	causeState
	causeSpawn
	causeVelocity
	causePosition
	causes
)

var causeNames = [causes]string{"", "contacts", "origin", "left", "entered", "rounded", "steered", "state", "spawn", "velocity", "position"}

// roundingsReach is the metres by which a rough member may drift from the server's, having gone on from rounded states and no contacts.
const roundingsReach = 0.01

// checker compares the server's exact records with the prediction.
type checker struct {
	*link

	newest   snapshot
	roles    map[world.ID]world.Role
	pending  *journal.Rewind // the state that the prediction has yet to go back to
	diverged bool
	// steeredAt is the first tick that ran without an input of another player's that has since come, or zero.
	steeredAt uint64
}

// snapshot is what the server has said, in one datagram or several, of what is predicted at one tick.
type snapshot struct {
	tick      uint64
	listed    bool // the members have come
	members   []wire.Member
	records   map[world.ID][]uint64      // with the predicted components alone
	coarse    map[world.ID]*world.Update // of the members
	unchecked bool
	counted   bool
}

func (k *checker) beginSnapshot(tick uint64) {
	if tick > k.newest.tick {
		k.check()
		k.newest = snapshot{tick: tick, members: k.newest.members[:0], records: map[world.ID][]uint64{}, coarse: map[world.ID]*world.Update{}}
	}
}

func (k *checker) keepMembers(tick uint64, words []uint64) {
	s := &k.newest
	if tick != s.tick || s.listed {
		return
	}
	s.listed = true
	s.unchecked = true
	k.roles = map[world.ID]world.Role{}
	for _, word := range words {
		m := wire.Member(word)
		if _, twice := k.roles[m.ID()]; !twice {
			s.members, k.roles[m.ID()] = append(s.members, m), m.Role()
		}
	}
}

func (k *checker) keepRecord(tick uint64, record replica.Record) {
	if s := &k.newest; tick == s.tick {
		s.records[world.ID(record.ID)] = world.Rewrite(make([]uint64, 0, len(record.Words)), record.Words, func(dst, sections []uint64) []uint64 {
			return k.World.AppendSpan(dst, sections, world.Rewound)
		})
		s.unchecked = true
	}
}

func (k *checker) keepCoarse(update world.Update) {
	if _, listed := k.roles[update.ID]; listed && update.Tick == k.newest.tick {
		k.newest.coarse[update.ID] = new(update)
		k.newest.unchecked = true
	}
}

// roughRecord returns what stands for the server's record of a member that it sends only coarse ones of, or nil.
func (k *checker) roughRecord(s *snapshot, m wire.Member, predicted []uint64) []uint64 {
	update, asleep := s.coarse[m.ID()], m&wire.Asleep != 0
	if update == nil && !asleep || !k.arrivals.require(m.ID()) {
		return predicted
	}
	e := k.shown(m.ID())
	if e == nil {
		return predicted
	}
	if update == nil {
		update = &e.Replica.Latest
	}
	if asleep && !atRest(update.State) { // its last record is yet to come
		return predicted
	}
	return e.RoughRecord(update, asleep, predicted)
}

// check compares the newest snapshot with what was predicted for its tick. Any
// difference at all leads to a replay, but only a visible one is a correction.
func (k *checker) check() {
	s := &k.newest
	if !s.listed || !s.unchecked {
		return
	}
	s.unchecked = false
	mine := k.predictedAt(s.tick)
	server, whole := k.complete(s, mine)
	if k.pending != nil || len(mine) == 0 {
		// What waits for a replay is no base to complete a later snapshot from.
		if whole || k.pending == nil || k.pending.Tick == s.tick {
			k.pending, k.diverged = &journal.Rewind{Tick: s.tick, Records: server}, !whole
		}
		return
	}
	why, corrected := k.compare(mine, server)
	if why != agreed && k.wasSteered(s.tick, mine, server) {
		why, corrected = causeSteered, false
	}
	if !s.counted {
		s.counted = true
		k.traffic.checked++
		k.traffic.countMisprediction(why, corrected)
	}
	k.diverged = why != agreed && why != causeLeft && why != causeEntered && why != causeRounded && !whole
	if why == agreed {
		k.releaseAgreed(s)
	} else {
		k.pending = &journal.Rewind{Tick: s.tick, Records: server}
	}
}

// predictedAt returns the records that were predicted for a tick, without those of writes that the server has agreed to since.
func (k *checker) predictedAt(tick uint64) []world.Exact {
	kept := k.predictor.history.At(tick)
	if kept == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(kept.records), func(r world.Exact) bool { return !r.Moves() && !k.awaits(r.ID) })
}

// awaits reports whether the prediction has written to an entity, and the server has yet to agree.
func (k *checker) awaits(id world.ID) bool { return k.predictor.writes[id] != nil }

// complete returns a record for each member that is here, and for what has been written to:
// the server's or, if that has yet to take its turn, the prediction's.
func (k *checker) complete(s *snapshot, mine []world.Exact) (records []world.Exact, whole bool) {
	whole = true
	for _, m := range s.members {
		written := m.Role() == world.Written
		if m.Role() == world.Missing || written && !k.awaits(m.ID()) {
			continue
		}
		words, sent := s.records[m.ID()]
		if m&wire.Rough != 0 {
			words = k.roughRecord(s, m, find(mine, m.ID()))
		} else if !sent {
			whole, words = false, find(mine, m.ID())
		}
		if words == nil {
			continue
		}
		record := world.Exact{ID: m.ID(), Words: slices.Clone(words)}
		if written {
			record = record.WithoutMotion()
		}
		if k.canRestore(record) {
			records = append(records, record)
		}
	}
	for _, record := range mine {
		if _, listed := k.roles[record.ID]; !listed && !record.Moves() {
			records = append(records, world.Exact{ID: record.ID, Words: slices.Clone(record.Words)})
		}
	}
	return records, whole
}

func find(records []world.Exact, id world.ID) []uint64 {
	if i := slices.IndexFunc(records, func(r world.Exact) bool { return r.ID == id }); i >= 0 {
		return records[i].Words
	}
	return nil
}

// canRestore admits a record's entity and its frame, if they wait, and reports whether they are here.
func (k *checker) canRestore(record world.Exact) bool {
	kind, _, _, _ := world.SplitRecord(record.Words)
	if record.Moves() && !k.hasFrame(world.FrameIn(record.Words)) {
		return false
	}
	if k.arrivals.require(record.ID) && record.ID != 0 {
		e := k.shown(record.ID)
		return (e.Body != nil || !record.Moves()) && e.Kind.Index == kind
	}
	g := k.predictor.guesses[record.ID]
	return g != nil && g.record.Kind == kind
}

// hasFrame admits a frame's entity, if it waits, and reports whether the frame is here, or is one that going back would revive.
func (k *checker) hasFrame(id world.ID) bool {
	return k.arrivals.require(id) && k.World.Frame(id) != nil || k.predictor.guesses[id] != nil
}

func (k *checker) compare(mine, server []world.Exact) (why cause, corrected bool) {
	for _, guess := range mine {
		if g := k.predictor.guesses[guess.ID]; find(server, guess.ID) != nil {
			continue
		} else if g != nil && !g.confirmed {
			why = max(why, causeSpawn)
		}
		why = max(why, causeLeft)
	}
	for _, actual := range server {
		switch guess := find(mine, actual.ID); {
		case guess == nil && !actual.Moves(): // the first write came later
			if kept := k.predictor.writes[actual.ID]; kept != nil && !slices.Equal(kept.before, actual.Sections()) {
				why = max(why, causeState)
			}
		case guess == nil && k.predictor.guesses[actual.ID] != nil:
			why = max(why, causeSpawn)
		case guess == nil:
			why = max(why, causeEntered)
		case !slices.Equal(guess, actual.Words):
			differs := k.difference(actual.ID, guess, actual.Words)
			why, corrected = max(why, differs), corrected || differs == causePosition
		}
	}
	return why, corrected
}

func (k *checker) difference(id world.ID, guessWords, actualWords []uint64) cause {
	switch was, is := (world.Exact{Words: guessWords}).Moves(), (world.Exact{Words: actualWords}).Moves(); {
	case was != is:
		return causeEntered
	case !is:
		return causeState
	}
	guess, _ := world.ReadExact(id, guessWords)
	actual, _ := world.ReadExact(id, actualWords)
	guessState := world.SectionsOf(guessWords)
	actualState := world.SectionsOf(actualWords)
	reach := 1.0
	if e := k.World.Entity(id); e != nil {
		reach = e.Reach
	}
	switch {
	case guess.Teleports != actual.Teleports && k.isOtherPlayer(id): // it jumps, as it should
		return causeSteered
	case k.newest.records[id] == nil && guess.Frame == actual.Frame && fmath.Len(guess.Local().From(actual.Local().Pose)) < roundingsReach:
		return causeRounded
	case apart(&guess, &actual, reach):
		return causePosition
	case fmath.Len(fmath.Sub(guess.Velocity, actual.Velocity))+math.Abs(guess.Spin-actual.Spin)*reach > 1e-6:
		return causeVelocity
	case !slices.Equal(guessState, actualState):
		return causeState
	case guess.Origin != actual.Origin:
		return causeOrigin
	}
	return causeContacts
}

// apart reports whether any point of a body is over 1 µm from where the server
// has it, or over four float64 steps where those are coarser.
func apart(guess, actual *replica.Exact, reach float64) bool {
	size := max(math.Abs(actual.Position[0]), math.Abs(actual.Position[1]), math.Abs(guess.Position[0]), math.Abs(guess.Position[1]))
	tolerance := max(1e-6, 4*(math.Nextafter(size, math.Inf(1))-size))
	turned := math.Abs(fmath.Wrap(guess.Angle-actual.Angle)) * reach
	return guess.Frame != actual.Frame || fmath.Len(guess.Local().From(actual.Local().Pose)) > tolerance || turned > tolerance
}

// reconcile goes back to the server's state, once the client has passed its tick.
func (k *checker) reconcile() {
	k.replaySteered()
	server, now := k.pending, k.World.Step.Tick
	if server == nil || server.Tick >= now {
		return
	}
	k.pending = nil
	k.arrivals.dissolve(server.Tick)
	server.Records = slices.DeleteFunc(server.Records, func(record world.Exact) bool { return !k.canRestore(record) })
	if !k.canPredict(server.Records) {
		server.Records = nil
	}
	if now-server.Tick < prediction.HistoryTicks && len(server.Records)+len(k.World.Predicted) > 0 {
		k.effects.replayFrom(server.Tick)
		k.emit(journal.Event{Rewind: server})
	}
}

// canPredict is false while the player's entity, or anything that it stands on, has not
// arrived. Until then it is drawn as the server has it, and does not fall.
func (k *checker) canPredict(records []world.Exact) bool {
	if len(records) == 0 || records[0].ID != k.World.Scene.Self.Pawn {
		return false
	}
	exact, err := world.ReadExact(records[0].ID, records[0].Words)
	return err == nil && k.World.Supported(&exact)
}

// wasSteered reports whether another player's input, up to a tick, was not what the prediction took it for.
// No rule could have known that, so what follows from it is no correction.
func (k *checker) wasSteered(tick uint64, mine, server []world.Exact) bool {
	if k.steeredAt != 0 && k.steeredAt <= tick {
		return true
	}
	return slices.ContainsFunc(server, func(actual world.Exact) bool {
		guess := world.Exact{Words: find(mine, actual.ID)}
		other := actual.ID != k.World.Scene.Self.Pawn && guess.Moves()
		return other && !slices.Equal(world.InputIn(guess.Sections()), world.InputIn(actual.Sections()))
	})
}

func (k *checker) isOtherPlayer(id world.ID) bool {
	e := k.World.Entity(id)
	return e != nil && e.NextSpawn != 0 && id != k.World.Scene.Self.Pawn
}
