package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

const strideLength = 2.6 // m that two steps cover

func init() { drawAs(rules.PawnKind, (*pane).drawPawn) }

// gait is the state of one pawn's animation. Weights run from 0 to 1.
type gait struct {
	updated                 uint64
	phase                   float64 // rad
	facing                  float64 // -1 is left
	walking, aloft, sitting float64
	jet                     mgl64.Vec2
	carrying                float64
	working, pointing       float64 // with the tool, at an angle forwards from straight down
	airtime                 float64 // s
}

func suitColor(id sim.ID) render.Color {
	suits := [...]uint32{0xffd54a, 0xff8a3d, 0x4fc3f7, 0xf77fb0, 0xb5e655, 0xf25555, 0x5ff0d0}
	return render.RGB(suits[int(id)%len(suits)])
}

func weight(on bool) float64 {
	if on {
		return 1
	}
	return 0
}

func (s *scene) animatePawn(t *thing, seconds float64) {
	pawn, _ := rules.Pawns.Drawn(t.Entity)
	g := s.gaits[t.ID()]
	if g == nil {
		g = &gait{facing: 1}
		s.gaits[t.ID()] = g
	}
	speed := 0.0
	if pawn.Grounded && !pawn.Seated && pawn.Held.X != 0 {
		// Capped, since a pawn on a flying hull has that hull's speed too.
		speed = fmath.Clamp(fmath.Len(t.state.Velocity), 1.5, 1.6*rules.WalkSpeed)
	}
	g.updated, g.phase = s.updates, math.Mod(g.phase+2*math.Pi*speed*seconds/strideLength, 2*math.Pi)
	tool, _ := rules.Tools.Drawn(t.Entity)
	left := pawn.FacesLeft
	if beam := rules.Offset(tool.Beam); beam != (mgl64.Vec2{}) {
		left, g.pointing = beam[0] < 0, math.Atan2(math.Abs(beam[0]), 0.15-beam[1])
	}
	g.working = eased(g.working, weight(tool.Beam != [2]int16{}), 30, seconds)
	g.facing = eased(g.facing, 1-2*weight(left), 30, seconds)
	g.walking = eased(g.walking, weight(speed > 0), 16, seconds)
	if g.walking < 0.01 { // each walk starts on the same foot, so a replay finds the stride again
		g.phase = 0
	}
	g.aloft = eased(g.aloft, weight(!pawn.Grounded && !pawn.Seated), 9, seconds)
	g.sitting = eased(g.sitting, weight(pawn.Seated), 14, seconds)
	for i, thrust := range pawn.Jet {
		g.jet[i] = eased(g.jet[i], float64(thrust)/rules.Full, 20, seconds)
	}
	g.carrying = eased(g.carrying, weight(pawn.Carrying != 0 && pawn.Parting == 0), 16, seconds)
	if pawn.Grounded && !pawn.Seated && g.airtime > 0.4 {
		s.dust.kick(t, s.now)
	}
	g.airtime = (g.airtime + seconds) * weight(!pawn.Grounded)
}

// figure gathers a pawn's sprites. Places and angles are those of one that faces right.
type figure struct {
	art     *art.Set
	pose    frames.Pose
	facing  float64
	sprites []render.Sprite
}

func (f *figure) add(picture *art.Picture, at mgl64.Vec2, angle float64, tint render.Color) {
	pose := beside(f.pose, mgl64.Vec2{at[0] * f.facing, at[1]}, angle*f.facing)
	f.sprites = append(f.sprites, picture.At(pose, math.Copysign(max(math.Abs(f.facing), 0.5), f.facing), 1, tint))
}

// limb adds two bones and what is on their end. Angles are forwards from straight down.
func (f *figure) limb(from mgl64.Vec2, upper, bend, length float64, end *art.Picture, suit, white render.Color) {
	joint := from.Add(fmath.Rotate(mgl64.Vec2{0, -length}, upper))
	for _, picture := range [...]*art.Picture{&f.art.LimbInk, &f.art.Limb} { // both outlines first, so that the joint has none
		f.add(picture, joint, upper+bend, suit)
		f.add(picture, from, upper, suit)
	}
	f.add(end, joint.Add(fmath.Rotate(mgl64.Vec2{0, -art.LimbLength}, upper+bend)), 0.6*(upper+bend), white)
}

