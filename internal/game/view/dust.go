package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const (
	puffLife     = 0.55 // s
	puffsPerKick = 8
)

// dust is the latest puffs. Each moves in closed form, so none needs updating.
type dust struct {
	puffs [32 * puffsPerKick]puff
	next  int
	dice  art.Dice
}

type puff struct {
	frame      *frames.Frame
	pose       frames.Pose
	carried    mgl64.Vec2 // m/s of the hull that it was raised from
	travel     mgl64.Vec2 // m
	born, size float64
	color      render.Color
	chip       bool // it is a solid bit, and no smoke
}

// kick raises dust at a pawn's feet.
func (d *dust) kick(t *thing, now float64) {
	feet := beside(t.state.Pose, mgl64.Vec2{0, 0.08 - rules.PawnHeight/2}, 0)
	carried := t.state.Velocity.Mul(weight(fmath.Len(t.state.Velocity) > 20))
	for i := range puffsPerKick {
		travel := mgl64.Vec2{float64(2*(i%2)-1) * d.dice.Between(0.2, 1), d.dice.Between(0.05, 0.35)}
		d.add(puff{
			frame: t.in, pose: feet, carried: carried, travel: fmath.Rotate(travel, feet.Angle),
			born: now, size: d.dice.Between(0.35, 0.65), color: render.RGB(art.Cream),
		})
	}
}

func (d *dust) add(p puff) {
	d.puffs[d.next] = p
	d.next = (d.next + 1) % len(d.puffs)
}

func (p *pane) drawDust() {
	s := p.scene
	for i := range s.dust.puffs {
		puff := &s.dust.puffs[i]
		age := s.now - puff.born
		if puff.frame == nil || age >= puffLife || puff.frame.Gone() {
			continue
		}
		left := 1 - age/puffLife
		pose, size := puff.pose.Moved(puff.travel.Mul(1-left*left*left).Add(puff.carried.Mul(age))), puff.size*(1.3-0.9*left)
		sprite := s.art.Puff.At(pose, size, size, puff.color.Fade(0.65*left))
		if puff.chip {
			sprite = s.art.Stones[i/2%len(s.art.Stones)].At(pose, 0.4*puff.size*left, 0.4*puff.size*left, puff.color)
		}
		p.view.In(puff.frame, layerDust).Sprite(sprite)
	}
}

// slipstream is motes that stream past the focus. Their pace follows the
// logarithm of its speed, because at their true pace they would only flicker.
type slipstream struct {
	travelled mgl64.Vec2 // backdrop units, in the root's axes
	velocity  mgl64.Vec2 // of those a second
}

const (
	motes     = 70
	moteField = 2 * backdropRadius
)

func (s *slipstream) advance(focus *thing, seconds float64) {
	if focus == nil {
		return
	}
	w := focus.World()
	velocity := focus.state.Velocity
	frame := focus.in
	for ship := w.Owner(frame); rules.ShipKind.Data(ship) != nil; ship = w.Owner(frame) {
		in, state := ship.Drawn()
		if in == nil || in.Gone() {
			break
		}
		velocity, frame = state.Velocity.Add(fmath.Rotate(velocity, state.Angle)), in
	}
	pace := fmath.Rotate(fmath.Unit(velocity), shownAngle(frame)).Mul(260 * math.Log1p(fmath.Len(velocity)/14))
	for i := range pace {
		s.velocity[i] = eased(s.velocity[i], pace[i], 10, seconds)
		s.travelled[i] = math.Mod(s.travelled[i]+s.velocity[i]*seconds, 4*moteField)
	}
}

func (b *backdrop) drawSlipstream() {
	slip, set := &b.scene.slip, b.scene.art
	pace := fmath.Len(slip.velocity)
	opacity := (0.2*b.air + 0.3*art.Smoothstep(60, 600, pace)) * art.Smoothstep(0.3, 4, b.pane.zoom) * art.Smoothstep(3000, 300, b.pane.zoom)
	if opacity < 0.01 {
		return
	}
	heading, dice := math.Atan2(slip.velocity[1], slip.velocity[0])+b.turn, art.Dice(11)
	b.sprites = b.sprites[:0]
	for i := range motes {
		nearness := float64(2+i%4) / 4 // in quarters, so that wrapping the distance moves none
		var at mgl64.Vec2
		for axis := range at {
			drift := 14 * math.Sin(0.3*b.scene.now+dice.Between(0, 7))
			along := dice.Between(0, moteField) + drift - nearness*slip.travelled[axis]
			at[axis] = along - moteField*math.Round(along/moteField) // math.Remainder takes many times as long
		}
		length := 5 + nearness*pace*pace/9000
		b.sprites = append(b.sprites, set.Streak.At(poseAt(fmath.Rotate(at, b.turn), heading), length, 1.5+1.5*nearness, render.RGB(0xe6f2ff).Fade(opacity*nearness)))
	}
	b.pen.Sprites(b.sprites)
}
