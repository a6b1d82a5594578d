package scenario

import (
	"fmt"

	"github.com/orrery/orrery/fmath"
)

// Actions returns everything that a route step can do.
func Actions() []Action {
	return []Action{Walk, Jump, Use, Wait, Wander, Jet, Climb, Roll, Fly, Skim, Travel, Settle, Grab, Throw, Touch, Labour, Await}
}

func propKinds() []PropKind { return []PropKind{Crate, Ball, Rock, Plank} }

const framesWord = "frames, planets and ships"

// check fills in the defaults of a decoded scenario, and returns its first fault.
func check(s *Scenario, root table, folder string) error {
	c := &checker{
		frames:  frameTree{tables: map[string]table{}, parents: map[string]string{}},
		markers: map[string]table{},
		spawns:  map[string]table{},
		totals:  map[string]int{},
		names:   names{map[string]*Platform{}, map[string]*Ship{}, map[string]*Zone{}, map[string]*Joint{}, map[string]table{}, map[string]table{}},
		folder:  folder,
	}
	c.label(root, &s.Name)
	c.tool(s, root)
	c.between(root.At("interest"), "radius", s.Interest.Radius, 1, maxInterest)
	c.between(root.At("interest"), "ground", s.Interest.Ground, 1, maxGroundInterest)

	each(c, root, "frame", s.Frames, c.frame)
	each(c, root, "planet", s.Planets, c.planet)
	each(c, root, "ship", s.Ships, c.ship)
	each(c, root, "ring", s.Rings, c.ring)
	c.nesting()

	if s.Camera != nil {
		c.camera(s.Camera, root.Get("camera"))
	}
	each(c, root, "marker", s.Markers, c.marker)
	each(c, root, "star", s.Stars, c.star)
	each(c, root, "asteroid", s.Asteroids, c.asteroid)
	each(c, root, "cave", s.Caves, c.cave)
	each(c, root, "prop", s.Props, c.prop)
	each(c, root, "spawn", s.Spawns, c.spawn)
	each(c, root, "route", s.Route, c.step)
	each(c, root, "platform", s.Platforms, c.platform)
	each(c, root, "joint", s.Joints, c.joint)
	each(c, root, "tether", s.Tethers, c.tether)
	each(c, root, "button", s.Buttons, c.button)
	each(c, root, "zone", s.Zones, c.zone)
	each(c, root, "goal", s.Goals, c.goal)
	c.mission(s, root.Get("mission"))
	s.Pictures = c.pictures
	return c.err
}

func (c *checker) frame(f *Frame, t table) {
	c.tally(t, framesWord, 1, MaxFrames)
	c.name(t, &f.Name)
	c.declare(t, f.Name, &f.Parent)
	c.path(t, &f.Path)
	c.notNegative(t, "radius", f.Radius)
	c.between(t, "gravity", fmath.Len(f.Gravity), 0, maxAcceleration)
}

func (c *checker) planet(p *Planet, t table) {
	orDefault(t, "gravity", &p.Gravity, 9)
	orDefault(t, "reach", &p.Reach, p.Radius/4)
	c.tally(t, framesWord, 1, MaxFrames)
	c.name(t, &p.Name)
	c.declare(t, p.Name, &p.Parent)
	c.need(t, "radius")
	c.between(t, "radius", p.Radius, minPlanet, maxPlanet)
	c.between(t, "gravity", p.Gravity, 0, maxAcceleration)
	c.between(t, "relief", p.Relief, 0, p.Radius/4)
	c.notNegative(t, "plain", p.Plain)
	c.notNegative(t, "sky", p.Sky)
	c.positive(t, "reach", p.Reach)
	if p.Reach < p.Relief {
		c.failf(t.At("reach"), "a reach of %g ends the frame below the hills, whose relief is %g", p.Reach, p.Relief)
	}
}

