package hull

import (
	"bytes"
	"encoding/binary"
)

// edits is how a hull differs from the grid that it began with.
type edits struct {
	// Tiles has an entry for each cell that has been set. An edit changes one in place or appends one, so few bytes
	// differ. They are bytes, and no list of structs, because the engine copies them in every predicted tick.
	Tiles []byte

	first   *Grid  `sim:"-"`
	grid    *Grid  `sim:"-"` // first, with laidOut
	laidOut []byte `sim:"-"`
}

// An entry is a tile, and then a cell's X and Y in 12 bits each.
const (
	entrySize = 4
	entryZero = 1 << 11
)

func appendEntry(dst []byte, change Change) []byte {
	return binary.LittleEndian.AppendUint32(dst, uint32(change.Tile)|uint32(change.Cell.X+entryZero)<<8|uint32(change.Cell.Y+entryZero)<<20)
}

func entryAt(entries []byte, offset int) Change {
	entry := binary.LittleEndian.Uint32(entries[offset:])
	return Change{Cell{int(entry>>8&0xfff) - entryZero, int(entry>>20) - entryZero}, Tile(entry)}
}

// layOut makes the grid follow the entries, by those that differ from the last that it followed. It reports whether any did.
func (s *edits) layOut() (changed bool) {
	if bytes.Equal(s.Tiles, s.laidOut) {
		return false
	}
	var undone, done []Change
	for at := 0; at+entrySize <= max(len(s.Tiles), len(s.laidOut)); at += entrySize {
		had, has := at+entrySize <= len(s.laidOut), at+entrySize <= len(s.Tiles)
		if had && has && entryAt(s.laidOut, at) == entryAt(s.Tiles, at) {
			continue
		}
		if had {
			cell := entryAt(s.laidOut, at).Cell
			undone = append(undone, Change{cell, s.first.At(cell)})
		}
		if has {
			done = append(done, entryAt(s.Tiles, at))
		}
	}
	s.grid, s.laidOut = s.grid.With(append(undone, done...)...), bytes.Clone(s.Tiles)
	return true
}

// note adds changes to the entries. Grid is what they give.
func (s *edits) note(changes []Change, grid *Grid) {
	var box Box
	unlisted := make(map[Cell]bool, len(changes))
	for _, change := range changes {
		box, unlisted[change.Cell] = box.with(change.Cell), true
	}
	entries := bytes.Clone(s.Tiles)
	for at := 0; at+entrySize <= len(entries); at += entrySize {
		if cell := entryAt(entries, at).Cell; box.Holds(cell) && unlisted[cell] {
			entries[at] = byte(grid.At(cell))
			delete(unlisted, cell)
		}
	}
	for _, change := range changes {
		if unlisted[change.Cell] {
			entries = appendEntry(entries, Change{change.Cell, grid.At(change.Cell)})
			delete(unlisted, change.Cell)
		}
	}
	s.Tiles, s.laidOut = entries, bytes.Clone(entries)
	s.grid = grid
}
