package view

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/fmath"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/internal/view/art"
	"github.com/orrery/orrery/render"
)

// planet is one planet as a backdrop sees it.
type planet struct {
	*backdrop
	thing    *stage.Thing
	altitude float64 // m of the anchor
	bearing  float64 // rad of the anchor, in the planet's frame
	depth    float64 // of its sky, seen from the ground; zero for a planet that is drawn to scale
	sunward  float64 // rad on the screen
	opacity  float64
}

// globeOpacity is how much a planet of a radius in units shows as a globe, and not as a landscape.
func globeOpacity(radius float64) float64 { return art.Smoothstep(2600, 1100, radius) }

func (b *backdrop) planetOf(t, sun *stage.Thing, home bool) planet {
	const skyHeight = 620 // units, seen from the ground
	rig := b.pane.View.Rig()
	eye := rig.Placement(t.Frame).Eye().Point()
	p := planet{backdrop: b, thing: t, altitude: fmath.Len(eye) - t.Size, bearing: math.Atan2(eye[1], eye[0]), sunward: b.turn + 1, opacity: b.scene.presence(t)}
	if home {
		p.depth = min(cmp.Or(t.Sky, t.Size)/skyHeight, t.Size/6000)
	}
	if sun != nil {
		way := fmath.Sub(rig.Placement(sun.Where).Exact(sun.State.Pose), rig.Placement(t.Frame).Exact(frames.Pose{}))
		p.sunward = math.Atan2(way[1], way[0])
	}
	return p
}

// layer returns the centre and scale of a layer at a share of the sky's depth. As
// the anchor climbs it sinks, but never by more than drop times the horizon's distance.
func (p *planet) layer(share, drop float64) (centre frames.Pose, scale float64) {
	scale = p.zoom
	if p.depth > 0 {
		scale = p.scaleAt(share*p.depth + max(p.altitude, 0)/(drop*horizonDistance))
	}
	return p.place(p.thing.Frame, frames.Pose{}, scale), scale
}

func (p *planet) drawSky() {
	centre, scale := p.layer(1, 1)
	radius, height := p.thing.Size*scale, p.thing.Sky*scale
	if height <= 0 || radius < 2 {
		return
	}
	stop := func(share float64, hex uint32, opacity float64) render.Stop {
		return render.Stop{Radius: max(radius+share*height, 0), Color: render.RGB(hex).Fade(opacity * p.opacity)}
	}
	stops := [...]render.Stop{
		stop(-0.3, 0xffd9a8, 1), stop(0.03, 0xffd9a8, 1), stop(0.12, 0xf9b7a0, 1), stop(0.23, 0xc79fbd, 1),
		stop(0.36, 0x7889c7, 0.95), stop(0.52, 0x4262b3, 0.78), stop(0.75, 0x2a4597, 0.36), stop(1, 0x22357f, 0),
	}
	p.pen.Ring(centre, render.Ring{Stops: stops[:]})
}

// ridge is one range of hills.
type ridge struct {
	share, drop   float64 // as for layer
	height, width float64 // units of one hill, seen from the ground
	crest, foot   uint32
	barren        uint32
	wooded        bool
	clouds        cloudBank // behind it
}

func (p *planet) drawLand() {
	centre, scale := p.layer(1, 1)
	globe := globeOpacity(p.thing.Size * scale)
	if landscape := p.opacity * art.Smoothstep(1, 0.6, globe); landscape > 0 {
		for _, r := range [...]ridge{
			{1, 1, 62, 400, 0xb98db0, 0xeab0a4, 0x2b2b4a, false, cloudBank{0.9, 1.05, 230, 0.13, 0.3, 0.75}},
			{0.3, 1.12, 46, 470, 0x7c7cae, 0xb99bb4, 0x38365a, false, cloudBank{0.3, 6, 300, 0.04, 0.35, 0.85}},
			{0.05, 1.4, 0.01, 560, 0x4a6f96, 0x7389ab, 0x454168, true, cloudBank{}},
		} {
			p.drawClouds(r.clouds, landscape)
			p.drawRidge(r, landscape)
		}
		p.drawClouds(cloudBank{0.025, math.Inf(1), 460, 0.022, 0.45, 0.8}, landscape)
	}
	if globe > 0 {
		p.drawGlobe(centre, p.thing.Size*scale, globe*p.opacity)
	}
}

func (p *planet) drawRidge(r ridge, opacity float64) {
	t, shape := p.thing, &p.relief
	centre, scale := p.layer(r.share, r.drop)
	metres := r.share * cmp.Or(p.depth, t.Size/9000) // to a unit, seen from the ground
	shape.planet, shape.scale, shape.smoothing = t.Planet(), scale, 100*metres
	shape.ridges, shape.count = max(r.height, 30)*metres, max(int64(2*math.Pi*t.Size/(r.width*metres)), 3)
	crest, foot := render.RGB(r.crest), render.RGB(r.foot)
	if t.Sky == 0 {
		crest, foot = render.RGB(r.barren), shaded(render.RGB(r.barren), 0.7)
	}
	crest, foot = crest.Fade(opacity), foot.Fade(opacity)
	// Nearer ranges stand lower, so that each shows above the next.
	radius := (t.Size - (1-r.share)*60*metres - 40*metres*weight(r.wooded)) * scale
	shape.stops = append(shape.stops[:0],
		render.Stop{Color: foot}, render.Stop{Radius: radius - max(90*metres*scale, 30), Follow: 0.8, Color: foot}, render.Stop{Radius: radius, Follow: 1, Color: crest})
	if r.wooded && t.Sky > 0 {
		p.drawWood(centre, radius, 30*metres, crest)
	}
	p.pen.Ring(centre, shape.ring())
}

