package view

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const opaqueSky = 0.23 // share of its height through which no star shows

// planet is one planet as a backdrop sees it.
type planet struct {
	*backdrop
	thing    *thing
	ground   terrain.Planet
	sky      float64 // m high
	altitude float64 // m of the anchor
	bearing  float64 // rad of the anchor, in the planet's frame
	depth    float64 // of its sky, seen from the ground; zero for a planet that is drawn to scale
	sunward  float64 // rad on the screen
	opacity  float64
	// covered is the radius within which nearer ground hides the sky, and then each ridge.
	covered [1 + ridgeCount]float64
}

// globeOpacity is how much a planet of a radius in metres shows as a globe at a scale, and not as a landscape.
func globeOpacity(radius, scale float64) float64 {
	return art.Smoothstep(2500, 1500, radius*scale) * art.Smoothstep(0.6, 0.3, scale)
}

func (b *backdrop) planetOf(t, sun *thing, home bool) planet {
	const skyHeight = 620 // units, seen from the ground
	rig, data := b.pane.view.Rig(), rules.PlanetKind.Data(t.Entity)
	eye := rig.Placement(t.Frame()).Eye().Point()
	p := planet{
		backdrop: b, thing: t, ground: data.Ground, sky: data.Sky, opacity: t.opacity,
		altitude: fmath.Len(eye) - t.Reach(), bearing: math.Atan2(eye[1], eye[0]), sunward: b.turn + 1,
	}
	if home {
		p.depth = min(cmp.Or(p.sky, p.ground.Radius)/skyHeight, p.ground.Radius/6000)
	}
	if sun != nil {
		way := fmath.Sub(rig.Placement(sun.in).Exact(sun.state.Pose), rig.Placement(t.Frame()).Exact(frames.Pose{}))
		p.sunward = math.Atan2(way[1], way[0])
	}
	if home {
		p.findCover()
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
	return p.place(p.thing.Frame(), frames.Pose{}, scale), scale
}

// hides returns a circle in which nothing behind the planet shows.
func (p *planet) hides() (centre mgl64.Vec2, radius float64) {
	if p.covered[0] == 0 {
		return centre, 0
	}
	at, scale := p.layer(1, 1)
	return mgl64.Vec2(at.Point()), max(p.covered[0], weight(p.sky > 0)*(p.ground.Radius+opaqueSky*p.sky)*scale)
}

func (p *planet) drawSky() {
	centre, scale := p.layer(1, 1)
	radius, height := p.ground.Radius*scale, p.sky*scale
	if height <= 0 || radius < 2 {
		return
	}
	stop := func(share float64, hex uint32, opacity float64) render.Stop {
		return render.Stop{Radius: max(radius+share*height, 0), Color: render.RGB(hex).Fade(opacity * p.opacity)}
	}
	stops := [...]render.Stop{
		stop(-0.3, 0xffd9a8, 1), stop(0.03, 0xffd9a8, 1), stop(0.12, 0xf9b7a0, 1), stop(opaqueSky, 0xc79fbd, 1),
		stop(0.36, 0x7889c7, 0.95), stop(0.52, 0x4262b3, 0.78), stop(0.75, 0x2a4597, 0.36), stop(1, 0x22357f, 0),
	}
	stops[0].Radius = fmath.Clamp(p.covered[0], stops[0].Radius, stops[1].Radius)
	p.pen.Ring(centre, render.Ring{Stops: stops[:]})
}

func (p *planet) drawLand() {
	centre, scale := p.layer(1, 1)
	globe := globeOpacity(p.ground.Radius, scale)
	if landscape := p.opacity * art.Smoothstep(1, 0.7, globe); landscape > 0 {
		for i, r := range ridges() {
			p.drawClouds(r.clouds, landscape)
			p.drawRidge(r, p.covered[i+1], landscape)
		}
		p.drawClouds(cloudBank{0.025, math.Inf(1), 460, 0.022, 0.45, 0.8}, landscape)
	}
	if globe > 0 {
		p.drawGlobe(centre, p.ground.Radius*scale, globe*p.opacity)
	}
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

func (p *planet) drawGlobe(centre frames.Pose, radius, opacity float64) {
	set, t := p.scene.art, p.thing
	face, haze := &set.Globe, render.RGB(0x9fd0f5)
	if p.sky == 0 {
		face, haze = &set.Moon, render.RGB(art.Ash)
	}
	shown := max(radius, 4) // a dot on the map
	p.pen.Sprite(face.At(beside(centre, mgl64.Vec2{}, float64(p.ground.Seed%7)), shown, shown, render.White().Fade(opacity)))
	limb := [...]render.Stop{{Radius: 0.86 * shown}, {Radius: 0.97 * shown, Color: haze.Fade(0.35 * opacity)}, {Radius: 1.002 * shown, Color: haze.Fade(opacity)}}
	p.pen.Ring(centre, render.Ring{Stops: limb[:]})
	centre.Angle = p.sunward
	p.pen.Sprite(set.Night.At(centre, 1.008*shown, 1.008*shown, render.White().Fade(opacity*art.Smoothstep(3, 12, shown))))
	color := render.RGB(art.Cyan).Mix(render.White(), 0.4).Fade(opacity * art.Smoothstep(90, 45, radius))
	p.pane.canvas.Label(p.view.ToScreen(p.root, centre), (1.1*shown+4)*p.unit, t.Name(), color)
}
