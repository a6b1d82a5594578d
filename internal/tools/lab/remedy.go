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
func (ad *advisor) toggleRemedy() {
	if r := ad.verdict.remedy; ad.trial.undo == nil && r.try != nil {
		ad.trial = trial{r.words, ad.verdict.metres * ad.camera.zoom, r.try()}
		ad.survey.tracker.forget()
	} else if ad.trial.undo != nil {
		ad.endTrial()
		ad.survey.tracker.forget()
	}
}

func (ad *advisor) endTrial() {
	if ad.trial.undo != nil {
		ad.trial.undo()
	}
	ad.trial = trial{}
}

func (ad *advisor) setting(key, value string) remedy {
	return remedy{key + "=" + value, func() func() {
		before := ad.tuner.Settings()
		ad.set(key + "=" + value)
		changed := ad.tuner.Settings()
		return func() { ad.set(before.Changes(changed)...) }
	}}
}

// set applies assignments that the lab has made itself.
func (st *stage) set(assignments ...string) {
	for _, assignment := range assignments {
		before := st.tuner.Settings().Anchor.ShiftChildren
		if err := st.tuner.Set(assignment); err != nil {
			panic(fmt.Errorf("lab: its own setting was refused: %w", err))
		}
		if st.tuner.Settings().Anchor.ShiftChildren != before { // which is the choice between two of the modes
			st.chooseView(st.gameMode())
		}
	}
}

func (ad *advisor) bestMode() remedy {
	return remedy{"the shifted mode", func() func() {
		before := ad.mode
		ad.mode = modes - 1
		return func() { ad.mode = before }
	}}
}

// betterLink takes away what --link or the net graph has added. A real network's faults are beyond the lab.
func (ad *advisor) betterLink() remedy {
	if ad.link == nil || ad.link.Conditions() == (transport.Conditions{}) {
		return remedy{}
	}
	return remedy{"the link without its added faults", func() func() {
		before := ad.link.Conditions()
		ad.link.SetConditions(transport.Conditions{})
		return func() { ad.link.SetConditions(before) }
	}}
}

func (ad *advisor) frameCap(fps float64) remedy {
	return remedy{fmt.Sprintf("an even pace, as with --fps %g", fps), func() func() {
		before := *ad.fps
		*ad.fps = fps
		return func() { *ad.fps = before }
	}}.onlyIf(ad.fps != nil)
}
