package format1

import (
	"errors"
	"slices"

	"github.com/orrery/orrery/net/replica"
)

// A version 1 recording holds snapshots as they were then packed: each word as its difference from a record in an earlier one.
const (
	ageBits              = 6
	keptSnapshots        = 1 << ageBits
	maxRecords, maxWords = 512, 256
)

var errSnapshot = errors.New("a snapshot is out of order or damaged")

// snapshots decodes those.
type snapshots struct {
	latest uint32
	kept   [keptSnapshots]keptSnapshot
}

type keptSnapshot struct {
	sequence uint32
	records  []replica.Record
}

// load takes what the client remembered when the recording began.
func (s *snapshots) load(data []byte) error {
	in := bitReader{data: data}
	s.latest = uint32(in.read(64) >> 32)
	for i := range s.kept {
		sequence := uint32(in.number())
		records, err := s.readRecords(&in, sequence)
		if err != nil {
			return err
		}
		s.kept[i] = keptSnapshot{sequence, records}
	}
	return nil
}

func (s *snapshots) read(data []byte) ([]replica.Record, error) {
	in := bitReader{data: data}
	sequence := uint32(in.read(32))
	records, err := s.readRecords(&in, sequence)
	if err != nil || sequence <= s.latest {
		return nil, errSnapshot
	}
	s.latest = sequence
	s.kept[sequence%keptSnapshots] = keptSnapshot{sequence, records}
	return records, nil
}

func (s *snapshots) readRecords(in *bitReader, sequence uint32) (records []replica.Record, err error) {
	for !in.bad && in.flag() {
		record := replica.Record{ID: replica.ID(in.number())}
		record.Exact = in.flag()
		if age := uint32(in.read(ageBits)); age != 0 {
			old := &s.kept[(sequence-age)%keptSnapshots]
			at := slices.IndexFunc(old.records, func(other replica.Record) bool { return other.ID == record.ID })
			if old.sequence != sequence-age || at < 0 {
				return nil, errSnapshot
			}
			record.Words = old.records[at].Words
		}
		if in.flag() {
			record.Words = in.changed(record.Words)
		}
		records = append(records, record)
		in.bad = in.bad || len(records) > maxRecords
	}
	if in.bad {
		return nil, errSnapshot
	}
	return records, nil
}

// bitReader reads from the lowest bit of each byte. Past the end it reads zeros.
type bitReader struct {
	data []byte
	at   int
	bad  bool
}

func (r *bitReader) read(count int) (value uint64) {
	if r.at+count > 8*len(r.data) {
		r.bad = true
		return 0
	}
	for i := range count {
		value |= uint64(r.data[r.at/8]>>(r.at%8)&1) << i
		r.at++
	}
	return value
}

func (r *bitReader) flag() bool { return r.read(1) != 0 }

// number reads one bit for zero, and for any other its length and then its bits below the top one.
func (r *bitReader) number() uint64 {
	if !r.flag() {
		return 0
	}
	below := int(r.read(6))
	return 1<<below | r.read(below)
}

// difference reads a number whose lowest bit is its sign.
func (r *bitReader) difference() uint64 {
	number := r.number()
	return number>>1 ^ -(number & 1)
}

func (r *bitReader) changed(base []uint64) []uint64 {
	length := uint64(len(base)) + r.difference()
	if length > maxWords {
		r.bad = true
		return nil
	}
	words := make([]uint64, length)
	copy(words, base)
	for i := range words {
		words[i] += r.difference()
	}
	return words
}
