package view

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const ridgeCount = 4

// ridge is one range of hills.
type ridge struct {
	share, drop         float64 // as for planet.layer
	height, width, sunk float64 // units, seen from the ground
	crest, foot, barren uint32
	trees               float64   // units tall, seen from the ground
	clouds              cloudBank // behind it
}

// ridges returns the ranges, from the farthest.
func ridges() [ridgeCount]ridge {
	return [...]ridge{
		{1, 1, 62, 400, 0, 0xb58bb0, 0xe0a9a8, 0x2b2b4a, 0, cloudBank{0.9, 1.05, 230, 0.13, 0.3, 0.75}},
		{0.3, 1.12, 46, 470, 42, 0x7c7cae, 0xb197b4, 0x38365a, 0, cloudBank{0.3, 6, 300, 0.04, 0.35, 0.85}},
		{0.05, 1.4, 30, 560, 97, 0x45708f, 0x6c8aa8, 0x454168, 30, cloudBank{}},
		{0.012, 1.9, 26, 620, 200, 0x2c5f70, 0x3f7584, 0x514b76, 52, cloudBank{}},
	}
}

// shape makes the backdrop's relief that of a ridge. It returns the ridge's centre and
// mean radius, and the metres to a unit as seen from the ground.
func (p *planet) shape(r ridge) (centre frames.Pose, radius, metres float64) {
	shape := &p.relief
	centre, shape.scale = p.layer(r.share, r.drop)
	metres = r.share * cmp.Or(p.depth, p.ground.Radius/9000)
	shape.describe(p.ground, 100*metres, r.height*metres, max(int64(2*math.Pi*p.ground.Radius/(r.width*metres)), 3))
	return centre, (p.ground.Radius - r.sunk*metres) * shape.scale, metres
}

// findCover works out how far down each layer needs painting. Without a GPU, filling pixels is most of a picture's cost.
func (p *planet) findCover() {
	t, all := p.thing, ridges()
	centre, scale := p.layer(1, 1)
	if p.opacity < 1 || p.ground.Radius*scale < 2500 {
		return
	}
	centres := [1 + ridgeCount]frames.Pose{centre}
	for i, r := range all {
		centres[i+1], _ = p.layer(r.share, r.drop)
	}
	// A layer covers those behind it out to its own lowest point in view. The gap
	// between two centres is only a shift down the screen, to within the sag of the arcs.
	cover := func(behind int, centre frames.Pose, radius float64) {
		low, _ := p.relief.span(p.bearing, radius)
		low += radius
		edge := mgl64.Vec2(standing(centre, p.bearing+min(backdropRadius/radius, 1), low).Point())
		middle := mgl64.Vec2(standing(centre, p.bearing, low).Point())
		for i, c := range centres[:behind] {
			p.covered[i] = max(p.covered[i], min(fmath.Len(fmath.Sub(edge, c.Point())), fmath.Len(fmath.Sub(middle, c.Point()))))
		}
	}
	for i, r := range all {
		centre, radius, _ := p.shape(r)
		cover(i+1, centre, radius)
	}
	// A cruder mode may draw the real ground anywhere.
	if p.pane.view.Rig().Scaled().Mode == anchor.Shifted && p.altitude < p.ground.Relief+backdropRadius/p.zoom {
		p.relief.describe(p.ground, 0, 0, 0)
		p.relief.scale = p.zoom
		cover(len(centres), p.place(t.Frame(), frames.Pose{}, p.zoom), (p.ground.Radius-0.5)*p.zoom)
	}
}

func (p *planet) drawRidge(r ridge, covered, opacity float64) {
	centre, radius, metres := p.shape(r)
	crest := render.RGB(r.crest)
	foot := render.RGB(r.foot)
	shape := &p.relief
	if p.sky == 0 {
		crest, foot = render.RGB(r.barren), shaded(render.RGB(r.barren), 0.7)
	}
	crest, foot = crest.Fade(opacity), foot.Fade(opacity)
	if r.trees > 0 && p.sky > 0 {
		p.drawWood(centre, radius, r.trees*metres, crest)
	}
	// Only the slopes need a ring of many spokes. What lies below them is round.
	slopes := max(90*metres*shape.scale, 30)
	lowest, highest := shape.span(p.bearing, radius)
	if covered > radius+highest {
		return
	}
	level := radius - slopes + lowest
	if level > covered {
		mist := min(level, radius-slopes-p.ground.Relief*shape.scale-30)
		dusk := foot.Mix(render.RGB(0x2f5f80).Fade(opacity), 0.6)
		shape.stops = append(shape.stops[:0], render.Stop{Radius: covered, Color: foot.Mix(dusk, (mist-covered)/300)})
		for _, stop := range [...]render.Stop{{Radius: mist - 300, Color: dusk}, {Radius: mist, Color: foot}, {Radius: level + 2, Color: foot}} {
			if stop.Radius > covered {
				shape.stops = append(shape.stops, stop)
			}
		}
		p.pen.Ring(centre, render.Ring{Stops: shape.stops})
	}
	shape.stops = append(shape.stops[:0], render.Stop{Radius: max(level, 0), Color: foot},
		render.Stop{Radius: max(radius-slopes, 0), Follow: 1, Color: foot}, render.Stop{Radius: radius, Follow: 1, Color: crest})
	p.pen.Ring(centre, shape.ring())
}

// drawWood stands trees of a height in metres on the ridge that the relief describes.
func (p *planet) drawWood(centre frames.Pose, radius, height float64, color render.Color) {
	size := height * p.relief.scale
	if size < 6 {
		return
	}
	color, p.sprites = color.Fade(art.Smoothstep(6, 12, size)), p.sprites[:0]
	count := int64(2 * math.Pi * p.ground.Radius / (0.8 * height))
	for first, last := p.columns(count, radius, size); first <= last; first++ {
		column := (first%count + count) % count
		dice := art.DiceAt(5, column, 0)
		if dice.Roll() > 1.6*art.Noise(6, float64(column)/7, 0)-0.35 {
			continue
		}
		angle, grown := (float64(first)+dice.Roll())*2*math.Pi/float64(count), size*dice.Between(0.6, 1.25)
		p.sprites = append(p.sprites, p.scene.art.FarTree.At(standing(centre, angle, radius+p.relief.at(angle, 0)), grown, grown, color))
	}
	p.pen.Sprites(p.sprites)
}
