package view

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/sounds"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
)

// stickReach is how far from the pawn a gamepad aims the tool, in metres: to a floor, a wall or a low roof.
const stickReach = 2.6

// toolAim is where the player points their tool.
type toolAim struct {
	armed bool
	point [2]int16
}

// aimTool reads the tool's controls. They are zero while it rests, so that they cost no traffic.
func (s *side) aimTool(c *play.Client, input *rules.Input) {
	pawn := c.World().Self().Entity()
	s.scene.tool = toolAim{armed: rules.Armed(pawn)}
	if !s.scene.tool.armed {
		return
	}
	in, state := pawn.Drawn()
	if in == nil || in.Gone() {
		return
	}
	pointAt := func(reach float64) [2]int16 {
		return rules.PointOf(fmath.Rotate(frames.Pose{Position: c.Aim(in, reach)}.From(state.Pose), -state.Angle))
	}
	if c.Held("boost") {
		s.scene.tool.point = pointAt(2 * stickReach)
	} else {
		s.scene.tool.point = firstPlate(pawn, pointAt)
	}
	input.Cut, input.Build = c.Held("cut"), c.Held("build")
	if input.Cut || input.Build {
		input.Point = s.scene.tool.point
	}
}

// firstPlate returns the point at a stick's reach, or at the first solid tile on the way: a stick gives no distance,
// and would aim past a wall that is at hand. A mouse or a finger gives the same point at every reach.
func firstPlate(pawn *sim.Entity, pointAt func(reach float64) [2]int16) [2]int16 {
	const step = 0.3 // m
	farthest := pointAt(stickReach)
	for reach := 2 * step; reach < stickReach; reach += step {
		point := pointAt(reach)
		if point == farthest {
			break
		}
		target := rules.TargetOf(pawn, false, point)
		if target.Ship != nil && rules.HullOf(target.Ship).Part(target.Cell).Form != hull.Open {
			return point
		}
	}
	return farthest
}

func jobColor(job rules.Job) render.Color {
	switch job {
	case rules.Cutting:
		return render.RGB(0xffa040)
	case rules.Digging:
		return render.RGB(art.Amber)
	case rules.Framing, rules.Plating, rules.Filling, rules.Welding:
		return render.RGB(art.Cyan)
	case rules.Blocked:
		return render.RGB(art.Coral)
	case rules.Idle:
	}
	return render.RGB(art.Steel)
}

// drawBeam draws a pawn's tool at work, from its hand.
func (p *pane) drawBeam(t *thing, hand mgl64.Vec2) {
	tool, _ := rules.Tools.Drawn(t.Entity)
	if tool.Beam == [2]int16{} {
		return
	}
	s, color := p.scene, jobColor(tool.Job).Fade(t.opacity)
	pen, end := p.view.In(t.in, layerDust), rules.Offset(tool.Beam)
	way := end.Sub(hand)
	heading, flicker := math.Atan2(way[1], way[0]), 0.75+0.5*art.Noise(uint64(t.ID()), 30*s.now, 0)
	muzzle := hand.Add(fmath.Unit(way).Mul(0.4))
	pen.Line(t.state.Pose, 0.2*p.zoom, render.RGB(art.Ink).Fade(t.opacity), hand, muzzle)
	pen.Line(t.state.Pose, 0.12*p.zoom, render.RGB(art.Mist).Fade(t.opacity), hand, muzzle)
	if tool.Job == rules.Idle || tool.Job == rules.Blocked {
		pen.Line(t.state.Pose, 1.5, color.Fade(0.5), muzzle, end)
		return
	}
	pen.Sprite(s.art.Glow.At(beside(t.state.Pose, muzzle.Add(end).Mul(0.5), heading), 1.3*way.Len(), 0.9*flicker, color.Fade(0.5).Glow()))
	pen.Line(t.state.Pose, 0.11*flicker*p.zoom, color, muzzle, end)
	pen.Line(t.state.Pose, 0.04*p.zoom, render.White().Fade(t.opacity), muzzle, end)
	tip := beside(t.state.Pose, end, 9*s.now)
	pen.Sprite(s.art.Glow.At(tip, 3*flicker, 3*flicker, color.Fade(0.8).Glow()))
	pen.Sprite(s.art.Sparkle.At(tip, 1.3*flicker, 1.3*flicker, render.White().Fade(t.opacity)))

	const sparks, sparksPerSecond = 10, 3.5 // each of them
	for i := range sparks {
		flights, age := math.Modf(sparksPerSecond*s.now + float64(i)/sparks)
		dice := art.DiceAt(9, int64(flights), int64(i))
		angle := heading + math.Pi + dice.Between(-1.5, 1.5)
		at := end.Add(fmath.Rotate(mgl64.Vec2{age * dice.Between(0.8, 2), 0}, angle))
		pen.Sprite(s.art.Streak.At(beside(t.state.Pose, at, angle), 0.45, 0.09, color.Mix(render.White(), 1-age).Fade(1-age*age)))
	}
	if ship := t.World().Entity(tool.Ship); rules.HullOf(ship) != nil {
		p.markCell(ship.Frame(), rules.HullOf(ship).Middle(hull.Cell{X: int(tool.Cell[0]), Y: int(tool.Cell[1])}), color, tool.Progress(t.World(), s.client.Seconds()))
	}
}