func (c *checker) ship(s *Ship, t table) {
	orDefault(t, "gravity", &s.Gravity, 9)
	c.name(t, &s.Name)
	c.between(t, "gravity", s.Gravity, 0, maxAcceleration)
	c.between(t, "manoeuvre", s.Manoeuvre, 0, maxAcceleration)
	c.path(t, &s.Path)
	if len(s.Points) > 0 && (!s.Station || s.Count > 1) {
		c.failf(t.At("path"), "only a single ship with station = true follows a path")
	}
	c.ships[s.Name] = s
	c.need(t, "tiles")
	if c.err != nil {
		return
	}
	grid := c.tiles(t.Get("tiles"))
	s.Tiles = grid.String()
	c.scatter(t, &s.Scatter, float64(max(grid.Width, grid.Height)), framesWord, MaxFrames)
	c.tally(t, "ship tiles", s.Count*grid.Width*grid.Height, MaxTiles)
	c.declare(t, s.Name, &s.Parent)
	for n := 2; n <= s.Count && c.err == nil; n++ {
		name := fmt.Sprintf("%s %d", s.Name, n)
		c.declare(t, name, &s.Parent)
		c.ships[name] = s
	}
}

func (c *checker) camera(camera *Camera, t table) {
	c.ranges(t)
	orDefault(t, "zoom", &camera.Zoom, 64)
	c.inFrame(t, &camera.Frame)
	c.positive(t, "zoom", camera.Zoom)
	c.between(t, "zoom", camera.Zoom, minZoom, maxZoom)
}

func (c *checker) marker(m *Marker, t table) {
	c.tally(t, "markers", 1, MaxMarkers)
	c.name(t, &m.Name)
	c.unique(t, m.Name, c.markers)
	c.inFrame(t, &m.Frame)
}

func (c *checker) star(s *Star, t table) {
	c.tally(t, "stars", 1, MaxStars)
	c.label(t, &s.Name)
	c.inFrame(t, &s.Frame)
	c.need(t, "radius")
	c.positive(t, "radius", s.Radius)
}

func (c *checker) asteroid(a *Asteroid, t table) {
	c.inFrame(t, &a.Frame)
	c.need(t, "radius")
	c.between(t, "radius", a.Radius, minAsteroid, maxAsteroid)
	c.magnitude(t, "position", maxAsteroidDistance)
	c.magnitude(t, "spread", maxAsteroidDistance)
	c.scatter(t, &a.Scatter, 2*a.Radius, "asteroids", MaxAsteroids)
}

func (c *checker) prop(p *Prop, t table) {
	orDefault(t, "kind", &p.Kind, Crate)
	orDefault(t, "size", &p.Size, 0.8)
	oneOf(c, t, "kind", &p.Kind, propKinds())
	c.inFrame(t, &p.Frame)
	c.between(t, "size", p.Size, minProp, maxProp)
	c.scatter(t, &p.Scatter, p.Size, "props", MaxProps)
	c.look(p, t)
}

func (c *checker) spawn(s *Spawn, t table) {
	c.tally(t, "spawn points", 1, MaxSpawns)
	c.label(t, &s.Name)
	if s.Name != "" {
		c.unique(t, s.Name, c.spawns)
	}
	c.inFrame(t, &s.Frame)
	c.notNegative(t, "spread", s.Spread)
}

func (c *checker) step(s *Step, t table) {
	c.tally(t, "route steps", 1, MaxSteps)
	c.need(t, "do")
	oneOf(c, t, "do", &s.Do, Actions())
	c.inFrame(t, &s.Frame)
	c.between(t, "seconds", s.Seconds, 0, maxSeconds)
	if s.Do == Wait || s.Do == Wander || s.Do == Skim {
		c.need(t, "seconds")
	}
	if s.Do == Climb || s.Do == Fly || s.Do == Touch {
		c.need(t, "speed")
		c.positive(t, "speed", s.Speed)
	}
}
