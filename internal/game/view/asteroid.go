package view

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/render"
)

// A field of asteroids may stream in for kilometres, and shows as coarse meshes from afar. Their detail takes ten times
// the memory, so it is built as they come near, or else when it is first drawn.

const (
	// detailRange, in metres, is a little past the corner of a view of 1,920 by 1,080 px at the least zoom that shows detail.
	detailRange = 1000
	// overhang, in metres, is the farthest that the crust and its stones reach beyond the ground.
	overhang = 3
	// In a drawn frame so many chunks are looked at, and at most so many are handed to the worker.
	detailLooks, detailJobs = 256, 8
)

type groundDetail struct {
	body *render.Mesh
	surface
}

// deferDetail gives an asteroid's chunk, which has not been edited, meshes that are built later.
func (c *groundPicture) deferDetail(chunk *terrain.Chunk, mesh terrain.Mesh) {
	s, key, shrunk := c.scene, chunk.Key, terrain.Shrink(chunk)
	detail := sync.OnceValue(func() groundDetail {
		ground := terrain.Build(shrunk.Chunk())
		return groundDetail{groundBody(s.art, key, ground.Mesh), s.newSurface(key, &ground, nil, false)}
	})
	low, high := mgl64.Vec2{math.Inf(1), math.Inf(1)}, mgl64.Vec2{math.Inf(-1), math.Inf(-1)}
	for _, v := range mesh.Vertices {
		x, y := float64(v.X), float64(v.Y)
		low = mgl64.Vec2{min(low[0], x-overhang), min(low[1], y-overhang)}
		high = mgl64.Vec2{max(high[0], x+overhang), max(high[1], y+overhang)}
	}
	c.body = render.Deferred(low, high, func() *render.Mesh { return detail().body })
	c.barren.flora = render.Deferred(low, high, func() *render.Mesh { return detail().flora })
	c.barren.fringe = render.Deferred(low, high, func() *render.Mesh { return detail().fringe })
	c.buildDetail = func() { detail() }
}

// detailer has a worker build the detail of the chunks that come near the focus.
type detailer struct {
	waiting []*groundPicture
	next    int // among those, which take turns
	busy    atomic.Bool
}

func (d *detailer) update(focus *thing) {
	if focus == nil || d.busy.Load() {
		return
	}
	var (
		jobs  []func()
		frame *frames.Frame
		eye   frames.Local // in that frame
	)
	for looks := min(len(d.waiting), detailLooks); looks > 0 && len(jobs) < detailJobs; looks-- {
		d.next %= len(d.waiting)
		c := d.waiting[d.next]
		if c.buildDetail != nil && !c.key.frame.Gone() {
			if frame != c.key.frame {
				frame = c.key.frame
				eye = frames.ConvertShown(focus.state.Pose, focus.in, frame).Point()
			}
			if fmath.Len(c.key.Corner().Sub(mgl64.Vec2(eye))) > detailRange {
				d.next++
				continue
			}
			jobs = append(jobs, c.buildDetail)
		}
		last := len(d.waiting) - 1
		d.waiting[d.next] = d.waiting[last]
		d.waiting = slices.Delete(d.waiting, last, last+1)
	}
	if len(jobs) > 0 {
		d.start(jobs)
	}
}

func (d *detailer) start(jobs []func()) {
	d.busy.Store(true)
	go func() {
		defer d.busy.Store(false)
		for _, job := range jobs {
			job()
		}
	}()
}
