package view

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

func actions() []play.Action {
	keys := func(keys ...ebiten.Key) []ebiten.Key { return keys }
	hasSpawns := func(c *play.Client) bool { return len(rules.Brief.Get(c.World()).Spawns) > 1 }
	ended := func(c *play.Client) bool { return rules.Progress.Get(c.World()).Ended != 0 }
	carries := func(c *play.Client) bool { return rules.Carried(c.Focus()) != nil }
	flies := func(c *play.Client) bool { return rules.Piloted(c.Focus()) != nil }
	armed := func(c *play.Client) bool { return rules.Armed(c.Focus()) }
	return append(play.Directions(""), []play.Action{
		{Name: "jump", Keys: keys(ebiten.KeySpace), Pad: play.PadA},
		{Name: "boost", Keys: keys(ebiten.KeyShift), Pad: play.PadRT},
		{Name: "brake", Keys: keys(ebiten.KeyX), Pad: play.PadLT},
		{Name: "use", Keys: keys(ebiten.KeyF), Pad: play.PadX},
		{Name: "roll_left", Keys: keys(ebiten.KeyQ), Pad: play.PadLB, Offered: flies},
		{Name: "roll_right", Keys: keys(ebiten.KeyE), Pad: play.PadRB, Offered: flies},
		{Name: "travel", Keys: keys(ebiten.KeyT), Pad: play.PadY, Offered: hasSpawns},
		{Name: "grab", Keys: keys(ebiten.KeyG), Pad: play.PadB},
		{Name: "throw", Keys: keys(ebiten.KeyV), Pad: play.PadRB, Click: true, Offered: carries},
		{Name: "cut", Keys: keys(ebiten.KeyC), Pad: play.PadRB, Click: true, Offered: armed},
		{Name: "build", Keys: keys(ebiten.KeyR), Pad: play.PadLB, RightClick: true, Offered: armed},
		{Name: "restart", Keys: keys(ebiten.KeyN), Pad: play.PadLB, Offered: ended},
	}...)
}

// controls is what is remembered of the player's input.
type controls struct {
	cursor image.Point
	aiming bool // the mouse has moved since a prop was picked up
}

func (s *side) read(c *play.Client) rules.Input {
	move := mgl64.Vec2{c.Axis("left", "right"), c.Axis("down", "up")}
	// A slight tilt must not turn a walk into a hop on the jetpack.
	if math.Abs(s.camera.tilt) >= 0.35 {
		move = s.camera.toPawn(move)
	}
	pressed := func(action string) sim.Press { return sim.Press(c.Pressed(action)) }
	s.scene.aim = s.controls.aim(c)
	// On a gamepad one button does both, and a pilot who has won is more likely to be rolling.
	rolls := c.Pressed("roll_left") && rules.Piloted(c.World().Self().Entity()) != nil && !rules.Progress.Get(c.World()).Late
	input := rules.Input{
		Held: rules.Held{
			X: rules.Axis(move[0]), Y: rules.Axis(move[1]), Roll: rules.Axis(c.Axis("roll_right", "roll_left")),
			Boost: c.Held("boost"), Brake: c.Held("brake"),
		},
		Jump: pressed("jump"), Use: pressed("use"), Travel: pressed("travel"),
		Grab: pressed("grab"), Throw: pressed("throw"), Restart: pressed("restart") && sim.Press(!rolls), Aim: s.scene.aim,
	}
	s.aimTool(c, &input)
	// It is the same with the tool, unless it points at nothing.
	input.Restart = input.Restart && sim.Press(!input.Build || s.scene.target.Job == rules.Idle)
	return input
}

// aim points at the mouse, or without one forwards and up. It is zero with empty hands, so that it costs no traffic.
func (k *controls) aim(c *play.Client) int16 {
	const lob = 0.6 // rad
	pawn, cursor := c.World().Self().Entity(), image.Pt(ebiten.CursorPosition())
	prop := rules.Carried(pawn)
	k.cursor, k.aiming = cursor, prop != nil && (k.aiming || cursor != k.cursor || ebiten.IsMouseButtonPressed(ebiten.MouseButtonLeft))
	switch {
	case prop == nil:
		return 0
	case k.aiming:
		in, state := pawn.Drawn()
		propIn, held := prop.Drawn()
		way := frames.Pose{Position: c.Pointer(in)}.From(frames.ConvertShown(held.Pose, propIn, in))
		return rules.Aim(math.Atan2(way[1], way[0]) - state.Angle)
	case rules.Pawns.Get(pawn).FacesLeft:
		return rules.Aim(math.Pi - lob)
	}
	return rules.Aim(lob)
}

func drawHelp(c *play.Client, p *play.Panel) {
	w := c.World()
	switch pawn := rules.Pawns.Get(w.Self().Entity()); {
	case pawn == nil:
	case pawn.Seated:
		p.Title("At the controls")
		p.Keys("Thrust", "up", "left", "down", "right")
		p.Keys("Boost", "boost")
		p.Keys("Roll", "roll_left", "roll_right")
		p.Keys("Stop and level", "brake")
		p.Keys("Stand up", "use")
		if ship := rules.Ships.Get(rules.Piloted(w.Self().Entity())); ship != nil && ship.Docked != 0 {
			p.Keys("Undock", "jump")
		}
	default:
		p.Title("On foot")
		p.Keys("Walk", "left", "right")
		p.Keys("Jump", "jump")
		p.Keys("Jetpack", "up", "down")
		p.Keys("Run, or boost", "boost")
		p.Keys("Match a ship's speed", "brake")
		p.Keys("Use a door or seat", "use")
		p.Keys("Pick up, put down", "grab")
		if pawn.Carrying != 0 {
			p.Keys("Throw, or click", "throw")
		} else if rules.Armed(w.Self().Entity()) {
			p.Keys("Cut or dig (click)", "cut")
			p.Keys("Build or fill (right click)", "build")
		}
	}
	if len(rules.Brief.Get(w).Spawns) > 1 {
		p.Keys("Travel", "travel")
		p.Keys("Arrival budget", "budget")
	}
}
