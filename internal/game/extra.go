package game

// Extra is a pawn's or a ship's state besides its body's, packed to travel.
type Extra [2]uint64

// Extra returns what the rules keep about an entity besides its body.
func (w *World) Extra(e *Entity) Extra {
	switch e.Kind {
	case KindPawn:
		if pawn := w.Pawns.Get(e.Handle); pawn != nil {
			return pawn.pack()
		}
	case KindShip:
		if ship := w.Ships.Get(e.Handle); ship != nil {
			return ship.pack()
		}
	}
	return Extra{}
}

// SetExtra undoes Extra, and moves a ship's door colliders to match.
func (w *World) SetExtra(e *Entity, extra Extra) {
	if pawn := w.Pawns.Get(e.Handle); pawn != nil {
		*pawn = unpackPawn(extra)
	}
	if ship := w.Ships.Get(e.Handle); ship != nil {
		*ship = unpackShip(extra)
		e.placeDoors(ship)
	}
}

// Pawn reads the state of a pawn.
func (x Extra) Pawn() Pawn { return unpackPawn(x) }

// Ship reads the state of a ship.
func (x Extra) Ship() Ship { return unpackShip(x) }

func (p *Pawn) pack() Extra {
	flags := bit(p.FacesLeft) | bit(p.Grounded)<<1 | bit(p.Seated)<<2 | uint64(p.Leap&15)<<4 | uint64(p.Eager&15)<<8
	return Extra{p.Input.Pack(), flags | uint64(uint8(p.Jet[0]))<<12 | uint64(uint8(p.Jet[1]))<<20}
}

func unpackPawn(x Extra) Pawn {
	input := UnpackInput(x[0])
	return Pawn{
		Input: input, Next: input,
		FacesLeft: x[1]&1 != 0, Grounded: x[1]&2 != 0, Seated: x[1]&4 != 0,
		Leap: uint8(x[1] >> 4 & 15), Eager: uint8(x[1] >> 8 & 15),
		Jet: [2]int8{int8(x[1] >> 12), int8(x[1] >> 20)},
	}
}

func (s *Ship) pack() Extra {
	x := Extra{s.Controls.held().Pack() | bit(s.Flying)<<26 | uint64(s.Pilot)<<32, uint64(uint8(s.Thrust[0])) | uint64(uint8(s.Thrust[1]))<<8 | uint64(s.Opening)<<16}
	for i, ticks := range s.Doors {
		x[1] |= uint64(ticks) << (24 + 5*i)
	}
	return x
}

func unpackShip(x Extra) Ship {
	s := Ship{
		Controls: UnpackInput(x[0]).held(), Flying: x[0]>>26&1 != 0, Pilot: ID(x[0] >> 32),
		Thrust: [2]int8{int8(x[1]), int8(x[1] >> 8)}, Opening: uint8(x[1] >> 16),
	}
	for i := range s.Doors {
		s.Doors[i] = min(uint8(x[1]>>(24+5*i)&31), doorTicks)
	}
	return s
}
