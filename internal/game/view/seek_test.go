package view_test

import (
	"fmt"
	"os"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/tools/recording/seektest"
	"github.com/orrery/orrery/internal/tools/windowtest"
)

var window windowtest.Window

func TestMain(m *testing.M) { os.Exit(window.Main(m)) }

func TestAPausedSeekShowsWhatPlayingShows(t *testing.T) {
	erased := erasedGame(t)
	// The motes in the air and the phase of a stride add up all the way from the start, and may differ.
	const share = 0.0005
	const samples = "../../engine/replay/testdata/"
	newest := fmt.Sprint(samples, "format", replay.Version, "-tour")
	for _, path := range []string{samples + "format1-tour.orec", "../../engine/stored/testdata/format2-client.orec"} {
		seektest.Check(t, &window, erased, path, path, 8*time.Second, share)
	}
	// A bug report has no past to go by at its first frame, so the pawn's limbs may stand otherwise: all
	// of the pawn is under half of this share. With its entities yet to fade in, half the picture differs.
	seektest.Check(t, &window, erased, newest+".orec", newest+".zip", 0, 0.005)
}
