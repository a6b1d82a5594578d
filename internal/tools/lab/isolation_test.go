package lab

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"testing"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/render"
)

// describe writes every bit of a world's frames and bodies.
func describe(to *bytes.Buffer, w *world.World) {
	for _, f := range w.Frames.AppendFrames(nil) {
		fmt.Fprintf(to, "%s %x %x %x %d %d\n", f.Name(), f.State(), f.Shown(), f.Origin(), f.Stance(), f.Moves())
		for _, b := range slices.SortedFunc(slices.Values(f.AppendBodies(nil)), func(a, b *frames.Body) int { return cmp.Compare(a.Key(), b.Key()) }) {
			if e := w.Of(b.Key()); e != nil {
				fmt.Fprintln(to, e.ID, e.AppendExact(nil, world.AtSpawn))
			}
		}
	}
}

// fingerprints plays a scenario, and returns a hash for each drawn frame of the state of both sides, and of the picture.
func fingerprints(t *testing.T, source *scenario.Scenario, draw func(p *play, drawn int)) (hashes [][sha256.Size]byte) {
	const drawnFrames = 240
	p := start(t, source, len(source.Route) > 0)
	state := new(bytes.Buffer)
	offered := p.Client.Stats().Arrivals.Offered
	for drawn := range drawnFrames {
		p.advance(rules.Input{Held: rules.Held{X: -76}, Jump: drawn == 200})
		draw(p, drawn)
		describe(state, p.Client.World)
		describe(state, p.Server.World)
		for e := range p.Client.World.All() {
			fmt.Fprintf(state, "%d %x\n", e.ID, e.Replica.State)
		}
		stats := p.Client.Stats()
		fmt.Fprintln(state, stats.Corrections, stats.Replays, stats.PredictionsChecked, stats.Crossings)
		hashes = append(hashes, sha256.Sum256(state.Bytes()))
		state.Reset()
	}
	if stats := p.Client.Stats(); stats.PredictionsChecked == 0 || stats.Arrivals.Offered != offered {
		t.Fatalf("there must be prediction, and no work for the workers: %+v", stats.Arrivals)
	}
	return hashes
}

func TestDrawingChangesNoState(t *testing.T) {
	everyWay := func(p *play, drawn int) {
		l := p.lab
		l.site, l.mode, l.sideBySide = drawn/5%len(sites()), drawn%modes, drawn%7 == 0
		l.heat, l.gizmosOn, l.click = drawn%3 == 0, true, &render.Point{float64(drawn * 37 % 1000), 350}
		if drawn%11 != 0 {
			p.draw()
			return
		}
		lens := l.panes[l.mode].lens
		l.panes[l.mode].lens = nil // panics in the middle of the draw callback
		defer func() {
			if l.panes[l.mode].lens = lens; recover() == nil {
				t.Error("the draw callback did not panic")
			}
		}()
		p.draw()
	}
	tour := load(t, "tour")
	tour.Props = slices.DeleteFunc(tour.Props, func(p scenario.Prop) bool { return p.Count > 100 })
	tour.Route = nil // the pawn walks into the crates
	for name, source := range map[string]*scenario.Scenario{"tour": tour, "rider": load(t, "rider"), "drift": parse(t, drift)} {
		t.Run(name, func(t *testing.T) {
			undrawn, drawn := fingerprints(t, source, func(*play, int) {}), fingerprints(t, source, everyWay)
			for i := range undrawn {
				if undrawn[i] != drawn[i] {
					t.Fatalf("drawing changed the state in drawn frame %d", i)
				}
			}
		})
	}
}

func TestFingerprintsSeeASceneLeftMoved(t *testing.T) {
	source := parse(t, drift)
	moved := fingerprints(t, source, func(p *play, _ int) {
		pawn := p.Client.Pawn()
		p.lab.displacement.apply(p.Client.World, anchor.Anchor{Frame: pawn.Replica.In, Pose: pawn.Replica.State.Pose}, 2e4, 10)
	})
	if moved[0] == fingerprints(t, source, func(*play, int) {})[0] {
		t.Error("the hash is blind to the stage")
	}
}
