package scenario

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Work is something that a pawn's tool can do.
type Work string

// What a tool can do.
const (
	Dig   Work = "dig"   // ground away
	Fill  Work = "fill"  // ground in
	Cut   Work = "cut"   // a ship's tiles away
	Build Work = "build" // tiles on to a ship
)

// Cave is a hollow in the ground: all within Radius of the line from Position to To.
type Cave struct {
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	To       mgl64.Vec2 `toml:"to" json:"to"` // Position by default
	Radius   float64    `toml:"radius" json:"radius"`
}

func (c *checker) tool(s *Scenario, root table) {
	for i := range s.Tool {
		oneOf(c, root, "tool", &s.Tool[i], []Work{Dig, Fill, Cut, Build})
	}
	c.toolWorks = s.Tool
}

func (c *checker) cave(cave *Cave, t table) {
	orDefault(t, "to", &cave.To, cave.Position)
	c.tally(t, "caves", 1, MaxMachines)
	c.inFrame(t, &cave.Frame)
	c.need(t, "radius")
	c.between(t, "radius", cave.Radius, minCave, maxCave)
	c.magnitude(t, "position", maxAsteroidDistance)
	if length := fmath.Len(fmath.Sub(cave.To, cave.Position)); length > maxCaveLength {
		c.failf(t.At("to"), "a cave is at most %d m long, not %g", maxCaveLength, length)
	}
}

// workGoal checks a goal that is done with the tool.
func (c *checker) workGoal(g *Goal, t table) {
	zone := c.zones[g.At]
	switch {
	case !slices.Contains(c.toolWorks, Work(g.Do)):
		c.failf(t.At("do"), "a goal to %s needs %q in the list tool, at the top of the file", g.Do, g.Do)
	case zone == nil:
		c.failf(t.At("at"), "a goal to %s needs a zone, not a whole frame", g.Do)
	case max(2*zone.Radius, zone.Size[0], zone.Size[1]) > maxWorkZone:
		c.failf(t.At("at"), "the zone of a goal to %s is at most %d m across", g.Do, maxWorkZone)
	case (g.Do == CutAway || g.Do == Patch) && (c.ships[zone.Frame] == nil || c.ships[zone.Frame].Station):
		c.failf(t.At("at"), "the zone of a goal to %s must have a ship that is no station as its frame", g.Do)
	}
}

// dockGoal checks that two ships can dock.
func (c *checker) dockGoal(g *Goal, t table) {
	known(c, t, "to", &g.To, "ship", c.ships)
	if g.To == g.Ship {
		c.failf(t.At("to"), "a ship cannot dock to itself")
	}
	for _, name := range [...]string{g.Ship, g.To} {
		if ship := c.ships[name]; ship != nil && !ship.has(Port) {
			c.failf(t.At("do"), "%q cannot dock: it has no port (%c)", name, Port)
		}
	}
}
