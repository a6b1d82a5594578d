//go:build !js

package precision

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const twoMarkers = `
name = "<b>bold</b>"
[[marker]]
name = "left, up"
position = [-1, 2]
velocity = [15, 0]
[[marker]]
name = "far"
position = [1000, 0]
[camera]
zoom = 64
`

func caseFile(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "case.toml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func read(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTraceHasARowForEachDrawnMarker(t *testing.T) {
	trace := filepath.Join(t.TempDir(), "trace.csv")
	var table strings.Builder
	if err := Run(Options{Cases: []string{caseFile(t, twoMarkers)}, Frames: 2, Trace: trace, Out: &table}); err != nil {
		t.Fatal(err)
	}
	if got, want := read(t, trace), "frame,marker,x,y\n0,\"left, up\",576,232\n1,\"left, up\",592,232\n"; got != want {
		t.Errorf("the trace is\n%s\nwant\n%s", got, want)
	}
	if !strings.Contains(table.String(), "not in view") {
		t.Errorf("the table hides that a marker was not measured:\n%s", &table)
	}
}

func TestReportIsOnePageWithTwoPlots(t *testing.T) {
	report := filepath.Join(t.TempDir(), "report.html")
	if err := Run(Options{Cases: []string{caseFile(t, twoMarkers)}, Frames: 2, Report: report}); err != nil {
		t.Fatal(err)
	}
	page := read(t, report)
	if strings.Count(page, "<svg") != 2 || !strings.Contains(page, "&lt;b&gt;bold") || strings.Contains(page, "src=") {
		t.Errorf("the page has %d plots, a name that is not text, or a link", strings.Count(page, "<svg"))
	}
}

func TestShiftedIsSteadyAcrossBothSweeps(t *testing.T) {
	for _, run := range []func() ([]sample, error){sweepDistance, sweepZoom} {
		samples, err := run()
		if err != nil {
			t.Fatal(err)
		}
		for _, s := range samples {
			if !(s.jitter[3] > 0 && s.jitter[3] <= 0.01) {
				t.Errorf("at %v the jitter is %v px", s.at, s.jitter[3])
			}
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	limit, negative, nowhere := 0.01, -1.0, filepath.Join(t.TempDir(), "missing", "out")
	unseen := caseFile(t, "[[marker]]\nname = 'far'\nposition = [99, 0]\n[camera]\nzoom = 64\n")
	aboard := caseFile(t, twoMarkers+"frame = 'tug'\n[[ship]]\nname = 'tug'\ntiles = '#'\n[[prop]]\nsize = 1")
	for _, c := range []struct {
		Options
		want  string
		usage bool
	}{
		{Options{Cases: []string{"light-year"}, MaxJitter: &limit}, "", false},
		{Options{Cases: []string{"light-year"}, MaxJitter: &limit, Mode: "float64"}, "float64 shakes by", false},
		{Options{Cases: []string{unseen}, MaxJitter: &limit}, "no jitter was measured", false},
		{Options{Cases: []string{"doorstep"}, Trace: nowhere}, "cannot write the trace", false},
		{Options{Cases: []string{"lightyear"}}, "light-year", true},
		{Options{Cases: []string{caseFile(t, "name = 'bare'")}}, "needs a [camera]", true},
		{Options{Cases: []string{caseFile(t, "[[marker]]\nname = 'a'\n[camera]\nzoom = 0")}}, ":4: zoom", true},
		{Options{Cases: []string{caseFile(t, twoMarkers+"frame = 'moon'")}}, `unknown frame "moon"`, true},
		{Options{Cases: []string{caseFile(t, twoMarkers+"frame = 'a'\n[[frame]]\nname = 'a'\nparent = 'a'")}}, "cycle", true},
		{Options{Cases: []string{caseFile(t, twoMarkers+"[[marker]]\nname = 'far'")}}, "a name of its own", true},
		{Options{Cases: []string{aboard}}, "tiles", true},
		{Options{Cases: []string{aboard}, Check: func(string) error { return nil }}, "", false},
		{Options{Cases: []string{aboard}, Check: func(string) error { return errors.New("no hull") }}, "no hull", true},
		{Options{Mode: "double"}, "unknown mode", true},
		{Options{Trace: nowhere}, "one case", true},
		{Options{MaxJitter: &negative}, "--max-jitter", true},
	} {
		c.Frames = 60
		err := Run(c.Options)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) || errors.As(err, &UsageError{}) != c.usage {
			t.Errorf("%+v gives %v", c, err)
		}
	}
}
