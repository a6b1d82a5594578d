package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/version"
	"github.com/orrery/orrery/physics"
)

// Mismatch is a tick that came out otherwise than it was recorded.
type Mismatch struct {
	Tick uint64
	At   time.Duration
	// Cause names the rule, or else the field that differs. It is empty if neither can be told.
	Cause string
}

func (m *Mismatch) Error() string {
	words := fmt.Sprintf("tick %d, at %s, is the first that differs from the recording", m.Tick, FormatTime(m.At))
	if m.Cause == "" {
		return words
	}
	return words + ": " + m.Cause
}

// verifier is a player that runs the rules.
type verifier struct {
	*Player
	matched  int
	mismatch *Mismatch

	world   *server.Repeater // for a server's recording
	failure error
}

// serve runs a server's rules on a frame.
func (v *verifier) serve(frame *journal.Frame, engine physics.Engine) {
	if len(frame.Events) > 0 && frame.Events[0].Start != nil {
		v.endWorld()
		v.world, v.failure = v.begin(frame.Events[0].Start, engine)
	}
	if v.world == nil {
		v.failure = fmt.Errorf("cannot build the server's world again: %w", cmp.Or(v.failure, errors.New("its start is missing")))
		return
	}
	v.compare(frame, v.world.Tick(frame))
}

func (v *verifier) begin(start *journal.Start, engine physics.Engine) (*server.Repeater, error) {
	scenario, err := server.ScenarioOf(v.options.Game, start)
	if err != nil {
		return nil, err
	}
	return server.NewRepeater(v.options.Game, engine, start, scenario)
}

func (v *verifier) endWorld() {
	if v.world != nil {
		v.world.Close()
	}
}

func newVerifier(r *Recording, game *world.Game, engine physics.Engine) (v *verifier, err error) {
	v = &verifier{}
	v.Player, err = newPlayer(r, PlayOptions{Game: game, engine: engine, play: func(c *client.Client, frame *journal.Frame) {
		if v.mismatch != nil {
			return
		}
		if !c.World.Guard.Posts() {
			c.World.Guard.PostTo(&world.Board{}) // so that its ticks are traced
		}
		v.compare(frame, c.Verify(frame))
		if v.mismatch != nil {
			v.mismatch.Cause = c.Diagnose(frame, v.mismatch.Tick)
		}
	}})
	return v, err
}

func (v *verifier) compare(frame *journal.Frame, hashes []uint32) {
	for i := 0; i < len(frame.Hashes) && v.mismatch == nil; i++ {
		if i < len(hashes) && hashes[i] == frame.Hashes[i] {
			v.matched++
		} else {
			v.mismatch = &Mismatch{Tick: frame.Plan.First + uint64(i), At: v.recording.Frames[v.next].At}
		}
	}
}

// Verify runs the rules on a whole recording, and returns how many ticks matched.
// At the first that does not, the error is a *Mismatch. The engine is that of the recording's Info.
func Verify(ctx context.Context, r *Recording, game *world.Game, engine physics.Engine) (ticks int, err error) {
	v, err := newVerifier(r, game, engine)
	if err != nil {
		return 0, err
	}
	defer v.Close()
	switch {
	case v.translator != nil:
		v.options.play = (*client.Client).Follow
	case r.Info.Server:
		v.options.play = func(_ *client.Client, frame *journal.Frame) { v.serve(frame, engine) }
		defer v.endWorld()
	}
	err = v.restore(0)
	for err == nil && !v.Ended() && v.mismatch == nil {
		err = cmp.Or(v.Step(), ctx.Err())
		err = cmp.Or(err, v.failure)
	}
	switch {
	case err != nil:
		return v.matched, err
	case v.translator != nil:
		return 0, fmt.Errorf("it is sound, and all %d drawn frames play, but only the build that made it, %q, has the rules to simulate it", len(r.Frames), r.Info.Build)
	case v.mismatch != nil:
		if r.Info.Server {
			v.mismatch.Cause = diagnoseServer(ctx, r, game, engine, v.next)
		}
		return v.matched, fmt.Errorf("%w%s", v.mismatch, r.caveat(game))
	}
	return v.matched, nil
}

// caveat returns a clause on why this build may not repeat the recording exactly, or nothing.
func (r *Recording) caveat(game *world.Game) string {
	switch info := &r.Info; {
	case info.Protocol != wire.Protocol || info.Rules != wire.Sum(game.Signature()):
		return fmt.Sprintf("; it was made under other rules, by build %q", info.Build)
	case info.Engine != physics.Builtin{}.Name():
		return fmt.Sprintf("; it was made with the %q engine, and only the built-in solver repeats exactly", info.Engine)
	case info.Build != version.String():
		return fmt.Sprintf("; it was made by build %q, whose rules may have differed", info.Build)
	}
	return ""
}
