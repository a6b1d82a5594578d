package rules

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/sim"
)

// Area is a zone of a frame, or all of it. The zero value is everywhere.
type Area struct {
	Name   string
	In     sim.ID // the frame's owner
	Whole  bool
	Pose   frames.Pose
	Half   mgl64.Vec2 // of a box's size
	Radius float64    // of a circle
}

// Frame returns the area's frame, or nil if that is not in this world.
func (a *Area) Frame(w *sim.World) *frames.Frame { return frameOf(w, a.In) }

func frameOf(w *sim.World, owner sim.ID) *frames.Frame {
	if owner == 0 {
		return w.Root()
	}
	if e := w.Entity(owner); e != nil && e.In() != nil {
		return e.Frame()
	}
	return nil
}

// Holds reports whether an entity's middle is in the area. What is aboard a ship is in no other whole frame.
func (a *Area) Holds(e *sim.Entity) bool {
	if e == nil || e.In() == nil {
		return false
	}
	frame := a.Frame(e.World())
	if a.Name == "" || a.Whole || frame == nil {
		return a.Name == "" || e.In() == frame
	}
	return a.covers(frames.Convert(e.State(), e.In(), frame).Pose)
}

// covers reports whether a place of the area's frame is in its zone.
func (a *Area) covers(place frames.Pose) bool {
	at := fmath.Rotate(place.From(a.Pose), -a.Pose.Angle)
	return fmath.Len(at) < a.Radius || math.Abs(at[0]) < a.Half[0] && math.Abs(at[1]) < a.Half[1]
}

// Switch is the platforms and ships that a button or a zone works.
type Switch struct {
	Works  []sim.ID
	Motors []Motor
	Doors  uint8 // a bit for each of those ships' doors
}

// Zone is an area that has a hint, or works things while it is occupied.
type Zone struct {
	Area
	Switch
	Hint string
	Prop sim.ID // what occupies it; zero is any pawn
}

// ButtonHeight is that of a button on its post, in metres.
const ButtonHeight = 1.1

// Button is a switch on a post.
type Button struct {
	Name     string
	In, On   sim.ID     // the owner of its frame, or else the platform that it rides
	Position mgl64.Vec2 // of the post's foot
	Switch
	Tether float64 // m of line that it clips a pawn on to, or zero
}

// Place returns where the post's foot is, given where entities are. The frame is nil if that is not in this world.
func (b *Button) Place(w *sim.World, where func(*sim.Entity) (*frames.Frame, frames.State)) (*frames.Frame, frames.Pose) {
	pose := frames.Pose{Position: frames.Local(b.Position)}
	if platform := w.Entity(b.On); platform != nil && platform.In() != nil {
		in, state := where(platform)
		return in, state.Compose(pose)
	}
	in := frameOf(w, b.In)
	if b.On != 0 || in == nil {
		return nil, pose
	}
	pose.Angle = UpAngle(Weight(w, in, pose.Position))
	return in, pose
}

// Lit reports whether the first thing that a button works is sent, open or running forwards.
func (b *Button) Lit(w *sim.World) bool {
	if len(b.Motors) > 0 {
		def, _ := b.Motors[0].def(w)
		return def.MotorSpeed > 0
	}
	for _, id := range b.Works {
		lift, ship := Lifts.Get(w.Entity(id)), Ships.Get(w.Entity(id))
		return lift != nil && lift.Sent || ship != nil && ship.Opening&b.Doors != 0
	}
	return false
}

func simulatedPlace(e *sim.Entity) (*frames.Frame, frames.State) { return e.In(), e.State() }

// buttonNear returns the button that a pawn can press, or nil.
func buttonNear(pawn *sim.Entity) (found *Button) {
	w, nearest := pawn.World(), 1.6 // m
	for i := range Brief.Get(w).Buttons {
		button := &Brief.Get(w).Buttons[i]
		if in, pose := button.Place(w, simulatedPlace); in == pawn.In() {
			pose = pose.Moved(fmath.Rotate(mgl64.Vec2{0, ButtonHeight}, pose.Angle))
			if distance := fmath.Len(pose.From(pawn.State().Pose)); distance < nearest {
				found, nearest = button, distance
			}
		}
	}
	return found
}

func (b *Button) press(pawn *sim.Entity) {
	w := pawn.World()
	if b.Tether > 0 {
		b.clipOn(pawn)
	}
	for _, motor := range b.Motors {
		motor.reverse(w)
	}
	for _, id := range b.Works {
		e := w.Entity(id)
		if e == nil || !e.Simulated() {
			continue
		}
		if lift := Lifts.Get(e); lift != nil {
			lift.Sent = !lift.Sent
		} else if ship := Ships.Get(e); ship != nil {
			ship.Opening ^= b.Doors & (1<<len(HullOf(e).Doors) - 1)
		}
	}
}

// occupied reports whether any zone works a lift or one door of a ship, and whether such a zone is occupied.
func occupied(w *sim.World, worked *sim.Entity, door int) (zoned, held bool) {
	for i := range Brief.Get(w).Zones {
		zone := &Brief.Get(w).Zones[i]
		if !slices.Contains(zone.Works, worked.ID()) || Ships.Get(worked) != nil && zone.Doors>>door&1 == 0 {
			continue
		}
		zoned, held = true, held || zone.Holds(w.Entity(zone.Prop))
		if zone.Prop == 0 {
			for pawn := range Pawns.All(w) {
				held = held || zone.Holds(pawn)
			}
		}
	}
	return zoned, held
}

// workDoors has each door that zones work stand open for as long as one of them is occupied.
func workDoors(e *sim.Entity, ship *Ship) {
	for door := range HullOf(e).Doors {
		if zoned, held := occupied(e.World(), e, door); held {
			ship.Opening |= 1 << door
		} else if zoned {
			ship.Opening &^= 1 << door
		}
	}
}
