package view

import (
	"math"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

func init() {
	drawAs(rules.ShipKind, (*pane).drawShip)
	bakeAs(rules.ShipKind, func(k *kit, ship *rules.Design) *look {
		if ship.Piece != nil {
			piece := newHullLook(k.art, ship, ship.First, nil)
			piece.abrupt = true
			return piece
		}
		build, _ := k.hullLooks.LoadOrStore(ship.Tiles, sync.OnceValue(func() *look { return newHullLook(k.art, ship, ship.First, nil) }))
		return build.(func() *look)()
	})
}

// burn eases the flames towards what the engines are doing.
func (c *framePicture) burn(t *thing, design *rules.Design, seconds float64) {
	ship, _ := rules.Ships.Drawn(t.Entity)
	thrust := mgl64.Vec2{float64(ship.Thrust[0]), float64(ship.Thrust[1])}.Mul(1.0 / rules.Full)
	if ship.Flying || design.Manoeuvre > 0 && ship.Pilot == 0 {
		lift := fmath.Rotate(rules.Weight(t.World(), t.in, t.state.Point()), -t.state.Angle)
		thrust = fmath.AddScaled(thrust, lift, -1/rules.FullBoost(t.World()))
	}
	for i := range thrust {
		c.thrust[i] = eased(c.thrust[i], thrust[i], 12, seconds)
	}
	roll := 0.0
	if ship.Pilot != 0 {
		roll = float64(ship.Controls.Roll) / rules.Full
	}
	c.roll, c.ship = eased(c.roll, roll, 12, seconds), ship
}

func (p *pane) drawShip(t *thing, design *rules.Design) {
	const longestFlame = 12 // m
	if !p.view.Sees(t.in, t.state.Pose, t.Reach()+longestFlame+8/p.zoom) {
		return
	}
	if c := p.scene.baked[t.Frame()]; c != nil && t.Reach()*p.zoom > 2 {
		p.drawJets(t, c)
		p.drawDoors(t, rules.HullOf(t.Entity), c)
	}
	if design.Piece == nil || design.First.Seat != nil { // debris goes unnamed
		p.labelCarrier(t)
	}
}

func (p *pane) drawJets(t *thing, c *framePicture) {
	pen := p.view.In(t.Frame(), layerFlames)
	for i, j := range c.look.jets {
		push := -c.thrust.Dot(j.blows)
		if !j.main {
			push -= 0.06 * c.roll * math.Copysign(1, fmath.Cross(j.at, j.blows))
		}
		if push < 0.002 {
			continue
		}
		power, pose := math.Sqrt(min(push, 1)), poseAt(j.at, math.Atan2(j.blows[1], j.blows[0]))
		opacity, seed := c.opacity*art.Smoothstep(0.04, 0.15, power), uint64(t.ID())<<8+uint64(i)
		if j.main {
			p.drawFlame(pen, pose, 1+9*power, 0.95+0.3*power, render.RGB(0xff7a33).Fade(opacity), seed)
		} else {
			p.drawFlame(pen, pose, 0.6+5.5*power, 0.65+0.5*power, render.RGB(0x3fb6ff).Fade(opacity), seed)
		}
	}
}

// drawFlame draws a flickering flame along a pose's x axis. Its length and width are in metres.
func (p *pane) drawFlame(pen render.Pen, pose frames.Pose, length, width float64, color render.Color, seed uint64) {
	set, opacity := p.scene.art, float64(color.A)
	length *= 0.85 + 0.3*art.Noise(seed, 22*p.scene.now, 0)
	halo := beside(pose, mgl64.Vec2{0.25 * length, 0}, 0)
	sprites := [...]render.Sprite{
		set.Glow.At(halo, 1.3*length+2*width, 4*width, color.Fade(0.55).Glow()),
		set.Flame.At(pose, length, width, color.Fade(0.9)),
		set.Flame.At(pose, 0.7*length, 0.7*width, color.Mix(render.RGB(art.Cream).Fade(opacity), 0.6)),
		set.Flame.At(pose, 0.42*length, 0.45*width, render.White().Fade(opacity)),
	}
	pen.Sprites(sprites[:])
}

// drawDoors slides each leaf up behind the hull above it.
func (p *pane) drawDoors(t *thing, hull *rules.Hull, c *framePicture) {
	set := p.scene.art
	opacity := c.opacity
	pen := p.view.In(t.Frame(), layerDoors)
	for i, door := range hull.Doors {
		open := c.ship.DoorOpen(i)
		low, high := door.Box(open)
		for y := low[1]; y < high[1]; y += set.Door.Size()[1] {
			pen.Sprite(set.Door.At(poseAt(mgl64.Vec2{door.Foot[0], y}, 0), 1, 1, render.White().Fade(opacity)))
		}
		if door.Outward != 0 {
			p.drawPort(t, door, c.ship.Docked>>i&1 != 0, opacity)
			continue
		}
		signal, color := poseAt(mgl64.Vec2{door.Foot[0], high[1] + 0.4}, 0), render.RGB(art.Coral).Mix(render.RGB(art.Mint), open).Fade(opacity)
		over := pen.On(layerProps)
		over.Sprite(set.Dot.At(signal, 0.5, 0.5, render.RGB(art.Ink).Fade(opacity)))
		over.Sprite(set.Dot.At(signal, 0.32, 0.32, color))
		over.Sprite(set.Glow.At(signal, 1.4, 1.4, color.Fade(0.5).Glow()))
	}
}
