package client

import (
	"math"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// predictor is the client's running ahead of the server.
type predictor struct {
	hold      prediction.Hold
	predicted []*thing
	origins   map[*frames.Frame]frames.Local // the server's, as last heard
	history   prediction.History[[]replica.Exact]
	pending   *truth // the newest state that the prediction has yet to go back to
}

// truth is the server's exact state, at a tick, of all that the client should predict.
type truth struct {
	Tick   uint64
	Bodies []replica.Exact // the pawn first
}

func (c *Client) beginStep() {
	for _, t := range c.predicted {
		frame := t.In()
		origin, known := c.origins[frame]
		if !known {
			// Until the server's is known, any origin near the body keeps its numbers small.
			if origin = frame.Origin(); fmath.Len(t.Body.SimState().Position) > c.options.Settings.Frames.OriginShiftThreshold {
				origin = c.World.Frames.SnapOrigin(t.Body.State().Point())
			}
			c.origins[frame] = origin
		}
		c.hold.Begin(frame, origin)
	}
}

func (c *Client) remember(step systems.Step) {
	kept := c.history.Put(step.Tick)
	*kept = slices.Grow((*kept)[:0], len(c.predicted))[:len(c.predicted)]
	for i, t := range c.predicted {
		c.describe(t, &(*kept)[i])
		state := t.Body.State()
		if t.previous, t.current = t.current, state; t.In() != t.tickIn {
			t.previous = state.After(-step.Delta)
			if !step.Replaying && !t.tickIn.Gone() {
				t.fade.Cross(t.tickIn, t.In())
			}
			t.tickIn = t.In()
		}
	}
}

func (c *Client) describe(t *thing, exact *replica.Exact) {
	exact.Frame, exact.Origin = replica.ID(c.World.FrameID(t.In())), t.In().Origin()
	exact.Extra, exact.Teleports, exact.Guessed = c.World.Extra(t.Entity), t.Teleports, t.guessed
	exact.Barred = replica.ID(t.Barred)
	t.Remember(&exact.Memory)
}

// check compares the server's state with what was predicted for its tick. Any
// difference at all leads to a replay, but only a visible one is a correction.
func (c *Client) check(server truth) {
	mine := c.history.At(server.Tick)
	if c.pending != nil || mine == nil || len(*mine) == 0 {
		c.pending = &server
		return
	}
	c.counters.checked++
	same, corrected := len(*mine) == len(server.Bodies), false
	for i := range server.Bodies {
		actual := &server.Bodies[i]
		index := slices.IndexFunc(*mine, func(guess replica.Exact) bool { return guess.Body == actual.Body })
		if index < 0 {
			same = false
			continue
		}
		guess := &(*mine)[index]
		same = same && identical(guess, actual)
		corrected = corrected || !actual.Guessed && !guess.Guessed && c.apart(guess, actual)
	}
	if corrected && c.inPlay() {
		c.counters.corrections++
	}
	if !same {
		c.pending = &server
	}
}

func identical(a, b *replica.Exact) bool {
	return a.Frame == b.Frame && a.Origin == b.Origin && a.Extra == b.Extra && a.Teleports == b.Teleports && a.Guessed == b.Guessed && a.Barred == b.Barred &&
		a.State == b.State && a.Asleep == b.Asleep && a.QuietSteps == b.QuietSteps && slices.Equal(a.Impulses, b.Impulses)
}

// apart reports whether any point of a body is over 1 µm from where the server
// has it, or over four float64 steps where those are coarser.
func (c *Client) apart(guess, actual *replica.Exact) bool {
	size := max(math.Abs(actual.Position[0]), math.Abs(actual.Position[1]), math.Abs(guess.Position[0]), math.Abs(guess.Position[1]))
	tolerance := max(1e-6, 4*(math.Nextafter(size, math.Inf(1))-size))
	turned := math.Abs(fmath.Wrap(guess.Angle-actual.Angle)) * c.things[game.ID(actual.Body)].Reach()
	return guess.Frame != actual.Frame || fmath.Len(guess.Local().From(actual.Local().Pose)) > tolerance || turned > tolerance
}
