package replica

// sent is the records of one snapshot, as a Sender keeps them. Their words lie end to end, and
// an entity knows where its own are, so taking a difference reads one place in memory.
type sent struct {
	places []place
	words  []uint64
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
func (s *sent) reset(like *sent) {
	s.places, s.words = s.places[:0], s.words[:0]
	if records, words := len(like.places), len(like.words); cap(s.words) < words {
		s.places, s.words = make([]place, 0, records+records/4), make([]uint64, 0, words+words/4)
	}
}

func (s *sent) add(record Record) {
	s.places = append(s.places, place{record.ID, span{uint32(len(s.words)), uint16(len(record.Words)), record.Exact}})
	s.words = append(s.words, record.Words...)
}

func (s *sent) at(where span) []uint64 { return s.words[where.start:][:where.length] }
