package replay

import (
	"context"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

// diagnoseServer runs a server's recording twice more as far as a frame, and names a rule that gives different
// results in the two. It returns "" if none does. A server cannot go back, so each run is from the start.
func diagnoseServer(ctx context.Context, r *Recording, game *world.Game, engine physics.Engine, frame int) string {
	first := traceServer(ctx, r, game, engine, frame)
	second := traceServer(ctx, r, game, engine, frame)
	if mistake, found := game.Accuse(first, second); found {
		return mistake.Error()
	}
	return ""
}

func traceServer(ctx context.Context, r *Recording, game *world.Game, engine physics.Engine, last int) *world.Trace {
	const tracedFrames = 4 // a hash leaves out what lies still, and so may differ a little after the cause
	trace := &world.Trace{}
	v, err := newVerifier(r, game, engine)
	if err != nil {
		return trace
	}
	defer v.Close()
	defer v.endWorld()
	v.options.play = func(_ *client.Client, frame *journal.Frame) {
		if v.world != nil && v.next > last-tracedFrames {
			v.world.Trace(trace)
		}
		v.serve(frame, engine)
	}
	err = v.restore(0)
	for err == nil && ctx.Err() == nil && !v.Ended() && v.next <= last {
		err = v.Step()
	}
	return trace
}
