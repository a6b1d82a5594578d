package ui

import (
	"math"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/render"
)

// Lengths, in logical pixels.
const (
	stickReach   = 52
	buttonRadius = 30
	tapSlack     = 10 // that a tap may wander
)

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
	strayed  bool // it is no tap
}

func (f finger) points() bool { return !f.stick && f.button == "" }

func readFingers(scale float64) (down []finger) {
	for _, id := range ebiten.AppendTouchIDs(nil) {
		x, y := ebiten.TouchPosition(id)
		down = append(down, finger{id: id, at: render.Point{float64(x) / scale, float64(y) / scale}})
	}
	return down
}

func (t *Touch) holds(action string) bool {
	return slices.ContainsFunc(t.fingers, func(f finger) bool { return f.button == action })
}

// touch takes the fingers that are down now.
func (k *Kit) touch(down []finger, pad *PadState) {
	in, t := k.Input, &k.Input.Touch
	before := t.fingers
	t.Shown = len(down) > 0 || t.Shown && (len(in.Struck) == 0 || !t.Playing)
	t.fingers = down
	var pointers, were []render.Point
	for i := range down {
		f := &down[i]
		last := k.land(*f, before)
		f.from, f.stick, f.button = last.from, last.stick, last.button
		f.strayed = last.strayed || apart(f.at, f.from) > tapSlack
		if push := fmath.Scale(fmath.Sub(f.at, f.from), 1.0/stickReach); f.stick && t.Playing {
			pad.AddSticks(fmath.Clamp(push[0], -1, 1), fmath.Clamp(push[1], -1, 1), 0)
		} else if f.points() {
			pointers, were = append(pointers, f.at), append(were, last.at)
		}
	}
	switch {
	case len(pointers) == 1:
		in.Cursor = pointers[0]
		if k.Hovered() {
			in.Wheel = (pointers[0][1] - were[0][1]) / (2 * rowHeight)
		}
	case len(pointers) == 2:
		const notchesPerDoubling = 3
		in.Wheel = notchesPerDoubling * math.Log2((apart(pointers[0], pointers[1])+1)/(apart(were[0], were[1])+1))
	}
	for _, f := range before {
		if f.points() && !f.strayed && !slices.ContainsFunc(down, func(now finger) bool { return now.id == f.id }) {
			in.Cursor, in.Click = f.at, true
		}
	}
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
		if apart(f.at, k.buttonAt(i)) < buttonRadius+4 {
			f.button, t.struck = action, append(t.struck, action)
			return f
		}
	}
	screen := k.Screen()
	// A panel that only shows something must not get between a thumb and its stick.
	takes := func(s *slot) bool { return s.items > 0 && s.box.Contains(f.at) }
	f.stick = f.at[0] < 0.35*screen.W && f.at[1] > 0.35*screen.H && !slices.ContainsFunc(k.last, takes)
	return f
}

func apart(a, b render.Point) float64 { return fmath.Len(fmath.Sub(a, b)) }

// buttonAt fills rows of three from the bottom right corner.
func (k *Kit) buttonAt(index int) render.Point {
	const pitch = 2*buttonRadius + 8
	return render.Point{k.Screen().W - 46 - float64(index%3)*pitch, k.Screen().H - 82 - float64(index/3)*pitch}
}

// DrawTouch draws the stick and the buttons, if they are in use.
func (k *Kit) DrawTouch() {
	t := &k.Input.Touch
	if !t.Shown || !t.Playing {
		return
	}
	disc := func(at render.Point, radius float64, lit bool) {
		fill := render.RGB(Paper).Fade(0.45)
		if lit {
			fill = render.RGB(Blue).Fade(0.8)
		}
		k.Disc(at, radius, fill)
		k.Circle(at, radius, 1.5, wash(0.5))
	}
	stick := finger{from: render.Point{stickReach + 36, k.Screen().H - stickReach - 60}}
	stick.at = stick.from
	if i := slices.IndexFunc(t.fingers, func(f finger) bool { return f.stick }); i >= 0 {
		stick = t.fingers[i]
	}
	disc(stick.from, stickReach, false)
	disc(fmath.Add(stick.from, fmath.Limit(fmath.Sub(stick.at, stick.from), stickReach)), 22, stick.stick)
	for i, action := range t.Buttons {
		at := k.buttonAt(i)
		disc(at, buttonRadius, t.holds(action))
		box := render.Rect{X: at[0] - buttonRadius + 2, Y: at[1] - 10, W: 2*buttonRadius - 4, H: 20}
		k.Label(box, Aligned(Heading(11), render.Centre), k.Input.Keymap[action].Button)
	}
}
