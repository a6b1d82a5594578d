package scenario

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/orrery/orrery/textfile"
)

const knownTiles = string(Outside) + string(Room) + string(Hull) + string(Window) + string(Engine) + string(Leg) +
	string(Rising) + string(Falling) + string(Door) + string(Seat) + string(CrateSpot) + string(Lamp) + string(Port) + string(Scrap)

// Grid is a ship's tiles, with x to the right and y up from the bottom left tile.
type Grid struct {
	Width, Height int

	rows    []string // from the top
	skipped int      // blank lines of the text above the first row
}

// Grid lays out the ship's tiles, without the blank lines around them or their
// common indentation. Parse has already refused characters that are no tile.
func (s Ship) Grid() Grid { return newGrid(s.Tiles) }

func (s Ship) has(tile Tile) bool { return strings.IndexByte(s.Tiles, byte(tile)) >= 0 }

func newGrid(text string) Grid {
	body := strings.TrimRightFunc(text, unicode.IsSpace)
	start := len(body) - len(strings.TrimLeftFunc(body, unicode.IsSpace))
	start = strings.LastIndexByte(body[:start], '\n') + 1
	g := Grid{skipped: strings.Count(body[:start], "\n")}
	var indent string
	for line := range strings.Lines(body[start:]) {
		row := strings.TrimRightFunc(line, unicode.IsSpace)
		if g.rows == nil {
			indent = row[:len(row)-len(strings.TrimLeft(row, " \t"))]
		}
		if row != "" {
			indent = commonStart(indent, row)
		}
		g.rows = append(g.rows, row)
	}
	for i, row := range g.rows {
		g.rows[i] = strings.TrimPrefix(row, indent)
		g.Width = max(g.Width, len(g.rows[i]))
	}
	g.Height = len(g.rows)
	return g
}

func commonStart(a, b string) string {
	n := 0
	for n < len(a) && n < len(b) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// At returns a tile. Everything past a row's end, or off the grid, is Outside.
func (g Grid) At(x, y int) Tile {
	if y < 0 || y >= g.Height || x < 0 || x >= len(g.rows[g.Height-1-y]) {
		return Outside
	}
	return Tile(g.rows[g.Height-1-y][x])
}

// String returns the rows from the top, one a line.
func (g Grid) String() string { return strings.Join(g.rows, "\n") }

// tiles checks the text of a grid, and reports each fault at the line of its row.
func (c *checker) tiles(text table) Grid {
	if strings.Count(text.Text, "\n") > 4*MaxShipSide {
		c.failf(text, "the ship is larger than the limit of %d by %d tiles", MaxShipSide, MaxShipSide)
		return Grid{}
	}
	g := newGrid(text.Text)
	if strings.HasPrefix(text.Raw, `"""`) && regexp.MustCompile(`[^\\](\\\\)*\\[ \t]*\n`).MatchString(text.Raw[3:]) {
		c.failf(text, `between """ quotes, a \ at the end of a row joins it to the next; put the tiles between ''' quotes`)
	}
	seats, doors := 0, 0
	for i, row := range g.rows {
		at := rowOf(text, g.skipped+i)
		for x, r := range row {
			switch {
			case !strings.ContainsRune(knownTiles, r):
				c.failf(at, "unknown tile %q in column %d of the grid; the tiles are %s and space", r, x+1,
					strings.Join(strings.Split(knownTiles[1:], ""), " "))
				return g
			case Tile(r) == Seat:
				seats++
				if seats == 2 {
					c.failf(at, "a ship has at most one seat (%c)", Seat)
				}
			case Tile(r) == Port && (g.At(x-1, g.Height-1-i) == Outside) == (g.At(x+1, g.Height-1-i) == Outside):
				c.failf(at, "the port (%c) in column %d of the grid needs the outside on its left or its right, and the ship on the other side", Port, x+1)
			case (Tile(r) == Door || Tile(r) == Port) && g.At(x, g.Height-i) != Tile(r):
				doors++
				if doors == MaxDoors+1 {
					c.failf(at, "a ship has at most %d doors (columns of %c or %c)", MaxDoors, Door, Port)
				}
			}
		}
	}
	if max(g.Width, g.Height) > MaxShipSide {
		c.failf(text, "the ship is larger than the limit of %d by %d tiles", MaxShipSide, MaxShipSide)
	}
	solid := string([]Tile{Hull, Scrap, Window, Engine, Leg, Rising, Falling})
	if !slices.ContainsFunc(g.rows, func(row string) bool { return strings.ContainsAny(row, solid) }) {
		c.failf(text, "the ship has no solid tile, such as %c", Hull)
	}
	return g
}

// rowOf returns the place in the file of a string's nth line, counted from 0.
func rowOf(text table, n int) *textfile.Value {
	row := *text
	if opening, _, several := strings.Cut(text.Raw, "\n"); several {
		row.Line += n
		if opening == `"""` || opening == `'''` { // TOML drops a line end that follows the quotes
			row.Line++
		}
	}
	return &row
}
