package ui

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/render"
)

// form is a panel with one of each widget, and the devices to work it with.
type form struct {
	*Kit
	side          Side
	width, height float64

	icon, row int
	share     float64
	field     Field
	events    []string
	boxes     map[string]render.Rect
}

func newForm(side Side, touch bool) *form {
	f := &form{Kit: NewKit(&Input{Touch: Touch{Shown: touch}}), side: side, width: 800, height: 700, boxes: map[string]render.Rect{}}
	f.frame(PadState{})
	f.frame(PadState{})
	return f
}

func (f *form) frame(pad PadState, fingers ...finger) {
	f.Begin(f.width, f.height, 1)
	f.compose()
	f.settle(fingers, pad, time.Second/60)
	f.Panel("form", f.side, 240, func(p *Panel) {
		add := func(name string, widget func() bool) {
			box := p.Row(0)
			if widget() {
				f.events = append(f.events, name)
			}
			box.H = p.Row(0).Y - box.Y
			f.boxes[name] = box
		}
		add("icons", func() bool { return p.Icons(&f.icon, make([]Icon, 6)) })
		add("list", func() bool { return p.List(&f.row, 2, []string{"a", "b", "c", "d"}) })
		add("slider", func() bool {
			f.share, _ = p.Slider("Slider", "", f.share, 0.5)
			return false
		})
		add("field", func() bool { return p.Field(&f.field) })
		add("button", func() bool { return p.Button("Button", "") })
	})
	f.Input.Forget()
}

// at returns the point at shares of a widget's width and height.
func (f *form) at(name string, x, y float64) render.Point {
	box := f.boxes[name]
	return render.Point{box.X + x*box.W, box.Y + y*box.H}
}

func (f *form) press(keys ...ebiten.Key) {
	for _, key := range keys {
		f.Input.Struck = []ebiten.Key{key}
		f.frame(PadState{})
		f.frame(PadState{})
	}
}

func (f *form) write(text string) {
	f.Input.Typed = []rune(text)
	f.frame(PadState{})
}

func (f *form) push(controls ...Pad) {
	for _, control := range controls {
		var pad PadState
		pad[control] = 1
		f.frame(pad)
		f.frame(PadState{})
	}
}

func (f *form) click(at render.Point) {
	f.Input.Cursor, f.Input.Click = at, true
	f.frame(PadState{})
}

func (f *form) swipe(through ...render.Point) {
	for _, at := range through {
		f.frame(PadState{}, finger{id: 1, at: at})
	}
	f.frame(PadState{})
}

func TestEveryDeviceWorksEveryWidget(t *testing.T) {
	const down, right, enter = ebiten.KeyArrowDown, ebiten.KeyArrowRight, ebiten.KeyEnter
	for device, work := range map[string]func(*form){
		"keys": func(f *form) {
			f.press(down, right, enter, down, down, down, down, enter, down, right, right, down)
			f.write("q")
			f.press(down, enter)
		},
		"gamepad": func(f *form) {
			f.push(PadDown, PadRight, PadA, PadDown, PadDown, PadDown, PadDown, PadA, PadDown, PadRight, PadRight, PadDown)
			f.push(PadA, PadA, PadX, PadDown, PadA, PadB, PadDown, PadA)
		},
		"mouse": func(f *form) {
			f.click(f.at("icons", 0.4, 0.6))
			f.Input.Cursor, f.Input.Wheel = f.at("list", 0.5, 0.5), -5
			f.frame(PadState{})
			f.click(f.at("list", 0.5, 0.75))
			f.click(f.at("slider", 0.99, 0.8))
			f.click(f.at("field", 0.5, 0.5))
			f.write("q")
			f.click(f.at("button", 0.5, 0.5))
		},
		"touch": func(f *form) {
			f.swipe(f.at("icons", 0.4, 0.6))
			f.swipe(f.at("list", 0.5, 0.95), f.at("list", 0.5, 0.05))
			f.swipe(f.at("list", 0.5, 0.75))
			f.swipe(f.at("slider", 0.1, 0.8), f.at("slider", 0.5, 0.8), f.at("slider", 1.2, 0.8))
			f.swipe(f.at("field", 0.5, 0.5))
			f.write("q")
			f.swipe(f.at("button", 0.5, 0.5))
		},
	} {
		for _, side := range []Side{Middle, Right} {
			f := newForm(side, device == "touch")
			if side == Right && (device == "keys" || device == "gamepad") {
				f.PassKeys()
			}
			work(f)
			if got, want := fmt.Sprint(f.icon, f.row, f.share, f.events, f.field.Text), "5 3 1 [icons list button]q"; got != want {
				t.Errorf("%s, side %d: got %s, want %s", device, side, got, want)
			}
		}
	}
}

func TestTheCaretMoves(t *testing.T) {
	const left, right, back = ebiten.KeyArrowLeft, ebiten.KeyArrowRight, ebiten.KeyBackspace
	for _, c := range []struct {
		typed string
		keys  []ebiten.Key
		want  string // once a bar has been typed
	}{
		{"abc", []ebiten.Key{left, left}, "a|bc"},
		{"abc", []ebiten.Key{left, back}, "a|c"},
		{"abc", []ebiten.Key{ebiten.KeyHome, left, ebiten.KeyDelete, right}, "b|c"},
		{"abc", []ebiten.Key{ebiten.KeyHome, ebiten.KeyEnd, right}, "abc|"},
		{"ae\u0301", []ebiten.Key{left}, "a|e\u0301"},
		{"a👩\u200d🚀", []ebiten.Key{back}, "a|"},
		{"می\u200cخواهم", nil, "می\u200cخواهم|"},
		{"אבג", []ebiten.Key{right}, "אב|ג"},
		{"a\u202e\x1bb", nil, "ab|"},
	} {
		f := newForm(Middle, false)
		f.click(f.at("field", 0.5, 0.5))
		f.write(c.typed)
		f.press(c.keys...)
		f.write("|")
		if f.field.Text != c.want {
			t.Errorf("%+q and %v gave %+q, want %+q", c.typed, c.keys, f.field.Text, c.want)
		}
	}
}

