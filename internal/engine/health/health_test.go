package health

import (
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

// steady returns ten seconds of frames in which all is well.
func steady() (frames []journal.Measures) {
	for i := range 600 {
		measures := journal.Measures{At: time.Duration(i) * time.Second / 60, Interval: 16_667, Cost: 2000, RoundTrip: 20_000, Silence: 50_000, Snapshots: 1}
		frames = append(frames, measures)
	}
	return frames
}

func TestTheCauseOfOneBadFrame(t *testing.T) {
	for name, c := range map[string]struct {
		journal.Measures
		cause Cause
	}{
		"slow admission":           {journal.Measures{Interval: 90_000, Cost: 85_000, Admit: 70_000}, Streaming},
		"slow drawing":             {journal.Measures{Interval: 90_000, Cost: 85_000, Admit: 2000}, Client},
		"an outage":                {journal.Measures{Silence: 900_000, Lost: 17, Corrections: 1, LateInputs: 9}, Network},
		"the whole machine stops":  {journal.Measures{Interval: 500_000, ServerTick: 490_000, Silence: 540_000}, Client},
		"a shove":                  {journal.Measures{Corrections: 1, Slip: 300_000}, Server},
		"a late input":             {journal.Measures{Corrections: 1, LateInputs: 1}, Network},
		"an input that left late":  {journal.Measures{Interval: 45_000, Corrections: 1, LateInputs: 1}, Client},
		"a rock that was not in":   {journal.Measures{Corrections: 1, Backlog: 30}, Streaming},
		"a chunk that was damaged": {journal.Measures{Failures: 1}, Streaming},
		"float32":                  {journal.Measures{Shake: 700_000}, Client},
	} {
		frames := steady()
		c.At = frames[300].At
		frames[300] = c.Measures
		if moments := Moments(FromFrames(frames)); len(moments) != 1 || moments[0].Cause != c.cause || moments[0].At != 5*time.Second {
			t.Errorf("%s: %+v", name, moments)
		}
	}
}

// seconds returns ten minutes of a sound client's vitals, with each second changed.
func seconds(change func(second int, v *wire.Vitals)) []Sample {
	vitals := make([]wire.Vitals, 600)
	for i := range vitals {
		vitals[i] = wire.Vitals{Span: 1e6, Frames: 60, Interval: 16_667, RoundTrip: 20_000, Silence: 50_000, Snapshots: 20}
		change(i, &vitals[i])
	}
	return FromRecent(vitals)
}

func badLink(_ int, v *wire.Vitals) {
	v.RoundTrip, v.Silence = 500_000, 300_000
	v.Snapshots, v.Lost = 15, 5
}

// slowMachine is a browser's, whose socket is read only between drawn frames.
func slowMachine(_ int, v *wire.Vitals) {
	v.Frames, v.Interval = 2, 500_000
	v.RoundTrip, v.Jitter = 1_000_000, 450_000
	v.Corrections, v.LateInputs = 2, 30
}

func TestTheCausesOfAnEvening(t *testing.T) {
	for name, c := range map[string]struct {
		change       func(second int, v *wire.Vitals)
		causes, says string
	}{
		"a bad link": {badLink, "network", "25% of snapshots were lost"},
		"a shove on a bad link": {func(second int, v *wire.Vitals) {
			badLink(second, v)
			v.Corrections, v.Slip = uint16(second%100/99), 300_000
		}, "network", "with 6 corrections"},
		"a slow machine": {slowMachine, "client", "The client drew only 2 frames a second"},
		"both": {func(second int, v *wire.Vitals) {
			slowMachine(second, v)
			v.Snapshots, v.Lost = 15, 5
		}, "client network", "only 2 frames"},
		"a machine that is slow for a minute": {func(second int, v *wire.Vitals) {
			if second/60 == 3 {
				slowMachine(second, v)
			}
		}, "client", "only 2 frames"},
		"a nudge now and then": {func(second int, v *wire.Vitals) {
			v.Corrections, v.Slip = uint16(second%5/4), 3000
			v.Failures = uint16(second / 599)
		}, "streaming", "failed to arrive"},
		"a hitch every second is no low rate": {func(_ int, v *wire.Vitals) { v.Interval = 70_000 }, "client", "600 drawn frames took up to 70 ms"},
		"a stall longer than a snapshot can say": {func(second int, v *wire.Vitals) {
			if second >= 100 && second < 109 {
				v.Silence, v.Snapshots = wire.Micros(second-99)*1e6, 0
			}
			if second == 109 {
				v.ServerTick = wire.Measure(9 * time.Second)
			}
		}, "server", "The server stalled for 9 s"},
		"a mistake in a rule, on a bad link": {func(second int, v *wire.Vitals) {
			badLink(second, v)
			v.Corrections = 5
			if second == 2 {
				v.Mistake = "the rule drift writes to wind.Speed."
			}
		}, "rule network", "The rule drift writes to wind.Speed, with 3000 corrections"},
	} {
		moments := Moments(seconds(c.change))
		var causes []string
		for _, cause := range Blame(moments) {
			causes = append(causes, string(cause))
		}
		if strings.Join(causes, " ") != c.causes || !strings.Contains(Verdict(moments).What, c.says) {
			t.Errorf("%s: %v, from %+v", name, causes, moments)
		}
	}
}

func TestWhatIsNotMeasuredIsNotZero(t *testing.T) {
	if totals := Sum(nil); totals != (Totals{}) {
		t.Errorf("nothing sums up to %+v", totals)
	}
	hidden := Sum(seconds(func(_ int, v *wire.Vitals) { *v = wire.Vitals{Span: 1e6, Hidden: 1e6} }))
	if hidden != (Totals{Away: 10 * time.Minute}) {
		t.Errorf("a hidden tab sums up to %+v", hidden)
	}
	totals := Sum(seconds(badLink))
	if *totals.FrameRate != 60 || *totals.Loss != 0.25 || *totals.RoundTrip != time.Second/2 {
		t.Errorf("%v frames a second, %v lost, %v", *totals.FrameRate, *totals.Loss, *totals.RoundTrip)
	}
}
