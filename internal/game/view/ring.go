package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func init() {
	bakeAs(rules.RingKind, newRingLook)
	drawAs(rules.RingKind, (*pane).drawRing)
}

// ringWall is the height of the wall behind a ring's floor, in metres.
const ringWall = 5

func newRingLook(k *kit, ring *rules.Ring) *look {
	made := &look{}
	for _, arc := range ring.Arcs() {
		count := int(math.Ceil((arc[1] - arc[0]) * min(ring.Radius, 300)))
		var slice hullSlice
		for i := range count {
			step := (arc[1] - arc[0]) / float64(count)
			buildRimColumn(k.art, ring, &slice, i, arc[0]+float64(i)*step, step)
			if len(ring.Gaps) > 0 && (i == 0 || i == count-1) {
				end := arc[min(i, 1)] + math.Copysign(0.2, 0.5-float64(i))/ring.Radius
				for y := 0.0; y < rules.RailHeight; y += k.art.Door.Size()[1] {
					slice.plates.stamp(&k.art.Door, ring.At(end, y), end, 1, min(1, (rules.RailHeight-y)/k.art.Door.Size()[1]), render.White())
				}
			}
			if i%sliceTiles == sliceTiles-1 || i == count-1 {
				made.add(tile{}, &slice, layerRooms)
			}
		}
	}
	return made
}

// buildRimColumn adds the nth column of about a metre, between an angle and a step more.
func buildRimColumn(set *art.Set, ring *rules.Ring, to *hullSlice, n int, angle, step float64) {
	patch := func(b *builder, picture *art.Picture, low, high float64, shows mgl64.Vec2, tint render.Color) {
		var corners [4]render.Vertex
		for i, c := range boxCorners(mgl64.Vec2{}, mgl64.Vec2{1, high - low}) {
			corners[i] = corner(picture, ring.At(angle+c[0]*step, low+c[1]), shows.Add(c), tint)
		}
		b.polygon(picture, corners[:]...)
	}
	edge := func(picture *art.Picture, height, facing float64) {
		cut := func(along float64) section {
			at := ring.At(angle+along*step, height)
			return section{at, fmath.Unit(at).Mul(-facing), along}
		}
		to.trim.strip(picture, cut(0), cut(1), picture.Low[1], picture.High[1], render.White())
	}
	light, top := render.RGB(0xc4d4e0), min(ringWall, math.Floor(ring.Radius/2))
	for y := 0.0; y < top; y++ {
		if n%8 >= 5 && y >= 1 && y < 3 {
			patch(&to.walls, &set.Porthole, y, y+1, mgl64.Vec2{float64(n%8 - 5), y - 1}, light)
		} else {
			patch(&to.walls, &set.Wall, y, y+1, mgl64.Vec2{float64(n % 2), min(y, 2-math.Mod(y, 2))}, light)
		}
	}
	patch(&to.walls, &set.Plating, top, top+0.6, mgl64.Vec2{float64(n % 8), 0}, render.RGB(art.Steel))
	patch(&to.plates, &set.Plating, -rules.RimThickness, 0, mgl64.Vec2{float64(n % 8), 0}, render.White())
	edge(&set.Deck, 0, 1)
	edge(&set.Skin, -rules.RimThickness, -1)
	if middle := angle + step/2; n%8 == 2 {
		to.fittings.stamp(&set.Glow, ring.At(middle, top-0.6), middle, 6, 4, render.RGB(art.Amber).Fade(0.5).Glow())
		to.fittings.stamp(&set.Lamp, ring.At(middle, top), middle, 1, 1, render.White())
	} else if n%16 == 10 || n%16 == 3 {
		to.fittings.stamp(&set.Fittings[n/8%len(set.Fittings)], ring.At(middle, 0), middle, 1, 1, light)
	}
}

// drawRing draws the hub and the spokes, which lie behind the plane of play and stop nothing.
func (p *pane) drawRing(t *thing, ring *rules.Ring) {
	const spokes = 6
	if !p.view.Sees(t.in, t.state.Pose, t.Reach()+8/p.zoom) {
		return
	}
	pen, hub := p.view.In(t.Frame(), layerFlora), ring.Radius/9
	fade := func(hex uint32) render.Color { return render.RGB(hex).Fade(t.opacity) }
	for i := range spokes {
		angle := (float64(i) + 0.5) * 2 * math.Pi / spokes
		if !slices.ContainsFunc(ring.Arcs(), func(arc [2]float64) bool { return math.Mod(angle-arc[0]+4*math.Pi, 2*math.Pi) < arc[1]-arc[0] }) {
			continue
		}
		for k, hex := range [...]uint32{art.Ink, art.Navy, art.Slate} {
			half := hub * [...]float64{0.15, 0.13, 0.04}[k]
			corners := boxCorners(mgl64.Vec2{-half, min(ringWall, ring.Radius/2) - 1 - ring.Radius}, mgl64.Vec2{half, 0})
			pen.Polygon(frames.Pose{Angle: angle}, fade(hex), corners[:]...)
		}
	}
	for k, hex := range [...]uint32{art.Ink, art.Slate, art.Orange, art.Navy} {
		pen.Disc(frames.Pose{}, hub*[...]float64{1, 0.97, 0.62, 0.55}[k], fade(hex))
	}
	pen.Sprite(p.scene.art.Glow.At(frames.Pose{}, 2*hub, 2*hub, fade(art.Cyan).Fade(0.6).Glow()))
	p.labelCarrier(t)
}
