package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	candidates := []string{"position", "velocity", "spin", "spawn", "x", "Земля", "rtt"}
	for word, want := range map[string]string{
		"postion": "position", "VELOCTIY": "velocity", "spni": "spin", "spawns": "spawn",
		"pos": "position", "земла": "Земля", "rt": "rtt", "ｓｐｉｎ": "spin",
		"colour": "", "y": "", "": "", strings.Repeat("spin", 100): "",
	} {
		if got, ok := Nearest(word, candidates); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("zom", []string{"zoom"}); got != `; did you mean "zoom"?` {
		t.Errorf("near miss: %q", got)
	}
	if got := Hint("angle", []string{"zoom"}); got != "" {
		t.Errorf("far miss: %q", got)
	}
}
