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
	records []Record
	words   [maxWords]uint64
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
	for in.flag() {
		if len(r.reading.places) == maxRecords {
			return nil, fmt.Errorf("the snapshot has over %d records", maxRecords)
		}
		record, err := r.readRecord(&in, sequence)
		if err != nil {
			return nil, err
		}
		r.reading.add(record)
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
	r.records = r.records[:0]
	for _, p := range slot.places {
		r.records = append(r.records, slot.record(p))
	}
	return r.records, nil
}

func (r *Receiver) readRecord(in *bitReader, sequence uint32) (Record, error) {
	id := in.number()
	if id > uint64(^ID(0)) {
		return Record{}, fmt.Errorf("the snapshot names entity %d, which is out of range", id)
	}
	record := Record{ID: ID(id), Exact: in.flag()}
	if age := uint32(in.read(ageBits)); age != 0 {
		old := &r.kept[(sequence-age)%remembered]
		index := slices.IndexFunc(old.places, func(other place) bool { return other.id == record.ID })
		if old.sequence != sequence-age || index < 0 {
			return Record{}, fmt.Errorf("entity %d builds on a snapshot that was not read", id)
		}
		record.Words = old.at(old.places[index].span)
	}
	if !in.flag() {
		return record, nil
	}
	base := record.Words
	length := uint64(len(base)) + unzigzag(in.number())
	if length > maxWords {
		return Record{}, fmt.Errorf("entity %d has over %d words", id, maxWords)
	}
	record.Words = r.words[:length]
	for i := range record.Words {
		record.Words[i] = wordAt(base, i) + unzigzag(in.number())
	}
	return record, nil
}

// AppendBinary appends what the Receiver remembers, so that a recording can
// start in the middle of a connection.
func (r *Receiver) AppendBinary(dst []byte) ([]byte, error) {
	w := bitWriter{dst, 8 * len(dst)}
	w.write(uint64(r.ack.Latest)<<32|uint64(r.ack.Before), 64)
	for _, kept := range &r.kept {
		w.number(uint64(kept.sequence))
		for _, p := range kept.places {
			record := kept.record(p)
			w.flag(true)
			w.number(uint64(record.ID))
			w.flag(record.Exact)
			w.write(0, ageBits)
			w.flag(true)
			w.number(zigzag(uint64(len(record.Words))))
			for _, word := range record.Words {
				w.number(zigzag(word))
			}
		}
		w.flag(false)
	}
	return w.buffer, nil
}

// UnmarshalBinary undoes AppendBinary. After an error the Receiver is as it was.
func (r *Receiver) UnmarshalBinary(data []byte) error {
	in, loaded := bitReader{buffer: data}, new(Receiver)
	ack := in.read(64)
	loaded.ack = Ack{uint32(ack >> 32), uint32(ack)}
	for i := range loaded.kept {
		kept := &loaded.kept[i]
		kept.sequence = uint32(in.number())
		for len(kept.places) < maxRecords+1 && in.flag() {
			record, err := loaded.readRecord(&in, kept.sequence)
			if err != nil {
				return err
			}
			kept.add(record)
		}
	}
	if in.short {
		return errors.New("the receiver's state is cut short")
	}
	*r = *loaded
	return nil
}
