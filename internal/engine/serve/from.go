package serve

import (
	"errors"
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// From is the flags by which a server, or a game with an embedded one, plays on from a recording.
type From struct {
	From string `placeholder:"FILE" xor:"world" help:"Play on from a server's recording."`
	At   string `placeholder:"TIME" help:"The time in it, such as 1m23.5s. The default is its end."`
}

// Moment returns the world to play on from, and tells of it unless that has been done. Without --from it is nil.
func (f *From) Moment(game *world.Game, engine physics.Engine, quiet bool) (*replay.Moment, error) {
	if f.From == "" && f.At != "" {
		return nil, cli.Usage(errors.New("--at is a time in a recording, and needs --from"))
	}
	if f.From == "" {
		return nil, nil
	}
	recording, err := replay.Open(f.From)
	if err != nil {
		return nil, err
	}
	defer recording.Close()
	at := recording.End()
	if f.At != "" {
		at, err = replay.ParseTime(f.At)
	}
	if err != nil {
		return nil, cli.Usage(fmt.Errorf("--at: %w", err))
	}
	moment, err := recording.MomentAt(game, engine, at)
	if err != nil {
		return nil, err
	}
	if quiet {
		return moment, nil
	}
	fmt.Fprintf(os.Stderr, "Playing on from %s in %s.\n", replay.FormatTime(moment.At), f.From)
	if len(moment.Players) > 0 {
		fmt.Fprintf(os.Stderr, "To take a player's place, give --name one of %q.\n", moment.Players)
	}
	if moment.Caveat != "" {
		fmt.Fprintf(os.Stderr, "It is not exactly the recorded world: %s.\n", moment.Caveat)
	}
	return moment, nil
}
