package codec

// Words returns the words of a value of this layout, given its bytes. It needs no type, and takes no map:
// it is for saves from before those travelled.
func (s *Schema) Words(data []byte) ([]uint64, error) {
	if _, err := s.check(); err != nil {
		return nil, err
	}
	from, to := stream{bytes: data}, stream{inWords: true}
	s.copy(&from, &to)
	if from.bad || len(from.bytes) > 0 {
		return nil, ErrMalformed
	}
	return to.words, nil
}

func (s *Schema) copy(from, to *stream) {
	switch s.Form {
	case Bytes:
		to.putBytes(from.takeBytes())
	case Float:
		to.put(from.floatOrder(from.take()))
	case Struct:
		for i := range s.Fields {
			s.Fields[i].copy(from, to)
		}
	case Array, List, Option:
		count := uint64(s.Len)
		if s.Form != Array {
			count = from.take()
			to.put(count)
		}
		if s.Form == Option {
			count = min(count, 1)
		}
		for ; count > 0 && !from.bad; count-- {
			s.Elem.copy(from, to)
		}
	case Map:
		from.bad = true
	default:
		to.put(from.take())
	}
}
