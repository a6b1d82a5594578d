package replica

import (
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

// Census lets the Interests of players who stand together share the work of finding what is near.
// It holds only while no body moves, so Clear it before the next updates. The zero value is ready to use.
type Census struct {
	squares map[square][]counted
	counted []counted // the memory of those
	bodies  []*frames.Body
}

// square is a part of a frame, by its lowest corner.
type square struct {
	frame *frames.Frame
	low   frames.Local
	side  float64
	mask  physics.Category
}

// counted is all that an Interest asks of a body that carries no frame.
type counted struct {
	body  *frames.Body
	key   physics.Key
	pose  frames.Pose
	reach float64
}

func count(body *frames.Body) counted {
	return counted{body, body.Key(), body.State().Pose, body.Reach()}
}

// Clear forgets where the bodies were.
func (c *Census) Clear() {
	clear(c.squares)
	clear(c.counted)
	c.counted = c.counted[:0]
}

// eachNear visits at least the bodies in a square about a point, some of them twice.
func (c *Census) eachNear(frame *frames.Frame, centre frames.Local, half float64, mask physics.Category, visit func(*counted)) {
	low := fmath.Sub(centre, frames.Local{half, half})
	const across = 6 // squares, and one more since they are aligned
	side := 2 * half / across
	column, row := math.Floor(low[0]/side), math.Floor(low[1]/side)
	for x := range across + 1 {
		for y := range across + 1 {
			corner := frames.Local{(column + float64(x)) * side, (row + float64(y)) * side}
			found := c.in(square{frame, corner, side, mask})
			for i := range found {
				visit(&found[i])
			}
		}
	}
}

func (c *Census) in(s square) []counted {
	found, known := c.squares[s]
	if known {
		return found
	}
	start := len(c.counted)
	c.bodies = s.frame.AppendInBox(c.bodies[:0], s.low, fmath.Add(s.low, frames.Local{s.side, s.side}), s.mask)
	for _, body := range c.bodies {
		if body.Carried() == nil {
			c.counted = append(c.counted, count(body))
		}
	}
	clear(c.bodies)
	if c.squares == nil {
		c.squares = map[square][]counted{}
	}
	c.squares[s] = c.counted[start:]
	return c.counted[start:]
}
