package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/recording/seektest"
	"github.com/orrery/orrery/internal/tools/windowtest"
	"github.com/orrery/orrery/play"
)

var window windowtest.Window

func TestMain(m *testing.M) { os.Exit(window.Main(m)) }

func TestAPausedSeekShowsWhatPlayingShows(t *testing.T) {
	game, erased := client, (*display.Game)(nil)
	game.Goals = func(c *play.Client) (done, total int) {
		erased = opaque.Open((*opaque.Of[display.Display])(c)).Game
		return 0, 0
	}
	path := filepath.Join(t.TempDir(), "sail.orec")
	if err := play.Run(t.Context(), game, "--headless", "--autopilot", "--seconds=17", "--fps=30", "--record", path); err != nil {
		t.Fatal(err)
	}
	seektest.Check(t, &window, erased, path, path, 16*time.Second, 0)
}
