package replica

// snapshot is the records that one datagram carried. It is small and flat, since it has left the cache by the time that it is a base.
type snapshot struct {
	sequence uint32
	places   []place
	words    []uint64
}

type place struct {
	id ID
	span
}

// span is where a record's words are.
type span struct {
	start  uint32
	length uint16
	exact  bool
}

// reset makes room at once for as much as another snapshot held. Growing record by record
// would leave garbage several times the size, when a crowd has just joined.
func (s *snapshot) reset(sequence uint32, like *snapshot) {
	s.sequence = sequence
	s.places = s.places[:0]
	s.words = s.words[:0]
	if records, words := len(like.places), len(like.words); cap(s.words) < words {
		s.places, s.words = make([]place, 0, records+records/4), make([]uint64, 0, words+words/4)
	}
}

func (s *snapshot) add(record Record) {
	s.places = append(s.places, place{record.ID, span{uint32(len(s.words)), uint16(len(record.Words)), record.Exact}})
	s.words = append(s.words, record.Words...)
}

func (s *snapshot) at(where span) []uint64 { return s.words[where.start:][:where.length:where.length] }

func (s *snapshot) record(p place) Record { return Record{p.id, p.exact, s.at(p.span)} }
