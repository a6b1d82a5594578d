package state

import (
	"bytes"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/server"
)

func sampleFolder(t *testing.T) (*Folder, Origin, *server.Saved) {
	t.Helper()
	path := t.TempDir()
	if err := os.CopyFS(path, os.DirFS(sample)); err != nil {
		t.Fatal(err)
	}
	f, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	origin, saved, err := f.ReadWorld()
	if err != nil {
		t.Fatal(err)
	}
	return f, origin, saved
}

func TestWhatWouldNotOpenIsNotWritten(t *testing.T) {
	f, origin, saved := sampleFolder(t)
	before, _ := os.ReadFile(f.file(WorldFile))
	saved.Seats[0].Start.State.Spin = math.NaN()
	err := f.WriteWorld(origin, saved)
	after, _ := os.ReadFile(f.file(WorldFile))
	if err == nil || !strings.Contains(err.Error(), "Spin is NaN") || !bytes.Equal(before, after) {
		t.Errorf("writing gave %v; the save is as it was: %v", err, bytes.Equal(before, after))
	}
}

func TestTheMessageAboutABadSaveLeadsBackToTheOneBefore(t *testing.T) {
	f, origin, saved := sampleFolder(t)
	for tick := range uint64(10) {
		saved.World.Tick = 1000 + tick
		if err := f.WriteWorld(origin, saved); err != nil {
			t.Fatal(err)
		}
	}
	if count := len(f.earlier()); count != maxEarlier {
		t.Errorf("there are %d earlier saves", count)
	}
	if err := os.Truncate(f.file(WorldFile), 100); err != nil {
		t.Fatal(err)
	}
	_, _, err := f.ReadWorld()
	advice := regexp.MustCompile(`copy (.+) over it`).FindStringSubmatch(err.Error())
	if advice == nil {
		t.Fatalf("it says %v", err)
	}
	if err := os.Rename(advice[1], f.file(WorldFile)); err != nil {
		t.Fatal(err)
	}
	_, back, err := f.ReadWorld()
	if err != nil || back.World.Tick != 1008 {
		t.Errorf("it went back to %+v: %v", back, err)
	}
}

func TestEarlierSavesReachBackBySecondsMinutesAndHours(t *testing.T) {
	var times []time.Time
	now := time.Unix(0, 0)
	for ran := time.Duration(0); ran < 72*time.Hour; ran += 4 * time.Second {
		times = slices.Insert(times, 0, now)
		now = now.Add(4 * time.Second)
		if len(times) > maxEarlier {
			i := leastMissed(times, now)
			times = slices.Delete(times, i, i+1)
		}
		if oldest := now.Sub(times[len(times)-1]); oldest < min(ran, longestBack) || now.Sub(times[0]) != 4*time.Second {
			t.Fatalf("after %v they reach from %v to %v back", ran, now.Sub(times[0]), oldest)
		}
		for i := 1; i < len(times); i++ {
			if newer, older := now.Sub(times[i-1]), now.Sub(times[i]); older > 100*newer {
				t.Fatalf("after %v there is none between %v and %v back", ran, newer, older)
			}
		}
	}
}
