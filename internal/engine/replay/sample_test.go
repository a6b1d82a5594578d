package replay

import (
	"bytes"
	"cmp"
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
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

// The files named .seen were written by the release, from its own replay: in every tenth drawn frame,
// how many entities there were, and each pawn's and ship's id, frame and drawn place.
func TestFormat1PlaysAsItWasSeen(t *testing.T) {
	tables, _ := filepath.Glob("testdata/format1-*.seen")
	if len(tables) < 4 {
		t.Fatalf("there are only %q", tables)
	}
	for _, table := range tables {
		text, err := os.ReadFile(table)
		if err != nil {
			t.Fatal(err)
		}
		r, err := Open(strings.TrimSuffix(table, ".seen"))
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		p, worst := play(t, r, PlayOptions{}), 0.0
		for line := range strings.Lines(string(text)) {
			var (
				index, count int
				id, in       world.ID
				at           frames.Local
			)
			_, err := fmt.Sscan(line, &index, &count, &id, &in, &at[0], &at[1])
			if err := cmp.Or(err, p.SeekFrame(index)); err != nil {
				t.Fatal(err)
			}
			w := p.Client.World
			e := w.Entity(id)
			if e == nil || w.Frame(in) == nil || w.Scene.Len != count {
				t.Fatalf("%s: frame %d shows %d entities of %d, and number %d is %v", table, index, w.Scene.Len, count, id, e)
			}
			worst = max(worst, frames.ConvertShown(e.Replica.State.Pose, e.Replica.In, w.Frame(in)).From(frames.Pose{Position: at}).Len())
		}
		// Format 1 holds the server's word every third tick, and not what was predicted between.
		if worst > 0.1 {
			t.Errorf("%s: something is %.3f m from where it was seen", table, worst)
		}
	}
}

// Every sample must open for ever. Those of this protocol must verify too, so
// a change to the rules fails here until it has a protocol number of its own.
func TestSamples(t *testing.T) {
	stem := filepath.Join(*samples, fmt.Sprintf("format%d-tour", Version))
	if *updateSamples {
		writeSamples(t, stem)
	}
	paths, _ := filepath.Glob(filepath.Join(*samples, "format*-tour.*"))
	verified := 0
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return filepath.Ext(path) == ".seen" }) {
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
		if ticks, err := Verify(t.Context(), r, game, nil); err != nil || ticks < 200 {
			t.Fatalf("%s: after %d ticks: %v\nIf the rules have changed since a release, raise wire.Protocol. Then run this test with -update-samples.", path, ticks, err)
		}
		verifyKeyframes(t, r)
		verified++
	}
	if verified < 2 {
		t.Errorf("%s.orec and .zip are missing: run this test with -update-samples", stem)
	}
}
