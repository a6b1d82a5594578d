package lab

import (
	"fmt"

	"github.com/orrery/orrery/net/transport"
)

// remedy is a change that should make a shake smaller.
type remedy struct {
	words string // what follows "Try"
	try   func() (undo func())
}

func (r remedy) onlyIf(possible bool) remedy {
	if !possible {
		return remedy{}
	}
	return r
}

// trial is a remedy in force. The zero value is none.
type trial struct {
	words  string
	before float64 // px of shake
	undo   func()
}

// toggleRemedy tries the verdict's remedy, or takes back the one that is being tried.
func (l *Lab) toggleRemedy() {
	if r := l.verdict.remedy; l.trial.undo == nil && r.try != nil {
		l.trial = trial{r.words, l.verdict.metres * l.camera.zoom, r.try()}
		l.tracker.forget()
	} else if l.trial.undo != nil {
		l.endTrial()
		l.tracker.forget()
	}
}

func (l *Lab) endTrial() {
	if l.trial.undo != nil {
		l.trial.undo()
	}
	l.trial = trial{}
}

func (l *Lab) setting(key, value string) remedy {
	return remedy{key + "=" + value, func() func() {
		before := l.tuner.Settings()
		l.set(key + "=" + value)
		changed := l.tuner.Settings()
		return func() { l.set(before.Changes(changed)...) }
	}}
}

// set applies assignments that the lab has made itself.
func (l *Lab) set(assignments ...string) {
	for _, assignment := range assignments {
		before := l.tuner.Settings().Anchor.ShiftChildren
		if err := l.tuner.Set(assignment); err != nil {
			panic(fmt.Errorf("lab: its own setting was refused: %w", err))
		}
		if l.tuner.Settings().Anchor.ShiftChildren != before { // which is the choice between two of the modes
			l.chooseView(l.gameMode())
		}
	}
}

func (l *Lab) bestMode() remedy {
	return remedy{"the shifted mode", func() func() {
		before := l.mode
		l.mode = modes - 1
		return func() { l.mode = before }
	}}
}

// betterLink takes away what --link or the net graph has added. A real network's faults are beyond the lab.
func (l *Lab) betterLink() remedy {
	if l.link == nil || l.link.Conditions() == (transport.Conditions{}) {
		return remedy{}
	}
	return remedy{"the link without its added faults", func() func() {
		before := l.link.Conditions()
		l.link.SetConditions(transport.Conditions{})
		return func() { l.link.SetConditions(before) }
	}}
}

func (l *Lab) frameCap(fps float64) remedy {
	return remedy{fmt.Sprintf("an even pace, as with --fps %g", fps), func() func() {
		before := *l.fps
		*l.fps = fps
		return func() { *l.fps = before }
	}}.onlyIf(l.fps != nil)
}
