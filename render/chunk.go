package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
)

// frameScenery is the stills of one frame. Each stands in the chunk that holds its
// middle, in a grid that suits its size: 64 m chunks, finer for specks and coarser for giants.
type frameScenery struct {
	frame  *frames.Frame
	bounds box     // of all that it has ever held
	grids  []*grid // from the coarsest, so that small things cover large ones
	count  int
}

type grid struct {
	owner     *frameScenery
	side      float64 // m
	overhang  float64 // m by which a still may reach out of its chunk
	firstZoom float64 // px/m below which nothing in it shows
	chunks    map[chunkKey]*chunk
}

// chunkKey counts sides from the frame's origin, in floats because no place is too far for those.
type chunkKey struct{ x, y float64 }

type chunk struct {
	grid      *grid
	key       chunkKey
	bounds    box
	firstZoom float64
	stills    []kept
	circles   []circle // by slot, and apart from the stills so that culling reads little memory
	free      []int
}

// circle holds a still, in metres from its chunk's corner.
type circle struct{ x, y, radius float64 }

func (c *chunk) corner() frames.Pose {
	return frames.Pose{Position: frames.Local{c.key.x * c.grid.side, c.key.y * c.grid.side}}
}

func (g *grid) keyAt(p mgl64.Vec2) chunkKey {
	return chunkKey{math.Floor(p[0] / g.side), math.Floor(p[1] / g.side)}
}

func (f *frameScenery) gridFor(radius float64) *grid {
	side := float64(anchor.ChunkSize)
	if radius <= side/32 { // thousands of these fit a chunk, most of them out of view
		side /= 4
	}
	for side < radius {
		side *= 4
	}
	i, found := slices.BinarySearchFunc(f.grids, side, func(g *grid, side float64) int { return cmp.Compare(side, g.side) })
	if !found {
		f.grids = slices.Insert(f.grids, i, &grid{owner: f, side: side, firstZoom: math.Inf(1), chunks: map[chunkKey]*chunk{}})
	}
	return f.grids[i]
}

func (f *frameScenery) add(k kept) StillID {
	g, middle := f.gridFor(k.radius), mgl64.Vec2(k.middle.Point())
	key := g.keyAt(middle)
	c := g.chunks[key]
	if c == nil {
		c = &chunk{grid: g, key: key, bounds: emptyBox(), firstZoom: math.Inf(1)}
		g.chunks[key] = c
	}
	f.count++
	f.bounds.add(middle, k.radius)
	c.bounds.add(middle, k.radius)
	g.overhang = max(g.overhang, k.radius)
	g.firstZoom, c.firstZoom = min(g.firstZoom, k.firstZoom()), min(c.firstZoom, k.firstZoom())
	slot := len(c.stills)
	if last := len(c.free) - 1; last >= 0 {
		slot, c.free = c.free[last], c.free[:last]
	} else {
		c.stills, c.circles = append(c.stills, kept{}), append(c.circles, circle{})
	}
	offset := k.middle.From(c.corner())
	c.stills[slot], c.circles[slot] = k, circle{offset[0], offset[1], k.radius}
	return StillID{c, slot, k.serial}
}

func (c *chunk) remove(slot int) {
	c.stills[slot] = kept{}
	c.circles[slot].radius = math.Inf(-1)
	c.free = append(c.free, slot)
	c.grid.owner.count--
	if len(c.free) == len(c.stills) {
		delete(c.grid.chunks, c.key)
	}
}

// appendVisible appends the chunks that may show, in an order that does not depend on the view.
func (g *grid) appendVisible(dst []*chunk, visible box, zoom float64) []*chunk {
	if zoom <= g.firstZoom {
		return dst
	}
	first := len(dst)
	consider := func(c *chunk) {
		if c != nil && zoom > c.firstZoom && c.bounds.overlaps(visible) {
			dst = append(dst, c)
		}
	}
	overhang := mgl64.Vec2{g.overhang, g.overhang}
	low, high := g.keyAt(visible.min.Sub(overhang)), g.keyAt(visible.max.Add(overhang))
	columns, rows := high.x-low.x+1, high.y-low.y+1
	if columns*rows < float64(len(g.chunks)) && math.Abs(low.x)+math.Abs(low.y) < 0x1p52 {
		for row := range int(rows) {
			for column := range int(columns) {
				consider(g.chunks[chunkKey{low.x + float64(column), low.y + float64(row)}])
			}
		}
		return dst
	}
	for _, c := range g.chunks {
		consider(c)
	}
	slices.SortFunc(dst[first:], func(a, b *chunk) int { return cmp.Or(cmp.Compare(a.key.y, b.key.y), cmp.Compare(a.key.x, b.key.x)) })
	return dst
}

// appendSeen appends the slots whose circles reach into a view, which is halfSize metres from the anchor.
func (c *chunk) appendSeen(dst []int, p *anchor.Placement, halfSize mgl64.Vec2) []int {
	corner := p.Exact(c.corner())
	x := corner[0]
	y := corner[1]
	halfWidth := halfSize[0]
	halfHeight := halfSize[1]
	sin, cos := p.Turn()
	for slot, s := range c.circles {
		if math.Abs(y+sin*s.x+cos*s.y) <= halfHeight+s.radius && math.Abs(x+cos*s.x-sin*s.y) <= halfWidth+s.radius {
			dst = append(dst, slot)
		}
	}
	return dst
}
