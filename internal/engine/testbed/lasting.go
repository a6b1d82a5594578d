package testbed

import (
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
)

// RestartAs is Restart as with --state, under a build of the game that may be another. The save goes through its bytes.
func (b *Bed) RestartAs(game *world.Game) {
	b.t.Helper()
	b.options.Game, b.options.Lasting = game, true
	options := b.options
	var err error
	options.Saved, err = server.DecodeSaved(b.Server.Save()().Encode())
	b.Check(err)
	next, err := server.New(options)
	b.Check(err)
	b.Close()
	b.Server = next
}
