package lab

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

// verdict answers "why does this shake?".
type verdict struct {
	finding
	sentence string
	remedy   remedy // the zero value if there is none to try
}

// weather is the worst of the link and of the drawn frames, over the span of the tracks.
type weather struct {
	roundTrip, jitter, silence, delay, serverTick time.Duration
	loss                                          float64
	lateInputs                                    int
	lengths                                       []float64 // of the drawn frames in seconds, sorted
}

func (k *tracker) weather() (w weather) {
	for _, m := range k.moments {
		g := m.gauges
		w.roundTrip, w.delay, w.lateInputs = g.RoundTrip, g.Delay, g.LateInputs-k.moments[0].gauges.LateInputs
		w.jitter, w.silence, w.serverTick = max(w.jitter, g.Jitter), max(w.silence, g.Silence), max(w.serverTick, g.ServerTick)
		if w.loss = max(w.loss, g.Loss); m.elapsed > 0 {
			w.lengths = append(w.lengths, m.elapsed)
		}
	}
	slices.Sort(w.lengths)
	return w
}

func milliseconds(d time.Duration) string {
	return fmt.Sprintf("%d ms", d.Round(time.Millisecond).Milliseconds())
}

// trouble names the link's worst fault, or is empty if it has none.
func (w weather) trouble() string {
	const calm = 10 * time.Millisecond
	switch {
	case w.loss >= 0.01:
		return fmt.Sprintf("the link loses %.0f%% of the snapshots", 100*w.loss)
	case w.serverTick > 4*calm && w.serverTick > w.jitter/2:
		return "a tick of the server took " + milliseconds(w.serverTick)
	case w.silence > 20*calm:
		return "nothing came from the server for " + milliseconds(w.silence)
	case w.jitter > calm:
		return "the link's delay jitters by " + milliseconds(w.jitter)
	}
	return ""
}

// judge gives the verdict on the suspect.
func (l *Lab) judge() verdict {
	t := l.suspect
	if t == nil {
		return verdict{sentence: "There is nothing in view to measure."}
	}
	v, name := verdict{finding: t.find(l.camera.zoom)}, l.trackName(t)
	if v.metres == 0 {
		if _, picked := l.picked.probe(l); !picked {
			name = "All that is measured"
		}
		v.sentence = name + " is steady: no cause makes a step uneven enough to see."
		return v
	}
	var why string
	why, v.remedy = l.explain(v.cause, l.culpritName(v.culprit))
	v.sentence = ui.Sentence(fmt.Sprintf("%s shakes by %s px (%s) from %s", name, figure(v.metres*l.camera.zoom), length(v.metres), why))
	return v
}

func (l *Lab) trackName(t *track) string {
	if t.entity != nil {
		return entityName(t.entity)
	}
	return "The ground of " + l.display.Game.FrameName(t.frame)
}

// culpritName is empty unless the suspect shakes with something else.
func (l *Lab) culpritName(e *world.Entity) string {
	if e == nil || e == l.suspect.entity {
		return ""
	}
	if in, _ := l.suspect.place(); e.Frame != nil && e.Frame.Contains(in) {
		return " of " + entityName(e) + ", which carries it"
	}
	return " of " + entityName(e) + ", which the camera moves with"
}

// explain names a cause and what is behind it, and finds a remedy.
func (l *Lab) explain(c cause, whose string) (words string, _ remedy) {
	w, tuning, usual := l.tracker.weather(), l.client.Settings().Prediction, settings.Default().Prediction
	trouble, cure := w.trouble(), l.betterLink()
	because := func(otherwise string) string {
		if trouble == "" {
			return otherwise
		}
		return trouble
	}
	switch c {
	case rounding, originSnap:
		return l.explainRounding(c)
	case pacing:
		return l.explainPacing(w)
	case steering:
		return "the steering of the client's clock: " + because("it is catching up with a change of the link"), cure
	case ownPath:
		return "the path" + whose + " itself: " + because("the rules move it in a jump that its velocity does not explain"), cure.onlyIf(trouble != "")
	case correction:
		words = "a correction" + whose + ": the server did what the client could not foresee, a round trip of " + milliseconds(w.roundTrip) + " earlier"
		if w.lateInputs > 0 {
			words = "a correction" + whose + ": inputs reach the server late, as " + because("the client stalls")
		}
	case handover:
		words = "a handover" + whose + ": at a round trip of " + milliseconds(w.roundTrip) + ", what is predicted is drawn " + milliseconds(w.delay) + " ahead of the rest"
	case extrapolation:
		words = "extrapolation" + whose + ": " + because("the server sends it too seldom for its speed")
		if tuning.MaxExtrapolation < usual.MaxExtrapolation {
			return words + ", and prediction.max_extrapolation stops it after " + milliseconds(tuning.MaxExtrapolation),
				l.setting("prediction.max_extrapolation", usual.MaxExtrapolation.String()).onlyIf(!l.recorded)
		}
	}
	fade := l.setting("prediction.error_fade", max(2*tuning.ErrorFade, usual.ErrorFade).String()).onlyIf(!l.recorded && tuning.ErrorFade < time.Second/2)
	if tuning.ErrorFade <= usual.ErrorFade/2 && c != handover {
		return words + ", and prediction.error_fade is only " + milliseconds(tuning.ErrorFade), fade
	}
	if cure.try == nil && c != handover {
		cure = fade
	}
	return words, cure
}

func (l *Lab) explainRounding(c cause) (string, remedy) {
	words, tuning, usual := "rounding: ", l.tuner.Settings().Anchor, settings.Default().Anchor
	if c == originSnap {
		words = "a snap of the render origin: "
	}
	metres := func(key string, is, wanted float64) (string, remedy) {
		return words + key + " is " + length(is) + ", so float32 has far to reach", l.setting(key, fmt.Sprint(wanted))
	}
	switch p := l.panes[l.mode]; {
	case p.mode == anchor.Origin && !tuning.ShiftChildren:
		return words + "anchor.shift_children is off, so places are summed in float32", l.setting("anchor.shift_children", "true")
	case p.mode != anchor.Shifted:
		return words + "the " + p.mode.String() + " mode rounds to " + length(p.loss.step) + " here", l.bestMode()
	case tuning.Threshold > usual.Threshold:
		return metres("anchor.threshold", tuning.Threshold, usual.Threshold)
	case tuning.Step > usual.Step:
		return metres("anchor.step", tuning.Step, usual.Step)
	default:
		return words + "at this zoom the " + p.loss.describe(l.display.Game) + " is too coarse, so zoom out", remedy{}
	}
}

func (l *Lab) explainPacing(w weather) (string, remedy) {
	if len(w.lengths) == 0 {
		return "uneven drawn frames", remedy{}
	}
	shortest, longest, most := w.lengths[0], w.lengths[len(w.lengths)-1], w.lengths[(len(w.lengths)-1)*95/100]
	words := fmt.Sprintf("uneven drawn frames: they last from %.0f to %.0f ms", 1000*shortest, 1000*longest)
	if l.recorded {
		return words + " on the machine that recorded this", remedy{}
	}
	return words + " on this machine", l.frameCap(max(math.Floor(0.9*l.clock.rate()/most), 5))
}
