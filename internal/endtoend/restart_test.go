package endtoend

import (
	"maps"
	"testing"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/game/rules"
)

// framesByEntity returns the frame of each of a world's entities, or of those without a body alone.
func framesByEntity(w *world.World, bodiless bool) map[world.ID]world.ID {
	in := map[world.ID]world.ID{}
	for e := range w.All() {
		if !bodiless || e.Body == nil {
			in[e.ID] = w.FrameID(e.In())
		}
	}
	return in
}

func TestEveryBuiltInScenarioGoesOnAfterARestart(t *testing.T) {
	for _, name := range assets.ScenarioNames() {
		t.Run(name, func(t *testing.T) {
			b := start(t, name)
			p := b.Play("one", "")
			b.Run(1)
			pawn, seen, all := p.Pawn().ID, framesByEntity(p.World, true), framesByEntity(b.Server.World, false)
			b.Restart()
			if w := b.Server.World; w.Len() != len(all) || !maps.Equal(framesByEntity(w, false), all) {
				t.Fatalf("%d entities were saved, and the %d that came back differ", len(all), w.Len())
			}
			p = b.Play("one", "")
			b.Run(1)
			if now := framesByEntity(p.World, true); p.Pawn().ID != pawn || !maps.Equal(now, seen) {
				t.Errorf("the player had pawn %d and saw %v, and has %d and sees %v", pawn, seen, p.Pawn().ID, now)
			}
		})
	}
}

func TestWhatHasNoBodyGoesWithItsFrame(t *testing.T) {
	b := start(t, spawn("", 0, 0)+"[[frame]]\nname = 'Far'\nposition = [1e9, 0]\n[[star]]\nname = 'Sun'\nframe = 'Far'\nradius = 1e6\n")
	p, w := b.Play("one", ""), b.Server.World
	before := p.World.Len()
	for star := range rules.StarKind.All(faceOf(w)) {
		w.DespawnLater(w.Owner(star.In()))
	}
	b.Run(1)
	if w.Len() != before-2 || p.World.Len() != before-2 || p.Err() != nil {
		t.Errorf("of %d entities the server has %d and the client %d, with %v", before, w.Len(), p.World.Len(), p.Err())
	}
}
