package scenario

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/textfile"
)

// Ring is a rim about a spinning frame. What is inside it is held to the rim by the spin alone.
type Ring struct {
	Name   string `toml:"name" json:"name"`
	Parent string `toml:"parent" json:"parent"`
	Motion
	Path
	Radius float64   `toml:"radius" json:"radius"`       // of its floor
	Gaps   []float64 `toml:"gaps" json:"gaps,omitempty"` // the angles of openings in the rim, from its lowest point
	Gap    float64   `toml:"gap" json:"gap"`             // their width; 24 by default
}

// Platform is a solid box that nothing pushes: a ledge or a wall, or with a path a lift or a sliding door.
type Platform struct {
	Name     string     `toml:"name" json:"name"`
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Angle    float64    `toml:"angle" json:"angle"`
	Size     mgl64.Vec2 `toml:"size" json:"size"`           // 4 by 0.5 by default
	Belt     float64    `toml:"belt" json:"belt,omitempty"` // m/s at which its top runs to the right
	Path
	Worked bool `json:"-"` // it waits for a button or a zone
}

// Switch says what a button or a zone works.
type Switch struct {
	Works []string `toml:"works" json:"works,omitempty"` // platforms and ships, and for a button joints
	Door  int      `toml:"door" json:"door,omitempty"`   // of those ships, from 1 at the left; zero is all
}

// Button sends platforms to the other end of their paths, and opens or shuts doors.
type Button struct {
	Name     string     `toml:"name" json:"name"` // what its prompt says
	Frame    string     `toml:"frame" json:"frame"`
	On       string     `toml:"on" json:"on"`             // a platform that it rides, in place of a frame
	Position mgl64.Vec2 `toml:"position" json:"position"` // of the foot of its post
	Switch
}

// Zone is a box or a circle that goals and hints can name. It works things for as long as it is occupied.
type Zone struct {
	Name     string     `toml:"name" json:"name"`
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Angle    float64    `toml:"angle" json:"angle"`
	Size     mgl64.Vec2 `toml:"size" json:"size"`
	Radius   float64    `toml:"radius" json:"radius"`
	Hint     string     `toml:"hint" json:"hint"`
	Prop     string     `toml:"prop" json:"prop"` // what occupies it; any pawn by default
	Switch
}

// names holds the things that others can name.
type names struct {
	platforms map[string]*Platform
	ships     map[string]*Ship
	zones     map[string]*Zone
	joints    map[string]*Joint
	props     map[string]table
	tables    map[string]table // of platforms and zones
}

// known checks that a key names one of some things.
func known[T any](c *checker, t table, key string, name *string, what string, things map[string]T) {
	*name = strings.TrimSpace(*name)
	if _, found := things[*name]; !found && t.Get(key) != nil {
		c.unknown(t, key, *name, what, slices.Sorted(maps.Keys(things)))
	}
}

func (c *checker) unknown(t table, key, name, what string, names []string) {
	c.failf(t.At(key), "no %s is named %s%s", what, textfile.Quote(name), textfile.Suggest(name, names))
}

// place checks the name of a platform or a zone, which share the frames' set of names.
func (c *checker) place(t table, name string) {
	if frame := c.frames.tables[name]; frame != nil {
		c.tables[name] = frame
	}
	c.unique(t, name, c.tables)
}

func (c *checker) ring(r *Ring, t table) {
	orDefault(t, "gap", &r.Gap, 24)
	c.tally(t, framesWord, 1, MaxFrames)
	c.tally(t, "rings", 1, MaxMachines)
	c.name(t, &r.Name)
	c.declare(t, r.Name, &r.Parent)
	c.path(t, &r.Path)
	c.need(t, "radius")
	c.need(t, "spin")
	c.between(t, "radius", r.Radius, minRing, maxRing)
	c.positive(t, "gap", r.Gap)
	if weight := r.Spin * r.Spin * r.Radius; weight > maxRimGravity {
		c.failf(t.At("spin"), "that spin gives %.3g m/s² at the rim, and the limit is %d; %.2g gives 9", weight, maxRimGravity, math.Sqrt(9/r.Radius))
	}
	if len(r.Gaps) > maxGaps || float64(len(r.Gaps))*r.Gap > math.Pi*r.Radius {
		c.failf(t.At("gaps"), "a ring has at most %d gaps, and they take at most half of its rim; gap is their width", maxGaps)
	}
}

