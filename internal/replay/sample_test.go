package replay

import (
	"bytes"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/wire"
)

var (
	samples       = flag.String("samples", "testdata", "the folder of sample recordings and bundles")
	updateSamples = flag.Bool("update-samples", false, "write the samples of the present format and protocol")
	sampleSeconds = flag.Float64("sample-seconds", 10, "how much of the tour new samples hold")
)

const sampleNote = "It shook when I left the ship"

func writeSamples(t *testing.T, stem string) {
	k := record(t, "tour", "rtt=120ms,jitter=30ms,loss=5%")
	k.player.FPS = 20
	k.playRoute(*sampleSeconds)
	k.recorder.work <- k.recorder.archive.dropOldest // so that the bundle starts in mid-game
	var picture bytes.Buffer
	k.Check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 16, 9))))
	bundle, err := Bundle{
		Created: time.Now().Truncate(time.Second), Build: "test", Note: sampleNote, At: k.recorder.Now().Seconds(), Chain: Chain(k.player.Client),
		Settings: settings.Default().TOML(), Screenshot: picture.Bytes(), Recording: k.recorder.Recent()(),
	}.Encode()
	k.Check(err)
	k.Check(os.WriteFile(stem+".zip", bundle, 0o644))
	k.Check(os.WriteFile(stem+".orec", k.finish(), 0o644))
}

// Every sample must open for ever. Those of this protocol must verify too, so
// a change to the rules fails here until it has a protocol number of its own.
func TestSamples(t *testing.T) {
	stem := filepath.Join(*samples, fmt.Sprintf("format%d-protocol%d", Version, wire.Protocol))
	if *updateSamples {
		writeSamples(t, stem)
	}
	paths, _ := filepath.Glob(filepath.Join(*samples, "format*"))
	verified := 0
	for _, path := range paths {
		r, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		if r.Info.Player != "Zoë" || r.Info.Scenario != "tour" || r.CutShort || r.End() < 9*time.Second {
			t.Errorf("%s: %+v, to %v", path, r.Info, r.End())
		}
		if b := r.Bundle; b != nil && (b.Note != sampleNote || len(b.Chain) < 3 || len(b.Screenshot) == 0 || r.Start() < keyframeTime) {
			t.Errorf("%s: note %q, chain %v, from %v", path, b.Note, b.Chain, r.Start())
		}
		if r.Info.Protocol != wire.Protocol {
			continue
		}
		if ticks, err := Verify(t.Context(), r, nil); err != nil || ticks < 200 {
			t.Fatalf("%s: after %d ticks: %v\nIf the rules have changed since a release, raise wire.Protocol. Then run this test with -update-samples.", path, ticks, err)
		}
		verifyKeyframes(t, r)
		verified++
	}
	if verified < 2 {
		t.Errorf("%s.orec and .zip are missing: run this test with -update-samples", stem)
	}
}
