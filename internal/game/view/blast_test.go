package view_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/orrery/orrery/hull"
	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/internal/game/view"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
)

// erasedGame returns the game as the tools see it, which a short run gives.
func erasedGame(t testing.TB) *display.Game {
	game, erased := view.Game(), (*display.Game)(nil)
	start := game.Start
	game.Start = func(c *play.Client) error {
		erased = opaque.Open((*opaque.Of[display.Display])(c)).Game
		return start(c)
	}
	if err := play.Run(t.Context(), game, "--headless", "--seconds=0.02"); err != nil {
		t.Fatal(err)
	}
	return erased
}

// dockyard is a player aboard a ship of 2,000 tiles, with the game's pictures.
type dockyard struct {
	*testbed.Bed
	player  *testbed.Player
	display *display.Display
	ship    *sim.Entity // the server's
}

func newDockyard(t testing.TB) *dockyard {
	deck := strings.Repeat(strings.Repeat("#.........", 5)+"\n", 3) + strings.Repeat("#", 50) + "\n"
	text := fmt.Sprintf("[[ship]]\nname = 'liner'\ntiles = '''\n%s'''\n[[spawn]]\nframe = 'liner'\nposition = [-20, -18]\n", strings.Repeat(deck, 10))
	file := filepath.Join(t.TempDir(), "liner.toml")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	game := erasedGame(t)
	y := &dockyard{Bed: testbed.New(t, game.Rules, file)}
	y.player = y.Join("one", "rtt=50ms")
	var err error
	y.display, err = display.New(game, ui.NewKit(&ui.Input{}))
	y.Check(err)
	y.Check(y.display.Show(y.player.World))
	y.player.Bakers, y.player.OnFrame = y.display.Bakers, y.display.Update
	y.Run(2)
	server := (*sim.World)(opaque.Hide(y.Server.World))
	y.ship = server.Owner(server.FrameNamed("liner"))
	return y
}

// blast sets the 1,000 tiles of the ship's upper half.
func (y *dockyard) blast(tile hull.Tile) {
	var changes []hull.Change
	for c := range (hull.Box{Low: hull.Cell{Y: 20}, High: hull.Cell{X: 50, Y: 40}}).Cells {
		changes = append(changes, hull.Change{Cell: c, Tile: tile})
	}
	y.Check(rules.EditShip(y.ship, y.ship, changes...))
}

func TestABlastIsBakedUnderTheBudgetAndATileAtOnce(t *testing.T) {
	y := newDockyard(t)
	own := (*sim.World)(opaque.Hide(y.player.World)).Entity(y.ship.ID())
	stills, offered := y.display.Scenery.Len(), y.player.Stats().Arrivals.Offered

	y.blast(hull.Empty)
	y.Until("the client has the tiles", 2, func() bool { return rules.HullOf(own).Count() == 1000 })
	if y.display.Scenery.Len() != stills || y.player.Stats().Arrivals.Offered != offered+1 {
		t.Errorf("the old picture should stay while the new one waits: %d stills of %d", y.display.Scenery.Len(), stills)
	}
	y.Run(0.2)
	if left := y.display.Scenery.Len(); left >= stills || left < stills/2 {
		t.Errorf("half of the ship has %d stills, and the whole had %d", left, stills)
	}

	stills = y.display.Scenery.Len()
	y.Check(rules.EditShip(y.ship, y.ship, hull.Change{Cell: hull.Cell{X: -1}, Tile: '#'}))
	y.Until("the client has the tile", 2, func() bool { return rules.HullOf(own).Count() == 1001 })
	if y.display.Scenery.Len() != stills+2 || y.player.Stats().Arrivals.Offered != offered+1 {
		t.Errorf("a tile in a new slice should show at once, as a plate and a trim: %d stills after %d", y.display.Scenery.Len(), stills)
	}
}

// BenchmarkBlast reports a client's longest drawn frame after 1,000 tiles have gone, after they have come back, and
// after none has changed. Each is its thread's processor time, leaves out drawing, and is the median or the worst of the runs.
func BenchmarkBlast(b *testing.B) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	y := newDockyard(b)
	var began, longest time.Duration
	y.player.OnFrame = func() {
		y.display.Update()
		longest = max(longest, threadTime(b)-began)
	}
	times := map[string][]float64{}
	own := (*sim.World)(opaque.Hide(y.player.World)).Entity(y.ship.ID())
	watch := func(unit string, tiles int) {
		longest = 0
		for range 60 {
			y.player.Wait()
			began = threadTime(b)
			y.Step()
		}
		if count := rules.HullOf(own).Count(); count != tiles {
			b.Fatalf("the client has %d tiles, want %d", count, tiles)
		}
		times[unit] = append(times[unit], longest.Seconds()*1e3)
	}
	for b.Loop() {
		y.blast(hull.Empty)
		watch("gone-ms", 1000)
		y.blast('#')
		watch("back-ms", 2000)
		watch("rest-ms", 2000)
	}
	for unit, runs := range times {
		slices.Sort(runs)
		b.ReportMetric(runs[len(runs)/2], unit)
		b.ReportMetric(slices.Max(runs), "worst-"+unit)
	}
}
