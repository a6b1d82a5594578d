package windowtest

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// outcome records how a test would have ended.
type outcome struct {
	testing.TB
	text string
}

func (o *outcome) end(verdict, format string, values []any) {
	o.text = verdict + fmt.Sprintf(format, values...)
	runtime.Goexit()
}

func (o *outcome) Skipf(format string, values ...any)  { o.end("skip: ", format, values) }
func (o *outcome) Fatalf(format string, values ...any) { o.end("fail: ", format, values) }

func TestWithoutADisplayOrXvfb(t *testing.T) {
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		t.Skip("this system always has a display")
	}
	t.Setenv("DISPLAY", "")
	t.Setenv("PATH", t.TempDir())
	for ci, want := range map[string]string{"": "skip: ", "true": "fail: "} {
		t.Setenv("CI", ci)
		got, ended := &outcome{TB: t}, make(chan struct{})
		go func() {
			defer close(ended)
			Display(got)
		}()
		<-ended
		if !strings.HasPrefix(got.text, want) || !strings.Contains(got.text, "Xvfb") {
			t.Errorf("with CI=%q the test ends in %q", ci, got.text)
		}
	}
}