// markCell outlines a tile, and fills a share of it.
func (p *pane) markCell(in *frames.Frame, middle frames.Local, color render.Color, share float64) {
	pen, pose := p.view.In(in, layerDust), frames.Pose{Position: middle}
	square := func(side float64) []mgl64.Vec2 {
		corners := boxCorners(mgl64.Vec2{-side / 2, -side / 2}, mgl64.Vec2{side / 2, side / 2})
		return corners[:]
	}
	if share > 0 {
		pen.Polygon(pose, color.Fade(0.55), square(math.Sqrt(share))...)
	}
	pen.Outline(pose, 4, render.RGB(art.Ink).Fade(0.5*float64(color.A)), square(1)...)
	pen.Outline(pose, 2, color, square(1)...)
}

// drawAim shows what the player's resting tool is on.
func (p *pane) drawAim(t *thing) {
	if !p.scene.tool.armed || p.canvas.Bare() || !rules.Armed(t.Entity) || rules.Tools.Get(t.Entity).Beam != [2]int16{} {
		return
	}
	target := p.scene.target
	switch color := render.White().Fade(0.8); {
	case target.Job == rules.Idle || target.In.Gone():
	case target.Ship != nil && target.Job == rules.Blocked:
		p.markCell(target.In, target.At, jobColor(target.Job), 0)
	case target.Ship != nil:
		p.markCell(target.In, target.At, color, 0)
	default:
		p.view.In(t.in, layerDust).Circle(beside(t.state.Pose, target.Beam, 0), rules.DigRadius, 1.5, color.Fade(0.6))
	}
}

// updateTools finds what the player's tool is on, and throws up what each finished job breaks loose.
func (s *scene) updateTools() {
	w := s.client.World()
	s.target = rules.Target{}
	if pawn := w.Self().Entity(); s.tool.armed && rules.Armed(pawn) {
		s.target = rules.TargetOf(pawn, false, s.tool.point)
		if s.target.Job == rules.Idle {
			s.target = rules.TargetOf(pawn, true, s.tool.point)
		}
	}
	for work := range rules.Worked.Shown(w) {
		pawn := w.Entity(work.Entity)
		if !work.New || pawn == nil {
			continue
		}
		if t, shown := s.thingOf(pawn); shown {
			s.dust.burst(&t, rules.Offset(work.Value.Beam), work.Value.Job, s.now)
		}
	}
}

