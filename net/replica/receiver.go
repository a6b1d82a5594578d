package replica

import (
	"errors"
	"fmt"
	"slices"
)

// ErrStale is a snapshot that came twice, or after a newer one. Pass over it.
var ErrStale = errors.New("the snapshot is not the newest")

// Receiver reads one server's snapshots. The zero value is ready to use.
type Receiver struct {
	ack     Ack
	kept    [remembered]snapshot
	reading snapshot
}

// Ack returns what to tell the Sender.
func (r *Receiver) Ack() Ack { return r.ack }

// Read decodes a snapshot. The records are good until the next Read, and must
// not be changed. After an error the Receiver is as it was.
func (r *Receiver) Read(data []byte) ([]Record, error) {
	in := bitReader{buffer: data}
	sequence := uint32(in.read(32))
	if !in.short && sequence <= r.ack.Latest {
		return nil, ErrStale
	}
	r.reading.reset(sequence, &r.kept[r.ack.Latest%remembered])
	for from := (place{}); r.readPlace(&in, &from); {
		if len(r.reading.records) == maxRecords {
			return nil, fmt.Errorf("the snapshot has over %d records", maxRecords)
		}
		if err := r.readRecord(&in, from); err != nil {
			return nil, err
		}
	}
	if in.short {
		return nil, errors.New("the snapshot is cut short")
	}
	if gap := sequence - r.ack.Latest; r.ack.Latest != 0 {
		r.ack.Before = r.ack.Before<<gap | 1<<(gap-1)
	}
	r.ack.Latest = sequence
	slot := &r.kept[sequence%remembered]
	*slot, r.reading = r.reading, *slot
	return slot.records, nil
}

// readPlace moves on to where the next record's base is, and reports whether there is a next record.
func (r *Receiver) readPlace(in *bitReader, from *place) bool {
	if in.flag() {
		from.index += uint64(in.count())
		return true
	}
	if !in.flag() {
		return false
	}
	*from = place{age: uint32(in.read(ageBits))}
	if from.age == 0 {
		from.index = in.number()
	} else {
		from.index = in.read(r.kept[(r.reading.sequence-from.age)%remembered].indexBits())
	}
	return true
}

// readBase returns the record that the next one builds on, which may have no words.
func (r *Receiver) readBase(in *bitReader, from place) (Record, error) {
	if from.age == 0 {
		id := from.index
		if id > uint64(^ID(0)) {
			return Record{}, fmt.Errorf("the snapshot names entity %d, which is out of range", id)
		}
		base := Record{ID: ID(id), Exact: in.flag()}
		if in.flag() {
			base.Words = r.reading.alike(base.Exact)
		}
		return base, nil
	}
	sequence := r.reading.sequence - from.age
	old := &r.kept[sequence%remembered]
	if old.sequence != sequence || from.index >= uint64(len(old.records)) {
		return Record{}, errors.New("a record builds on a snapshot that was not read")
	}
	return old.records[from.index], nil
}

func (r *Receiver) readRecord(in *bitReader, from place) error {
	record, err := r.readBase(in, from)
	if err != nil {
		return err
	}
	to := &r.reading
	start := len(to.words)
	to.words, err = in.appendRecord(to.words, record.Words, from.age, record.Exact)
	if err != nil {
		return fmt.Errorf("entity %d: %w", record.ID, err)
	}
	record.Words = slices.Clip(to.words[start:])
	to.records = append(to.records, record)
	return nil
}
