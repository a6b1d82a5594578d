package lab

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// drag is a press of the mouse button on a pane.
type drag struct {
	down, panning bool
	last          render.Point
}

// point acts on the mouse: a click picks, and a drag frees the camera and pans it.
func (l *Lab) point(in *ui.Input, overPanel bool) {
	const slack = 4 // px that a click may wander
	d := &l.drag
	in.TakeMouse()
	if in.Click && !overPanel && l.paneAt(in.Cursor) != nil {
		*d = drag{down: true, last: in.Cursor}
	}
	if !d.down {
		return
	}
	if moved := mgl64.Vec2(fmath.Sub(in.Cursor, d.last)); d.panning || moved.Len() > slack {
		l.camera.pan(moved)
		d.panning, d.last = true, in.Cursor
	}
	d.down = in.Drag
	if !d.down && !d.panning {
		at := d.last
		l.click = &at
		if l.tab != shakeTab {
			l.tab = inspectTab
		}
	}
}

// zoomAt zooms the lab's own camera about the pointer, or about the middle if that is on no pane.
func (st *stage) zoomAt(pointer render.Point, factor float64) {
	var fromCentre mgl64.Vec2
	if p := st.paneAt(pointer); p != nil {
		fromCentre = mgl64.Vec2(fmath.Sub(pointer, p.box.Centre()))
	}
	st.camera.zoomAbout(fromCentre, factor)
}

// viewChoice is the index of a mode, or the number of modes for all of them at once.
func (st *stage) viewChoice() int {
	if st.sideBySide {
		return modes
	}
	return st.mode
}

func (st *stage) chooseView(choice int) {
	st.sideBySide = choice == modes
	if !st.sideBySide {
		st.mode = choice
	} else if st.tab == shakeTab {
		st.tab = meterTab
	}
}

func (st *stage) chooseTab(t tab) { st.tab, st.sideBySide = t, st.sideBySide && t != shakeTab }

// gameMode returns the index of the mode that the game draws in.
func (st *stage) gameMode() int {
	all := anchor.Modes()
	if st.tuner.Settings().Anchor.ShiftChildren {
		return slices.Index(all[:], anchor.Shifted)
	}
	return slices.Index(all[:], anchor.Origin)
}

func (st *stage) cameraNames() []string {
	if _, has := tripod(st.display); has {
		return []string{"Follow", "Free", "Scripted"}
	}
	return []string{"Follow", "Free"}
}

func (st *stage) chooseCamera(kind cameraKind) {
	if kind == scripted {
		st.useScript()
	} else {
		st.camera.kind = kind
	}
}

// speeds are the rates of time on offer.
func speeds() [3]float64 { return [...]float64{1.0 / 16, 1.0 / 4, 1} }

func (st *stage) slowDown() {
	if st.clock.Time != nil {
		all := speeds()
		st.clock.set(all[(max(slices.Index(all[:], st.clock.Rate()), 0)+len(all)-1)%len(all)])
	}
}

// command is one key of the lab.
type command struct {
	action  string
	key     ebiten.Key
	help    string // empty if the next command's line covers it
	repeats bool
	run     func(*Lab)
}

func commands() []command {
	var list []command
	for i, mode := range anchor.Modes() {
		list = append(list, command{action: "lab_" + mode.String(), key: ebiten.KeyDigit1 + ebiten.Key(i), run: func(l *Lab) { l.chooseView(i) }})
	}
	list[modes-1].help = "One mode"
	return append(list, []command{
		{"lab_all", ebiten.KeyDigit5, "All four modes", false, func(l *Lab) { l.chooseView(modes) }},
		{"lab_nearer", ebiten.KeyJ, "", false, func(l *Lab) { l.site = max(l.site-1, 0) }},
		{"lab_farther", ebiten.KeyK, "Move the scene", false, func(l *Lab) { l.site = min(l.site+1, len(sites())-1) }},
		{remedyAction, ebiten.KeyM, "Try the remedy", false, func(l *Lab) { l.advisor.toggleRemedy() }},
		{"lab_magnifier", ebiten.KeyZ, "Magnifier", false, func(l *Lab) { l.magnifier = !l.magnifier }},
		{"lab_heat", ebiten.KeyV, "Heat map", false, func(l *Lab) { l.heat = !l.heat }},
		{"lab_gizmos", ebiten.KeyG, "Gizmos", false, func(l *Lab) { l.gizmosOn = !l.gizmosOn }},
		{"lab_camera", ebiten.KeyC, "Next camera", false, func(l *Lab) { l.chooseCamera((l.camera.kind + 1) % cameraKind(len(l.cameraNames()))) }},
		{"lab_page", ebiten.KeyI, "Next page", false, func(l *Lab) { l.chooseTab((l.tab + 1) % tabs) }},
		{"lab_pause", ebiten.KeyP, "", false, func(l *Lab) { l.clock.togglePause() }},
		{"lab_step", ebiten.KeyN, "Pause, step", true, func(l *Lab) { l.clock.step(l.client.World.Step.Delta) }},
		{"lab_slow", ebiten.KeyO, "Slow motion", false, (*Lab).slowDown},
	}...)
}

func (l *Lab) readKeys(in *ui.Input) {
	for _, c := range commands() {
		if in.Pressed(c.action) || c.repeats && in.Repeated(c.action) {
			c.run(l)
		}
		in.Take(c.action) // a game may have the same key
	}
}

func listKeys(p *ui.Panel) {
	var actions []string
	for _, c := range commands() {
		actions = append(actions, c.action)
		if c.help != "" {
			p.Keys(c.help, actions...)
			actions = nil
		}
	}
}
