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
	"github.com/orrery/orrery/net/transport"
)

// advisor turns the survey into a verdict, and tries its remedy.
type advisor struct {
	*stage
	survey  *survey
	link    *transport.Link // nil in a replay
	fps     *float64
	verdict verdict
	trial   trial
}

// verdict answers "why does this shake?".
type verdict struct {
	finding
	sentence string
	remedy   remedy // the zero value if there is none to try
}

// linkHealth is the worst of the link and of the drawn frames, over the span of the tracks.
type linkHealth struct {
	roundTrip, jitter, silence, delay, serverTick time.Duration
	loss                                          float64
	lateInputs                                    int
	lengths                                       []float64 // of the drawn frames in seconds, sorted
}

func (k *tracker) linkHealth() (w linkHealth) {
	for _, m := range k.moments {
		g := m.gauges
		w.roundTrip, w.delay = g.RoundTrip, g.Delay
		w.lateInputs = g.LateInputs - k.moments[0].gauges.LateInputs
		w.jitter, w.silence = max(w.jitter, g.Jitter), max(w.silence, g.Silence)
		w.serverTick = max(w.serverTick, g.ServerTick)
		w.loss = max(w.loss, g.Loss)
		if m.elapsed > 0 {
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
func (w linkHealth) trouble() string {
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
func (ad *advisor) judge() verdict {
	t := ad.survey.suspect
	if t == nil {
		return verdict{sentence: "There is nothing in view to measure."}
	}
	v, name := verdict{finding: t.find(ad.camera.zoom)}, ad.survey.trackName(t)
	if v.metres == 0 {
		if _, picked := ad.survey.picked.probe(ad.stage); !picked {
			name = "All that is measured"
		}
		v.sentence = name + " is steady: no cause makes a step uneven enough to see."
		return v
	}
	var why string
	why, v.remedy = ad.explain(v.cause, ad.culpritName(v.culprit))
	v.sentence = ui.Sentence(fmt.Sprintf("%s shakes by %s px (%s) from %s", name, figure(v.metres*ad.camera.zoom), length(v.metres), why))
	return v
}

func (sv *survey) trackName(t *track) string {
	if t.entity != nil {
		return entityName(t.entity)
	}
	return "The ground of " + sv.display.Game.FrameName(t.frame)
}

// culpritName is empty unless the suspect shakes with something else.
func (ad *advisor) culpritName(e *world.Entity) string {
	if e == nil || e == ad.survey.suspect.entity {
		return ""
	}
	if in, _ := ad.survey.suspect.place(); e.Frame != nil && e.Frame.Contains(in) {
		return " of " + entityName(e) + ", which carries it"
	}
	return " of " + entityName(e) + ", which the camera moves with"
}

// explain names a cause and what is behind it, and finds a remedy.
func (ad *advisor) explain(c cause, whose string) (words string, _ remedy) {
	w := ad.survey.tracker.linkHealth()
	tuning := ad.client.Settings().Prediction
	usual := settings.Default().Prediction
	trouble, cure := w.trouble(), ad.betterLink()
	because := func(otherwise string) string {
		if trouble == "" {
			return otherwise
		}
		return trouble
	}
	switch c {
	case rounding, originSnap:
		return ad.explainRounding(c)
	case pacing:
		return ad.explainPacing(w)
	case steering:
		return "the steering of the client's clock: " + because("it is catching up with a change of the link"), cure
	case ownPath:
		return "the path" + whose + " itself: " + because("the rules move it in a jump that its velocity does not explain"), cure.onlyIf(trouble != "")
	case correction:
		words = "a correction" + whose + ": the server did what the client could not foresee, a round trip of " + milliseconds(w.roundTrip) + " earlier"
		if w.lateInputs > 0 {
			words = "a correction" + whose + ": inputs reach the server late, as " + because("the client stalls")
		} else if differed := ad.client.Correction(); differed != "" {
			words = "a correction" + whose + ". In the latest, " + differed
		}
		for _, mistake := range ad.client.World.Mistakes {
			if mistake.Uneven { // no link or setting would mend that
				return "a correction" + whose + ": " + mistake.Error(), remedy{}
			}
		}
	case handover:
		words = "a handover" + whose + ": at a round trip of " + milliseconds(w.roundTrip) + ", what is predicted is drawn " + milliseconds(w.delay) + " ahead of the rest"
	case extrapolation:
		words = "extrapolation" + whose + ": " + because("the server sends it too seldom for its speed")
		if tuning.MaxExtrapolation < usual.MaxExtrapolation {
			return words + ", and prediction.max_extrapolation stops it after " + milliseconds(tuning.MaxExtrapolation),
				ad.setting("prediction.max_extrapolation", usual.MaxExtrapolation.String()).onlyIf(!ad.recorded)
		}
	}
	fade := ad.setting("prediction.error_fade", max(2*tuning.ErrorFade, usual.ErrorFade).String()).onlyIf(!ad.recorded && tuning.ErrorFade < time.Second/2)
	if tuning.ErrorFade <= usual.ErrorFade/2 && c != handover {
		return words + ", and prediction.error_fade is only " + milliseconds(tuning.ErrorFade), fade
	}
	if cure.try == nil && c != handover {
		cure = fade
	}
	return words, cure
}

func (ad *advisor) explainRounding(c cause) (string, remedy) {
	words := "rounding: "
	tuning := ad.tuner.Settings().Anchor
	usual := settings.Default().Anchor
	if c == originSnap {
		words = "a snap of the render origin: "
	}
	metres := func(key string, is, wanted float64) (string, remedy) {
		return words + key + " is " + length(is) + ", so float32 has far to reach", ad.setting(key, fmt.Sprint(wanted))
	}
	switch p := ad.panes[ad.mode]; {
	case p.mode == anchor.Origin && !tuning.ShiftChildren:
		return words + "anchor.shift_children is off, so places are summed in float32", ad.setting("anchor.shift_children", "true")
	case p.mode != anchor.Shifted:
		return words + "the " + p.mode.String() + " mode rounds to " + length(p.loss.step) + " here", ad.bestMode()
	case tuning.Threshold > usual.Threshold:
		return metres("anchor.threshold", tuning.Threshold, usual.Threshold)
	case tuning.Step > usual.Step:
		return metres("anchor.step", tuning.Step, usual.Step)
	default:
		return words + "at this zoom the " + p.loss.describe(ad.display.Game) + " is too coarse, so zoom out", remedy{}
	}
}

func (ad *advisor) explainPacing(w linkHealth) (string, remedy) {
	if len(w.lengths) == 0 {
		return "uneven drawn frames", remedy{}
	}
	shortest := w.lengths[0]
	longest := w.lengths[len(w.lengths)-1]
	most := w.lengths[(len(w.lengths)-1)*95/100]
	words := fmt.Sprintf("uneven drawn frames: they last from %.0f to %.0f ms", 1000*shortest, 1000*longest)
	if ad.recorded {
		return words + " on the machine that recorded this", remedy{}
	}
	return words + " on this machine", ad.frameCap(max(math.Floor(0.9*ad.clock.rate()/most), 5))
}