func (c *checker) platform(p *Platform, t table) {
	orDefault(t, "size", &p.Size, mgl64.Vec2{4, 0.5})
	c.tally(t, "platforms", 1, MaxPlatforms)
	c.label(t, &p.Name)
	c.inFrame(t, &p.Frame)
	c.path(t, &p.Path)
	c.between(t, "belt", p.Belt, -maxPace, maxPace)
	for _, side := range p.Size {
		c.between(t, "size", side, minPlatform, maxProp)
	}
	if p.Name != "" {
		c.place(t, p.Name)
		c.platforms[p.Name] = p
	}
}

func (c *checker) button(b *Button, t table) {
	c.tally(t, "buttons", 1, MaxMachines)
	c.label(t, &b.Name)
	c.inFrame(t, &b.Frame)
	known(c, t, "on", &b.On, "platform", c.platforms)
	if b.On != "" && b.Frame != "" {
		c.failf(t.At("on"), "a button is in a frame or on a platform: leave one of the keys out")
	}
	c.need(t, "works")
	c.works(t, &b.Switch)
}

func (c *checker) zone(z *Zone, t table) {
	c.tally(t, "zones", 1, MaxMachines)
	c.name(t, &z.Name)
	c.place(t, z.Name)
	c.inFrame(t, &z.Frame)
	c.text(t, "hint", &z.Hint)
	known(c, t, "prop", &z.Prop, "prop", c.props)
	c.works(t, &z.Switch)
	switch {
	case (t.Get("size") == nil) == (t.Get("radius") == nil):
		c.failf(t, "a zone needs either size = [width, height] or a radius")
	case t.Get("size") == nil:
		c.positive(t, "radius", z.Radius)
	default:
		c.positive(t, "size", min(z.Size[0], z.Size[1]))
	}
	c.zones[z.Name] = z
}

func (c *checker) works(t table, s *Switch) {
	c.between(t, "door", float64(s.Door), 0, MaxDoors)
	c.tally(t, "things that are worked", len(s.Works), MaxPlatforms)
	for i := range s.Works {
		s.Works[i] = strings.TrimSpace(s.Works[i])
		name := textfile.Quote(s.Works[i])
		switch platform, ship := c.platforms[s.Works[i]], c.ships[s.Works[i]]; {
		case c.err != nil:
		case c.joints[s.Works[i]] != nil:
			if c.joints[s.Works[i]].Speed == 0 || !strings.EqualFold(t.Key, "button") {
				c.failf(t.At("works"), "only a button works a joint, and %s needs a speed for it to reverse", name)
			}
		case platform != nil && len(platform.Points) == 0:
			c.failf(t.At("works"), "the platform %s has no path to move along", name)
		case platform != nil:
			platform.Worked = true
		case ship == nil:
			c.unknown(t, "works", s.Works[i], "platform, ship or joint", slices.Concat(slices.Sorted(maps.Keys(c.joints)), slices.Sorted(maps.Keys(c.platforms)), slices.Sorted(maps.Keys(c.ships))))
		case ship.Grid().doors() < max(s.Door, 1):
			c.failf(t.At("door"), "the ship %s has no door %d", name, max(s.Door, 1))
		}
	}
}

func (g Grid) doors() (count int) {
	for i := range g.Width * g.Height {
		if x, y := i%g.Width, i/g.Width; g.At(x, y) == Door && g.At(x, y-1) != Door {
			count++
		}
	}
	return count
}
