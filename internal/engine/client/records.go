package client

import (
	"errors"
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/replica"
)

// unpacker undoes what the server did to keep large sections out of its snapshots.
type unpacker struct {
	bulk wire.BulkReceiver
	// waiting has the newest record of each entity that has overtaken a patch.
	waiting map[world.ID]earlyRecord
}

type earlyRecord struct {
	tick uint64
	replica.Record
}

// expand returns a record as it was before it was shrunk, or keeps it until its patch has come.
func (u *unpacker) expand(tick uint64, record replica.Record) (_ replica.Record, whole bool) {
	id := world.ID(record.ID)
	if !wire.Refers(world.SectionsOf(record.Words)) {
		return record, true
	}
	words := world.Rewrite(nil, record.Words, func(dst, sections []uint64) []uint64 {
		dst, whole = u.bulk.Expand(dst, id, sections)
		return dst
	})
	if whole {
		record.Words = words
		return record, true
	}
	if len(u.waiting) < maxPending {
		record.Words = slices.Clone(record.Words)
		u.waiting[id] = earlyRecord{tick, record}
	}
	return record, false
}

func (u *unpacker) forget(id world.ID) {
	u.bulk.Forget(id)
	delete(u.waiting, id)
}

// readWaiting reads an entity's record again, now that more has come of its sections.
func (l *link) readWaiting(id world.ID) error {
	u := &l.unpacker
	kept, found := u.waiting[id]
	if !found {
		return nil
	}
	delete(u.waiting, id)
	return l.readRecords(kept.tick, []replica.Record{kept.Record})
}

func (l *link) readItems(data []byte) (err error) {
	for len(data) > 0 && l.err == nil {
		var item wire.Item
		l.arrivals.reading++
		data, err = wire.Items.Take(data, &item)
		if err == nil {
			err = l.readItem(&item)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (l *link) readItem(item *wire.Item) error {
	bulk := &l.unpacker.bulk
	switch {
	case item.Spawn != nil:
		bulk.Spawned(item.Spawn.ID, item.Spawn.Sections)
		if err := l.arrivals.offerEntity(*item.Spawn); err != nil {
			return err
		}
		return l.readWaiting(item.Spawn.ID)
	case item.Gone != nil:
		l.unpacker.forget(item.Gone.ID)
		l.arrivals.gone(*item.Gone)
	case item.Patch != nil:
		if err := bulk.Patch(item.Patch); err != nil {
			return err
		}
		return l.readWaiting(item.Patch.ID)
	case item.Update != nil:
		var whole bool
		item.Update.Sections, whole = bulk.Expand(nil, item.Update.ID, item.Update.Sections)
		if !whole {
			return errors.New("an update refers to a section that was never sent")
		}
		l.arrivals.takeUpdates([]world.Update{*item.Update})
	case item.Exact != nil:
		return l.readRecords(item.Exact.Tick, []replica.Record{{ID: replica.ID(item.Exact.ID), Exact: true, Words: item.Exact.Words}})
	case item.Fired != nil:
		l.effects.heardOf(*item.Fired)
	}
	return nil
}

func (l *link) readRecords(tick uint64, records []replica.Record) error {
	l.checker.beginSnapshot(tick)
	updates := make([]world.Update, 0, len(records))
	for _, record := range records {
		if record.ID == wire.MembersRecord {
			l.checker.keepMembers(tick, record.Words)
			continue
		}
		if len(record.Words) == 0 { // its update is on the spawn stream
			continue
		}
		record, whole := l.unpacker.expand(tick, record)
		if !whole {
			continue
		}
		update, err := l.World.ReadUpdate(record, tick)
		if err != nil {
			return err
		}
		updates = append(updates, update)
		if record.Exact {
			l.checker.keepRecord(tick, record)
		} else {
			l.checker.keepCoarse(update)
		}
	}
	l.arrivals.takeUpdates(updates)
	return nil
}
