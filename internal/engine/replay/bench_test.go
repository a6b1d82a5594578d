package replay

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
)

func median(times []time.Duration) float64 {
	slices.Sort(times)
	return float64(times[len(times)/2].Nanoseconds()) / 1000
}

// BenchmarkRecording has two clients walk side by side among some number of
// entities, and one of them record. Give it -benchtime 1x.
func BenchmarkRecording(b *testing.B) {
	for _, entities := range []int{200, 20_000, 200_000} {
		b.Run(fmt.Sprint(entities), func(b *testing.B) {
			for b.Loop() {
				benchmarkRecording(b, entities)
			}
		})
	}
}

func benchmarkRecording(b *testing.B, entities int) {
	file := filepath.Join(b.TempDir(), "rocks.toml")
	err := os.WriteFile(file, fmt.Appendf(nil, `
[interest]
radius = 2000
[[ship]]
name = "deck"
station = true
tiles = '''
################
#..............#
#..............#
#..............#
################
'''
[[spawn]]
frame = "deck"
[[prop]]
kind = "rock"
position = [0, 700]
count = %d
spread = [1200, 1200]
asleep = true`, entities), 0o600)
	if err != nil {
		b.Fatal(err)
	}
	bed := testbed.New(b, game, file)
	plain, recorded := bed.Join("plain", "rtt=100ms"), bed.Join("recorded", "rtt=100ms")
	recorder := NewRecorder(Options{Game: game})
	defer recorder.Close()
	recorder.Attach(recorded.Client)
	bed.Until("all has arrived", 600, func() bool { return min(plain.Stats().Entities, recorded.Stats().Entities) > entities })
	bed.Run(6)

	var times [2][]time.Duration
	plain.Stalled, recorded.Stalled = true, true
	for frame := range 31 * 60 {
		bed.Run(1.0/60 - 1e-6)
		for i, p := range []*testbed.Player{plain, recorded} {
			keys(p).X = int8(frame/60%2*2-1) * rules.Full
			start := time.Now()
			p.Frame(reflect.ValueOf(keys(p)))
			times[i] = append(times[i], time.Since(start))
		}
	}
	b.ReportMetric(median(times[0]), "µs/plain-frame")
	b.ReportMetric(median(times[1]), "µs/recorded-frame")

	data := recorder.Recent()()
	r := read(b, data)
	p, start := play(b, r, PlayOptions{Start: len(r.Frames) - 1}), time.Now()
	bed.Check(p.Seek(r.End() - 10*time.Second))
	b.ReportMetric(time.Since(start).Seconds()*1000, "ms/seek")
	b.ReportMetric(float64(len(data))/1000, "kB/30s")
}