// drawWood stands trees of a height in metres on the ridge that the relief describes.
func (p *planet) drawWood(centre frames.Pose, radius, height float64, color render.Color) {
	size := height * p.relief.scale
	if size < 6 {
		return
	}
	color, p.sprites = color.Fade(art.Smoothstep(6, 12, size)), p.sprites[:0]
	count := int64(2 * math.Pi * p.thing.Size / (0.8 * height))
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

// columns returns the first and last of count equal arcs that may be in view, on a circle of a radius.
func (p *planet) columns(count int64, radius, margin float64) (first, last int64) {
	half, perRadian := min((backdropRadius+margin)/radius, math.Pi), float64(count)/(2*math.Pi)
	return int64(math.Floor((p.bearing - half) * perRadian)), int64(math.Floor((p.bearing + half) * perRadian))
}

// standing returns the upright pose at an angle and a distance from a centre.
func standing(centre frames.Pose, angle, distance float64) frames.Pose {
	return beside(centre, fmath.Rotate(mgl64.Vec2{distance, 0}, angle), angle-math.Pi/2)
}

// cloudBank is one layer of clouds.
type cloudBank struct {
	share, drop float64 // as for layer
	width       float64 // units, seen from the ground
	low, high   float64 // shares of the sky's height
	opacity     float64
}

func (p *planet) drawClouds(bank cloudBank, opacity float64) {
	t := p.thing
	centre, scale := p.layer(bank.share, bank.drop)
	width := bank.width * bank.share * p.depth // m
	if t.Sky == 0 || width*scale < 20 {
		return
	}
	color := render.White().Fade(bank.opacity * opacity * art.Smoothstep(20, 60, width*scale))
	count, pitch := max(int64(2*math.Pi*t.Size/(1.7*width)), 1), 0.55*width
	wind := 3 * p.scene.now * bank.share * p.depth / t.Size // rad
	reach := backdropRadius/scale + width
	lowest, highest := max(p.altitude-reach-bank.low*t.Sky, 0)/pitch, (min(p.altitude+reach, bank.high*t.Sky)-bank.low*t.Sky)/pitch
	blown := *p
	blown.bearing += wind
	p.sprites = p.sprites[:0]
	for first, last := blown.columns(count, t.Size*scale, 2*width*scale); first <= last; first++ {
		for row := int64(lowest); float64(row) < highest; row++ {
			dice := art.DiceAt(uint64(count), (first%count+count)%count, row)
			if dice.Roll() > 0.3 {
				continue
			}
			angle, height := (float64(first)+dice.Roll())*2*math.Pi/float64(count)-wind, bank.low*t.Sky+(float64(row)+0.7*dice.Roll())*pitch
			size, picture := width*scale*dice.Between(0.55, 1.15), &p.scene.art.Clouds[dice.Pick(len(p.scene.art.Clouds))]
			p.sprites = append(p.sprites, picture.At(standing(centre, angle, (t.Size+height)*scale), size*float64(2*dice.Pick(2)-1), 0.85*size, color))
		}
	}
	p.pen.Sprites(p.sprites)
}

func (p *planet) drawGlobe(centre frames.Pose, radius, opacity float64) {
	set, t := p.scene.art, p.thing
	tint, haze := render.White(), render.RGB(0x9fd0f5)
	if t.Sky == 0 {
		tint, haze = render.RGB(0xd08c8c), render.RGB(art.Ash)
	}
	shown := max(radius, 4) // a dot on the map
	p.pen.Sprite(set.Globe.At(beside(centre, mgl64.Vec2{}, float64(t.Seed%7)), shown, shown, tint.Fade(opacity)))
	limb := [...]render.Stop{{Radius: 0.86 * shown}, {Radius: 0.97 * shown, Color: haze.Fade(0.35 * opacity)}, {Radius: 1.002 * shown, Color: haze.Fade(opacity)}}
	p.pen.Ring(centre, render.Ring{Stops: limb[:]})
	centre.Angle = p.sunward
	p.pen.Sprite(set.Night.At(centre, 1.008*shown, 1.008*shown, render.White().Fade(opacity*art.Smoothstep(3, 12, shown))))
	color := render.RGB(art.Cyan).Mix(render.White(), 0.4).Fade(opacity * art.Smoothstep(90, 45, radius))
	p.pane.labels.add(p.view.ToScreen(p.root, centre), (1.1*shown+4)*p.unit, t.Name, color)
}
