// Package tiled reads the maps that the Tiled editor saves, as XML (.tmx) or as JSON (.tmj).
//
// Places come out as a frame has them: y is up, and angles are radians counter-clockwise. The unit is the width
// of one square of the map's grid, and the origin is the map's top left corner. The package draws nothing,
// so a server can build its walls from the same file as a client draws.
//
// It reads orthogonal maps, finite or infinite, in every layer format, with tilesets within the map or beside it.
// It leaves out parallax, tints, and a tile's own animation and collision shapes.
package tiled

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Map is a level.
type Map struct {
	Layers     []Layer // from the back, with those of groups among them
	Properties Properties
}

// Properties are the custom ones, each as text: a bool is "true" or "false".
type Properties map[string]string

// Layer is a layer of tiles, or of objects, or a picture.
type Layer struct {
	Name       string
	Visible    bool    // it is, and so are the groups around it
	Opacity    float64 // from 0 to 1, with that of those groups
	Cells      []Cell  // the squares that are not empty; a picture is one
	Objects    []Object
	Properties Properties
}

// Cell is a tile where it stands.
type Cell struct {
	Tile   *Tile
	Centre mgl64.Vec2
	// Size and Angle are as a render.Sprite takes them: a negative width or height mirrors the picture.
	Size  mgl64.Vec2
	Angle float64
}

// Tile is one picture of a tileset. The cells that show it share it.
type Tile struct {
	Image      string          // the path of its file, in the file system that the map came from
	Box        image.Rectangle // its part of that
	Class      string
	Properties Properties
}

// Object is a point, a shape or a tile of an object layer.
type Object struct {
	Cell        // whose Tile is nil unless it shows one
	Name, Class string
	Ellipse     bool
	// Points are a polygon's or a line's, from Centre and before the turn by Angle.
	Points     []mgl64.Vec2
	Closed     bool // the points are a polygon's
	Properties Properties
}

// Objects returns the objects of a class, from all layers.
func (m *Map) Objects(class string) (found []Object) {
	for _, layer := range m.Layers {
		for _, object := range layer.Objects {
			if object.Class == class {
				found = append(found, object)
			}
		}
	}
	return found
}

// The top bits of a tile's number in a layer say how it is flipped. The fourth is for hexagons.
const (
	flippedAcross   = 1 << 31
	flippedDown     = 1 << 30
	flippedDiagonal = 1 << 29
	flipBits        = 0xf << 28
)

// flip applies a number's flips to a cell. Tiled swaps x and y first, and then mirrors.
func (c *Cell) flip(number uint32) {
	across, down := number&flippedAcross != 0, number&flippedDown != 0
	if number&flippedDiagonal != 0 {
		// The swap is a mirroring across and a quarter turn, after which the picture's axes have changed places.
		c.Angle += math.Pi / 2
		across, down = !down, across
	}
	if across {
		c.Size[0] = -c.Size[0]
	}
	if down {
		c.Size[1] = -c.Size[1]
	}
}