// burst throws chips and smoke out from where a pawn's tool has done a job.
func (d *dust) burst(t *thing, offset mgl64.Vec2, job rules.Job, now float64) {
	color, size := jobColor(job), 0.6
	if job == rules.Digging || job == rules.Filling {
		color, size = render.RGB(art.Ash), 1.3
	}
	carried := t.state.Velocity.Mul(weight(fmath.Len(t.state.Velocity) > 20))
	for i := range 2 * puffsPerKick {
		travel := fmath.Rotate(mgl64.Vec2{size * d.dice.Between(0.5, 1.6), 0}, d.dice.Between(0, 2*math.Pi))
		d.add(puff{
			frame: t.in, pose: beside(t.state.Pose, offset, d.dice.Between(0, 6)), carried: carried, travel: travel,
			born: now, size: size * d.dice.Between(0.5, 1.1), color: color, chip: i%2 == 1,
		})
	}
}

// drawSpots marks the tiles that the open goal wants cut or built.
func (p *pane) drawSpots(goal *rules.Goal, in *frames.Frame) {
	color := jobColor(rules.Plating)
	if goal.Do == scenario.CutAway {
		color = jobColor(rules.Cutting)
	}
	for _, spot := range p.scene.advice.Spots {
		p.markCell(in, spot, color.Fade(0.75+0.25*math.Sin(5*p.scene.now)), 0)
	}
}

// drawPort puts a docking collar on a door's outer side. Its lights run inwards while it is free, and are steady once it holds.
func (p *pane) drawPort(t *thing, door rules.Door, docked bool, opacity float64) {
	s, pen := p.scene, p.view.In(t.Frame(), layerProps)
	skin := mgl64.Vec2{door.Foot[0] + door.Outward/2, door.Foot[1]}
	color := render.RGB(art.Cyan)
	if docked {
		color = render.RGB(art.Mint)
	}
	for _, y := range [...]float64{-0.3, door.Height + 0.3} {
		clamp := poseAt(skin.Add(mgl64.Vec2{-0.25 * door.Outward, y}), 0)
		outer, inner := boxCorners(mgl64.Vec2{-0.3, -0.33}, mgl64.Vec2{0.3, 0.33}), boxCorners(mgl64.Vec2{-0.23, -0.26}, mgl64.Vec2{0.23, 0.26})
		pen.Polygon(clamp, render.RGB(art.Ink).Fade(opacity), outer[:]...)
		pen.Polygon(clamp, render.RGB(art.Slate).Fade(opacity), inner[:]...)
		pen.Sprite(s.art.Dot.At(clamp, 0.28, 0.28, color.Fade(opacity)))
		pen.Sprite(s.art.Glow.At(clamp, 1.6, 1.6, color.Fade(0.5*opacity).Glow()))
		for i := 1.0; i <= 4 && !docked; i++ {
			_, phase := math.Modf(0.9*s.now + i/5)
			light := poseAt(skin.Add(mgl64.Vec2{0.7 * i * door.Outward, y}), 0)
			pen.Sprite(s.art.Dot.At(light, 0.16, 0.16, color.Fade(opacity*(1-phase)*(1-i/6))))
		}
	}
}

// hearTool plays a pawn's tool while it works.
func hearTool(c *play.Client, t *thing) {
	switch tool, _ := rules.Tools.Drawn(t.Entity); tool.Job {
	case rules.Digging, rules.Filling:
		c.LoopOn(t.Entity, sounds.Drill)
	case rules.Cutting, rules.Framing, rules.Plating, rules.Welding:
		c.LoopOn(t.Entity, sounds.Torch)
	case rules.Idle, rules.Blocked:
	}
}

func workSound(stroke rules.Stroke) sound.Sound {
	switch stroke.Job {
	case rules.Digging:
		return sounds.Dig
	case rules.Filling:
		return sounds.Dig.Pitch(0.8)
	case rules.Cutting:
		return sounds.Cut
	default:
		return sounds.Build
	}
}