// limbs returns the angles of one side's hip, knee, shoulder and elbow. Side is 1 for the near one, or -1.
func (g *gait) limbs(side, now float64) mgl64.Vec4 {
	sin, cos := math.Sincos(g.phase)
	sin, cos = side*sin, side*cos
	sway := 0.08 * side * math.Sin(1.7*now)
	standing := mgl64.Vec4{0.06 - 0.14*side, -0.08, -0.1 * side, 0.3}
	walking := mgl64.Vec4{0.2 + 0.8*sin, -0.25 - 0.95*max(cos, 0), -0.85 * sin, 0.8}
	aloft := mgl64.Vec4{0.3 + 0.35*side + sway, -0.85, 0.2 - 0.6*side - sway, 0.8}
	sitting := mgl64.Vec4{1.5 - 0.06*side, -1.15, 0.7 - 0.15*side, 0.85}
	blend := func(from, to mgl64.Vec4, by float64) mgl64.Vec4 { return from.Add(to.Sub(from).Mul(by)) }
	pose := blend(blend(blend(standing, walking, g.walking), aloft, g.aloft), sitting, g.sitting)
	pose = blend(pose, mgl64.Vec4{pose[0], pose[1], g.pointing - 0.15, 0.3}, g.working)
	return blend(pose, mgl64.Vec4{pose[0], pose[1], 1.15 - 0.2*side, 0.6}, g.carrying)
}

func (p *pane) drawPawn(t *thing, _ *rules.Figure) {
	s := p.scene
	g, opacity := s.gaits[t.ID()], t.opacity*art.Smoothstep(0.4, 1, p.zoom)
	if g == nil || opacity <= 0 || !p.view.Sees(t.in, t.state.Pose, 3) {
		return
	}
	own := t.Entity == t.World().Self().Entity()
	pen, set := p.view.In(t.in, layerPawns), s.art
	if own {
		pen = pen.On(layerOwnPawn)
	}
	suit, white := suitColor(t.ID()).Fade(opacity), render.White().Fade(opacity)
	f := figure{art: set, pose: t.state.Pose, facing: g.facing, sprites: p.sprites[:0]}
	bob := g.walking * 0.035 * (math.Cos(2*g.phase) - 1)
	hip := mgl64.Vec2{-0.14 * g.sitting, -0.22 + bob - 0.06*g.sitting}
	lean := -0.12*g.walking - 0.3*g.jet[0]*g.facing + 0.08*g.sitting
	chest := func(x, y float64) mgl64.Vec2 { return hip.Add(fmath.Rotate(mgl64.Vec2{x, y}, lean)) }
	breath := 0.008 * math.Sin(2.2*s.now+float64(t.ID())) * (1 - g.walking)

	if power := min(fmath.Len(g.jet), 1); power > 0.03 {
		nozzle, blows := chest(-0.32, 0), g.jet.Mul(-1).Add(mgl64.Vec2{0, -0.35 * power})
		pose := beside(f.pose, mgl64.Vec2{nozzle[0] * g.facing, nozzle[1]}, math.Atan2(blows[1], blows[0]))
		p.drawFlame(pen, pose, 0.3+1.1*power, 0.3, render.RGB(0xff7a33).Fade(opacity*min(4*power, 1)), uint64(t.ID()))
	}
	far, near := g.limbs(-1, s.now), g.limbs(1, s.now)
	f.limb(chest(0.02, 0.38), far[2], far[3], 0.17, &set.Glove, shaded(suit, 0.7), shaded(white, 0.75))
	f.limb(hip, far[0], far[1], art.LimbLength, &set.Boot, shaded(suit, 0.7), shaded(white, 0.75))
	f.add(&set.Pack, hip, lean, white)
	f.limb(hip, near[0], near[1], art.LimbLength, &set.Boot, suit, white)
	f.add(&set.Torso, hip, lean, suit)
	f.add(&set.Harness, hip, lean, white)
	f.add(&set.Helmet, chest(0.01, 0.5+breath), 0.4*lean, white)
	f.limb(chest(-0.04, 0.36+breath), near[2], near[3], 0.17, &set.Glove, suit, white)
	pen.Sprites(f.sprites)
	p.sprites = f.sprites

	hand := chest(-0.04, 0.36).Add(fmath.Rotate(mgl64.Vec2{0, -0.3}, g.pointing))
	p.drawBeam(t, mgl64.Vec2{hand[0] * g.facing, hand[1]})
	if own {
		p.drawAim(t)
		p.drawThrow(t)
	} else {
		p.drawName(t, suit.Mix(white, 0.45).Fade(art.Smoothstep(4, 8, p.zoom)))
	}
}

// drawName puts a pawn's name over its head, or under its feet if it would cover one who stands on it.
func (p *pane) drawName(t *thing, color render.Color) {
	const tagHeight = 22 // px
	at, gap := p.view.Probe(t.in, t.state.Pose, false), 1.05*p.zoom
	if p.scene.bearsAPawn(t) {
		at[1] += 2*gap + tagHeight
	}
	p.canvas.Label(at, gap, t.Name(), color)
}

func (s *scene) bearsAPawn(t *thing) bool {
	for i := range s.things {
		other := &s.things[i]
		if other.in != t.in || s.gaits[other.ID()] == nil {
			continue
		}
		way := fmath.Rotate(other.state.From(t.state.Pose), -t.state.Angle)
		if math.Abs(way[0]) < 0.7 && math.Abs(way[1]-rules.PawnHeight) < 0.4 {
			return true
		}
	}
	return false
}
