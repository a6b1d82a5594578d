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
	var age uint32
	for in.flag() {
		if len(r.reading.records) == maxRecords {
			return nil, fmt.Errorf("the snapshot has over %d records", maxRecords)
		}
		if in.flag() {
			age = uint32(in.read(ageBits))
		}
		if err := r.readRecord(&in, age); err != nil {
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

// readBase returns the record that the next one builds on, which has no words if its age is zero.
func (r *Receiver) readBase(in *bitReader, age uint32) (Record, error) {
	if age == 0 {
		id := in.number()
		if id > uint64(^ID(0)) {
			return Record{}, fmt.Errorf("the snapshot names entity %d, which is out of range", id)
		}
		return Record{ID: ID(id), Exact: in.flag()}, nil
	}
	sequence := r.reading.sequence - age
	old := &r.kept[sequence%remembered]
	index := int(in.read(old.indexBits()))
	if old.sequence != sequence || index >= len(old.records) {
		return Record{}, errors.New("a record builds on a snapshot that was not read")
	}
	return old.records[index], nil
}

func (r *Receiver) readRecord(in *bitReader, age uint32) error {
	record, err := r.readBase(in, age)
	if err != nil {
		return err
	}
	length := uint64(len(record.Words)) + unzigzag(in.number())
	if length > maxWords {
		return fmt.Errorf("entity %d has over %d words", record.ID, maxWords)
	}
	to := &r.reading
	start := len(to.words)
	to.words = append(to.words, make([]uint64, length)...)
	words := slices.Clip(to.words[start:])
	base := record.Words
	copy(words, base)
	record.Words = words
	var within bool
	if at := record.motionAt(base); at >= 0 {
		within = in.addMotion(words, at, age)
	} else {
		within = in.addDifferences(words)
	}
	if !within {
		return fmt.Errorf("entity %d has a change beyond its last word", record.ID)
	}
	to.records = append(to.records, record)
	return nil
}
