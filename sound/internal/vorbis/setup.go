package vorbis

// setup is what a stream's third packet says of how all later ones are coded.
type setup struct {
	channels int
	books    []*codebook
	floors   []*floor
	residues []*residue
	mappings []*mapping
	modes    []mode
	damaged  bool // something refers to what is not there
}

// mapping says which floor and residue each channel has, and which channels are coded as a pair.
type mapping struct {
	pairs   []pair
	submaps []submap
	chosen  []int // the submap of each channel
}

type pair struct{ magnitude, angle int }

type submap struct {
	floor   *floor
	residue *residue
}

// mode is a kind of packet.
type mode struct {
	long    bool
	mapping *mapping
}

// pick returns one of a list, or else nil, and notes that the setup is damaged.
func pick[T any](s *setup, list []*T, index int) *T {
	if index >= len(list) {
		s.damaged = true
		return nil
	}
	return list[index]
}

func readList[T any](r *bitReader, countBits int, read func(*bitReader) (T, error)) (list []T, err error) {
	list = make([]T, r.read(countBits)+1)
	for i := range list {
		list[i], err = read(r)
		if err != nil {
			return nil, err
		}
	}
	return list, nil
}

func readSetup(r *bitReader, channels int) (s *setup, err error) {
	s = &setup{channels: channels}
	budget := maxBookValues
	s.books, err = readList(r, 8, func(r *bitReader) (*codebook, error) { return readCodebook(r, &budget) })
	if err != nil {
		return nil, err
	}
	for range r.read(6) + 1 { // placeholders that the format never came to use
		r.read(16)
	}
	s.floors, err = readList(r, 6, s.readFloor)
	if err != nil {
		return nil, err
	}
	s.residues, err = readList(r, 6, s.readResidue)
	if err != nil {
		return nil, err
	}
	s.mappings, err = readList(r, 6, s.readMapping)
	if err != nil {
		return nil, err
	}
	s.modes, err = readList(r, 6, s.readMode)
	if err != nil {
		return nil, err
	}
	if s.damaged || !r.flag() {
		return nil, errDamaged
	}
	return s, nil
}

func (s *setup) readMapping(r *bitReader) (*mapping, error) {
	if r.read(16) != 0 {
		return nil, errDamaged
	}
	m := &mapping{submaps: make([]submap, 1), chosen: make([]int, s.channels)}
	if r.flag() {
		m.submaps = make([]submap, r.read(4)+1)
	}
	if r.flag() {
		m.pairs = make([]pair, r.read(8)+1)
	}
	for i := range m.pairs {
		p := &m.pairs[i]
		p.magnitude = r.read(width(s.channels - 1))
		p.angle = r.read(width(s.channels - 1))
		if p.magnitude == p.angle || max(p.magnitude, p.angle) >= s.channels {
			return nil, errDamaged
		}
	}
	if r.read(2) != 0 {
		return nil, errDamaged
	}
	for i := range m.chosen {
		if len(m.submaps) > 1 {
			m.chosen[i] = r.read(4)
		}
		if m.chosen[i] >= len(m.submaps) {
			return nil, errDamaged
		}
	}
	for i := range m.submaps {
		r.read(8) // a placeholder
		m.submaps[i].floor = pick(s, s.floors, r.read(8))
		m.submaps[i].residue = pick(s, s.residues, r.read(8))
	}
	return m, nil
}

func (s *setup) readMode(r *bitReader) (mode, error) {
	long := r.flag()
	window := r.read(16)
	transform := r.read(16)
	if window != 0 || transform != 0 {
		return mode{}, errDamaged
	}
	return mode{long, pick(s, s.mappings, r.read(8))}, nil
}
