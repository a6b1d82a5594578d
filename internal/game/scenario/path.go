package scenario

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// Path leads a thing from its position through waypoints, and back. Each leg starts and ends at rest.
type Path struct {
	Points []mgl64.Vec2 `toml:"path" json:"path,omitempty"`
	Speed  float64      `toml:"speed" json:"speed,omitempty"` // mean, on each leg; 2 m/s by default
	Pause  float64      `toml:"pause" json:"pause,omitempty"` // s before each leg
	Loop   bool         `toml:"loop" json:"loop,omitempty"`   // it goes straight from the last waypoint to its position
}

// Seconds returns how long the way out takes.
func (p Path) Seconds(start mgl64.Vec2) (seconds float64) {
	for _, to := range p.Points {
		seconds, start = seconds+p.Pause+fmath.Len(fmath.Sub(to, start))/p.Speed, to
	}
	return seconds
}

// Along returns the place and the velocity at a time on the way out.
func (p Path) Along(start mgl64.Vec2, seconds float64) (at, velocity mgl64.Vec2) {
	for _, to := range p.Points {
		takes := fmath.Len(fmath.Sub(to, start)) / p.Speed
		if seconds < p.Pause+takes {
			return leg(start, to, seconds-p.Pause, takes)
		}
		seconds, start = seconds-p.Pause-takes, to
	}
	return start, velocity
}

// At returns the place and the velocity at a time, of a thing that never stops going round.
func (p Path) At(start mgl64.Vec2, seconds float64) (at, velocity mgl64.Vec2) {
	out := p.Seconds(start)
	if out == 0 {
		return start, velocity
	}
	last, back := p.Points[len(p.Points)-1], out-p.Pause
	if p.Loop {
		back = fmath.Len(fmath.Sub(start, last)) / p.Speed
	}
	seconds = math.Mod(max(seconds, 0), out+p.Pause+back)
	switch {
	case seconds < out+p.Pause:
		return p.Along(start, seconds)
	case p.Loop:
		return leg(last, start, seconds-out-p.Pause, back)
	}
	at, velocity = p.Along(start, out-(seconds-out-p.Pause))
	return at, fmath.Scale(velocity, -1)
}

func leg(from, to mgl64.Vec2, seconds, takes float64) (at, velocity mgl64.Vec2) {
	if seconds <= 0 {
		return from, velocity
	}
	way, t := fmath.Sub(to, from), seconds/takes
	return fmath.AddScaled(from, way, t*t*(3-float64(2*t))), fmath.Scale(way, 6*t*(1-t)/takes)
}

func (c *checker) path(t table, p *Path) {
	if len(p.Points) == 0 {
		for _, key := range [...]string{"speed", "pause", "loop"} {
			if t.Get(key) != nil {
				c.failf(t.At(key), "%s is for a thing with waypoints: add path = [[x, y], ...]", key)
			}
		}
		return
	}
	orDefault(t, "speed", &p.Speed, 2)
	c.between(t, "speed", p.Speed, minPace, maxPace)
	c.between(t, "pause", p.Pause, 0, maxSeconds)
	if len(p.Points) > MaxWaypoints {
		c.failf(t.At("path"), "the path has more than the limit of %d waypoints", MaxWaypoints)
	}
	for _, point := range p.Points {
		c.between(t, "path", max(math.Abs(point[0]), math.Abs(point[1])), 0, maxWaypoint)
	}
}
