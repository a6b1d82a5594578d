//go:build unported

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
	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/render"
)

// tap keeps what a client sends.
type tap struct {
	transport.Conn
	sent  *bytes.Buffer
	muted bool
}

func (c *tap) Send(channel transport.Channel, data []byte) error {
	if c.muted {
		return nil
	}
	c.sent.Write(data)
	return c.Conn.Send(channel, data)
}

// describe writes every bit of a world's frames and bodies.
func describe(to *bytes.Buffer, w *game.World) {
	for _, f := range w.Frames.AppendFrames(nil) {
		fmt.Fprintf(to, "%s %x %x %x %d %d\n", f.Name(), f.State(), f.Shown(), f.Origin(), f.Stance(), f.Moves())
		for _, b := range slices.SortedFunc(slices.Values(f.AppendBodies(nil)), func(a, b *frames.Body) int { return cmp.Compare(a.Key(), b.Key()) }) {
			if e := w.Of(b); e != nil {
				var memory physics.Memory
				b.Remember(&memory)
				fmt.Fprintf(to, "%d %v %v\n", e.ID, memory, w.Extra(e))
			}
		}
	}
}

// fingerprints plays a scenario, and returns a hash for each drawn frame of the state of both sides, the stage and the wire.
func fingerprints(t *testing.T, world *scenario.Scenario, draw func(p *play, drawn int)) (hashes [][sha256.Size]byte) {
	const drawnFrames = 240
	p := start(t, world, len(world.Route) > 0)
	wire := &tap{Conn: p.Link, sent: new(bytes.Buffer), muted: true}
	p.Client.Connect(wire, "") // the second hello goes nowhere
	wire.muted = false
	offered := p.Client.Stats().Arrivals.Offered
	for drawn := range drawnFrames {
		p.advance(client.Controls{X: -0.6, Jump: drawn == 200})
		draw(p, drawn)
		state := wire.sent
		describe(state, p.Client.World)
		describe(state, p.Server.World)
		for id := range world.ID(p.Server.World.Len() + 1) {
			if entity := p.Client.World.Scene.Thing(id); entity != nil {
				fmt.Fprintf(state, "%d %x\n", id, entity.Replica.State)
			}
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
	for name, world := range map[string]*scenario.Scenario{"tour": tour, "rider": load(t, "rider"), "drift": parse(t, drift)} {
		t.Run(name, func(t *testing.T) {
			undrawn, drawn := fingerprints(t, world, func(*play, int) {}), fingerprints(t, world, everyWay)
			for i := range undrawn {
				if undrawn[i] != drawn[i] {
					t.Fatalf("drawing changed the state in drawn frame %d", i)
				}
			}
		})
	}
}

func TestFingerprintsSeeASceneLeftMoved(t *testing.T) {
	world := parse(t, drift)
	moved := fingerprints(t, world, func(p *play, _ int) {
		pawn := p.Client.World.Scene.Pawn
		p.lab.displacement.apply(p.Client.Stage, anchor.Anchor{Frame: pawn.Replica.In, Pose: pawn.State.Pose}, 2e4, 10)
	})
	if moved[0] == fingerprints(t, world, func(*play, int) {})[0] {
		t.Error("the hash is blind to the stage")
	}
}
