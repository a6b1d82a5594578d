package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/internal/stage"
	"github.com/orrery/orrery/render"
)

// burn eases the flames towards what the engines are doing.
func (c *hullCostume) burn(t *stage.Thing, seconds float64) {
	ship := t.Extra.Ship()
	thrust := mgl64.Vec2{float64(ship.Thrust[0]), float64(ship.Thrust[1])}.Mul(1.0 / game.Full)
	if ship.Flying || t.Manoeuvre > 0 && ship.Pilot == 0 {
		lift := fmath.Rotate(t.Where.Gravity().At(mgl64.Vec2(t.State.Point())), -t.State.Angle)
		thrust = fmath.AddScaled(thrust, lift, -1/(game.ShipThrust*game.ShipBoost))
	}
	for i := range thrust {
		c.thrust[i] = eased(c.thrust[i], thrust[i], 12, seconds)
	}
	roll := 0.0
	if ship.Pilot != 0 {
		roll = float64(ship.Controls.Roll) / game.Full
	}
	c.roll = eased(c.roll, roll, 12, seconds)
}

func (p *Pane) drawShip(t *stage.Thing) {
	const longestFlame = 12 // m
	if !p.View.Sees(t.Where, t.State.Pose, t.Hull.Reach+longestFlame+8/p.zoom) {
		return
	}
	pixels := t.Hull.Reach * p.zoom
	if c := p.scene.hulls[t.Frame]; c != nil && pixels > 2 {
		p.drawJets(t, c)
		p.drawDoors(t, c.opacity)
		p.drawProps(t.Frame)
	}
	if host := p.scene.stage.World.Owner(t.Where); host != nil && host.Hull != nil {
		return // the hangar's name stands for what is docked in it
	}
	if opacity := art.Smoothstep(110, 70, pixels) * p.scene.presence(t); opacity > 0 {
		at, color := p.View.Probe(t.Frame, frames.Pose{}, false), render.RGB(art.Ivory)
		if p.labels.add(at, max(pixels*0.6, 8), t.Name, color.Fade(opacity)) || pixels > 0.02 {
			p.labels.dot(at, 2.5, color.Fade(opacity*art.Smoothstep(4, 2, pixels)))
		}
	}
}

func (p *Pane) drawJets(t *stage.Thing, c *hullCostume) {
	pen := p.View.In(t.Frame, layerFlames)
	for i, j := range c.look.jets {
		push := -c.thrust.Dot(j.blows)
		if !j.main {
			push -= 0.06 * c.roll * math.Copysign(1, fmath.Cross(j.at, j.blows))
		}
		if push < 0.002 {
			continue
		}
		power, pose := math.Sqrt(min(push, 1)), poseAt(j.at, math.Atan2(j.blows[1], j.blows[0]))
		opacity, seed := c.opacity*art.Smoothstep(0.04, 0.15, power), uint64(t.ID)<<8+uint64(i)
		if j.main {
			p.drawFlame(pen, pose, 1+9*power, 0.95+0.3*power, render.RGB(0xff7a33).Fade(opacity), seed)
		} else {
			p.drawFlame(pen, pose, 0.6+5.5*power, 0.65+0.5*power, render.RGB(0x3fb6ff).Fade(opacity), seed)
		}
	}
}

// drawFlame draws a flickering flame along a pose's x axis. Its length and width are in metres.
func (p *Pane) drawFlame(pen render.Pen, pose frames.Pose, length, width float64, color render.Color, seed uint64) {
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
func (p *Pane) drawDoors(t *stage.Thing, opacity float64) {
	set, ship, pen := p.scene.art, t.Extra.Ship(), p.View.In(t.Frame, layerDoors)
	for i, door := range t.Hull.Doors {
		open := ship.DoorOpen(i)
		low, high := door.Box(open)
		for y := low[1]; y < high[1]; y += set.Door.Size()[1] {
			pen.Sprite(set.Door.At(poseAt(mgl64.Vec2{door.Foot[0], y}, 0), 1, 1, render.White().Fade(opacity)))
		}
		signal, color := poseAt(mgl64.Vec2{door.Foot[0], high[1] + 0.4}, 0), render.RGB(art.Coral).Mix(render.RGB(art.Mint), open).Fade(opacity)
		over := pen.On(layerProps)
		over.Sprite(set.Dot.At(signal, 0.5, 0.5, render.RGB(art.Ink).Fade(opacity)))
		over.Sprite(set.Dot.At(signal, 0.32, 0.32, color))
		over.Sprite(set.Glow.At(signal, 1.4, 1.4, color.Fade(0.5).Glow()))
	}
}