func TestALongLineKeepsItsCaretInViewAndAClickPlacesIt(t *testing.T) {
	f := newForm(Middle, false)
	f.click(f.at("field", 0.5, 0.5))
	f.write(strings.Repeat("word ", 40))
	for _, key := range []ebiten.Key{ebiten.KeyEnd, ebiten.KeyHome} {
		f.press(key)
		if !f.boxes["field"].Contains(f.caret.Centre()) {
			t.Errorf("after %v the caret is at %v", key, f.caret)
		}
	}
	f.click(render.Point{f.caret.X + f.TextWidth(render.TextStyle{Size: 15}, "word wo"), f.caret.Centre()[1]})
	if got := f.field.caret(); got != len("word wo") {
		t.Errorf("the click put the caret after %d bytes", got)
	}
}

func TestAPhoneHasRowsForFingersAndTextThatGrows(t *testing.T) {
	for _, size := range [][2]float64{{390, 760}, {760, 340}} {
		f := newForm(Middle, true)
		f.width, f.height = size[0], size[1]
		var scales []float64
		for _, f.TextSize = range []float64{0.75, 1, 1.25} {
			f.frame(PadState{})
			f.frame(PadState{})
			scales = append(scales, f.Scale())
			if height := f.boxes["button"].H * f.Scale(); height < 43.5 {
				t.Errorf("%v at %v: a button is %v px high", size, f.TextSize, height)
			}
		}
		if !slices.Equal(scales, []float64{0.75, 1, 1.25}) {
			t.Errorf("%v: the size of text gives the scales %v", size, scales)
		}
	}
}

func TestTouchButtonsStandClearAndTheRightWayRound(t *testing.T) {
	for _, size := range [][2]float64{{320, 640}, {390, 760}, {760, 340}, {1920, 1080}} {
		for before := range 6 {
			buttons := slices.Concat(strings.Fields("a b c d e")[:before], []string{"roll_left", "roll_right", "grab"})
			k := NewKit(&Input{Touch: Touch{Shown: true, Playing: true, Buttons: buttons}})
			for range 3 {
				k.Begin(size[0], size[1], 1)
				for i, side := range []Side{Left, Right, Top, Foot, Bottom} {
					k.Panel(fmt.Sprint(i), side, 200, func(p *Panel) { p.Row([...]float64{900, 900, 40, 40, 18}[i]) })
				}
			}
			c := k.controls
			if left, right := c.centres[before], c.centres[before+1]; left[1] != right[1] || right[0]-left[0] != buttonPitch {
				t.Errorf("%v: Roll left is at %v, and Roll right at %v", size, left, right)
			}
			for _, s := range k.last {
				if s.box.H == 0 || s.box.Overlaps(c.stick) || s.box.Overlaps(c.buttons) || c.stick.Overlaps(c.buttons) {
					t.Errorf("%v: the panel at %+v meets %+v", size, s.box, c)
				}
			}
		}
	}
}

func TestEachDeviceAims(t *testing.T) {
	f, from := newForm(Left, false), render.Point{400, 300}
	in := f.Input
	in.Keymap = Keymap{"dig": {Click: true}, "build": {RightClick: true}, "zoom": {Pad: PadLookUp}}
	want := func(device string, x, y float64) {
		t.Helper()
		if got := in.Aim(from, 100); got != (render.Point{x, y}) {
			t.Errorf("%s aims at %v", device, got)
		}
	}
	in.Cursor, in.RightClick = render.Point{600, 50}, true
	f.settle(nil, PadState{}, 0)
	if !in.Pressed("build") || in.Pressed("dig") {
		t.Error("the right button must do its own action, and no other")
	}
	in.Forget()
	want("the mouse", 600, 50)
	f.frame(PadState{PadLeft: 1})
	want("the left stick", 300, 300)
	f.frame(PadState{PadLookUp: 1, PadLeft: 1})
	if in.Held("zoom") {
		t.Error("the right stick zooms while it aims")
	}
	want("the right stick", 400, 200)
	for range 20 {
		f.frame(PadState{}, finger{id: 1, at: render.Point{500, 100}})
	}
	if !in.Held("dig") {
		t.Error("a finger that rests on the world must hold the click")
	}
	want("a finger", 500, 100)
}

func TestWhatTypesDoesNoAction(t *testing.T) {
	f := newForm(Middle, false)
	in := f.Input
	in.Keymap = Keymap{"bag": {Keys: []ebiten.Key{ebiten.KeyI}, Pad: PadY}}
	for _, widget := range []string{"field", "button"} {
		f.click(f.at(widget, 0.5, 0.5))
		f.frame(PadState{})
		f.frame(PadState{})
		in.Struck = []ebiten.Key{ebiten.KeyI}
		in.SetPad(PadState{PadY: 1})
		if acts := widget != "field"; in.Pressed("bag") != acts || in.Held("bag") != acts {
			t.Errorf("with the focus on the %s, the action is pressed: %v", widget, in.Pressed("bag"))
		}
	}
}
