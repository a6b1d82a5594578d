package ui

import (
	"math"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// tapSlack is how far a tap may wander, in logical pixels.
const tapSlack = 10

// holdAfter is how long a finger rests on the world before it holds the mouse button. A pinch has both down by then.
const holdAfter = 200 * time.Millisecond

// Touch turns fingers into a stick under the left thumb, buttons under the right, a pinch, and a mouse for panels.
type Touch struct {
	Shown   bool     // the screen has been touched since a key was
	Playing bool     // no menu is open, so the stick and the buttons are there
	Buttons []string // actions, the handiest first

	fingers []finger
	struck  []string
}

type finger struct {
	id       ebiten.TouchID
	from, at render.Point
	stick    bool
	button   string
	age      time.Duration
	strayed  bool // it is no tap
	drags    bool // it holds the mouse button
	pinched  bool
}

func (f finger) points() bool { return !f.stick && f.button == "" }

func readFingers(scale float64) (down []finger) {
	for _, id := range ebiten.AppendTouchIDs(nil) {
		x, y := ebiten.TouchPosition(id)
		down = append(down, finger{id: id, at: render.Point{float64(x) / scale, float64(y) / scale}})
	}
	return down
}

// Cancel keeps a finger that the system has taken over from counting as a tap when it goes.
func (t *Touch) Cancel(id ebiten.TouchID) {
	if i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.id == id }); i >= 0 {
		t.fingers[i].strayed = true
	}
}

func (t *Touch) holds(action string) bool {
	return slices.ContainsFunc(t.fingers, func(f finger) bool { return f.button == action })
}

// touch takes the fingers that are down now, and reports whether one has begun to hold the mouse button.
func (k *Kit) touch(down []finger, pad *PadState, elapsed time.Duration) (began bool) {
	in, t := k.Input, &k.Input.Touch
	before := t.fingers
	t.Shown = len(down) > 0 || t.Shown && (len(in.Struck) == 0 || !t.Playing)
	t.fingers = down
	var pointers []*finger
	var were []render.Point
	for i := range down {
		f, at := &down[i], down[i].at
		*f = k.land(*f, before)
		if f.points() {
			pointers, were = append(pointers, f), append(were, f.at)
		}
		f.at = at
		if f.stick && t.Playing {
			push := fmath.Scale(fmath.Sub(f.at, f.from), 1/(stickReach*k.point))
			pad.AddSticks(fmath.Clamp(push[0], -1, 1), fmath.Clamp(push[1], -1, 1), 0, 0)
		}
	}
	if len(pointers) == 1 {
		began = k.follow(pointers[0], were[0], elapsed)
	} else if len(pointers) > 1 {
		k.pinch(pointers, were)
	}
	for _, f := range before {
		lifted := !slices.ContainsFunc(down, func(now finger) bool { return now.id == f.id })
		if lifted && f.points() && !f.strayed && !f.drags && !f.pinched {
			in.Cursor, in.Click = f.at, true
		}
	}
	return began
}

// follow makes a lone finger the mouse. On a panel it scrolls, or drags if it sets off sideways.
func (k *Kit) follow(f *finger, was render.Point, elapsed time.Duration) (began bool) {
	if f.pinched {
		return false
	}
	in := k.Input
	in.Cursor, in.pressedAt = f.at, f.from
	way := fmath.Sub(f.at, f.from)
	setsOff := !f.strayed && fmath.Len(way) > tapSlack
	f.strayed = f.strayed || setsOff
	if k.onPanel(f.from) {
		f.drags = f.drags || setsOff && math.Abs(way[0]) > math.Abs(way[1])
		if !f.drags {
			in.Wheel = (f.at[1] - was[1]) / wheelNotch
		}
	} else if !f.drags && f.age >= holdAfter {
		f.drags, began = true, true
	}
	f.age += elapsed
	in.Drag = f.drags
	return began
}

func (k *Kit) pinch(pointers []*finger, were []render.Point) {
	const notchesPerDoubling = 3
	for _, f := range pointers {
		f.pinched = true
	}
	k.Input.Wheel = notchesPerDoubling * math.Log2((apart(pointers[0].at, pointers[1].at)+1)/(apart(were[0], were[1])+1))
}

// land returns a finger as it was, or gives a new one its job.
func (k *Kit) land(f finger, before []finger) finger {
	if i := slices.IndexFunc(before, func(old finger) bool { return old.id == f.id }); i >= 0 {
		return before[i]
	}
	t := &k.Input.Touch
	f.from = f.at
	if !t.Playing {
		return f
	}
	for i, action := range t.Buttons {
		if i < len(k.controls.centres) && apart(f.at, k.controls.centres[i]) < buttonPitch/2*k.point {
			f.button, t.struck = action, append(t.struck, action)
			return f
		}
	}
	// A panel that only shows something must not get between a thumb and its stick.
	takes := func(s *slot) bool { return s.takesClicks && s.box.Contains(f.at) }
	screen := k.Screen()
	near := f.at[0] < 0.35*screen.W && f.at[1] > 0.35*screen.H || k.controls.stick.Contains(f.at)
	f.stick = near && !slices.ContainsFunc(k.last, takes)
	return f
}

func apart(a, b render.Point) float64 { return fmath.Len(fmath.Sub(a, b)) }
