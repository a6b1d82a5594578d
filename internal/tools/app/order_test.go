//go:build !js

package app

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/tools/windowtest"
)

// orderSpell is how many drawn frames the window spends on each way of painting.
const orderSpell = 8

// Metal clears the screen when drawing comes back to it after an upload or a draw elsewhere. The
// commands are the same for every backend, and Ebitengine prints them when it is built with a tag.
func TestNothingComesBetweenTwoDrawsOnTheScreen(t *testing.T) {
	window := exec.CommandContext(t.Context(), "go", "test", "-tags=ebitenginedebug", "-vet=off", "-count=1", "-v", ".")
	window.Env = append(os.Environ(), "DISPLAY="+windowtest.Display(t))
	printed, err := window.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, printed[max(len(printed)-2000, 0):])
	}
	// Each command becomes a letter: a draw on the screen, an upload, or a draw elsewhere.
	var direct, withUploads int
	interrupted, onScreen := regexp.MustCompile(`s[ue]+s`), regexp.MustCompile(`^draw-triangles: dst: \d+ \(screen\)`)
	for i, frame := range strings.Split(string(printed), "\n----\n") {
		order := ""
		for line := range strings.Lines(frame) {
			switch line = strings.TrimSpace(line); {
			case onScreen.MatchString(line):
				order += "s"
			case strings.HasPrefix(line, "write-pixels"):
				order += "u"
			case strings.HasPrefix(line, "draw-triangles"):
				order += "e"
			}
		}
		if interrupted.MatchString(order) {
			t.Errorf("drawn frame %d leaves the screen and comes back: %s", i, order)
		}
		if strings.Count(order, "s") > 2 { // a copy is one, and a backend may clear first
			direct++
			withUploads += min(strings.Count(order, "u"), 1)
		}
	}
	if withUploads < 2*orderSpell {
		t.Errorf("only %d drawn frames were painted on the screen itself, %d of them with uploads", direct, withUploads)
	}
}
