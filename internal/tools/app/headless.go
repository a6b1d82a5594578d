package app

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"time"
)

// The size of a new window, and of the screen that a headless run draws for.
const (
	defaultWidth  = 1280
	defaultHeight = 720
)

func (a *App) runHeadless(ctx context.Context) error {
	fps := cmp.Or(a.options.FPS, 60)
	// Each time is worked out afresh, so that rounding never adds up.
	at := func(frame int) time.Duration { return time.Duration(math.Round(float64(frame) * 1e9 / fps)) }
	a.start()
	if err := a.tend(); err != nil {
		return err
	}
	pace := pacer{now: a.stopwatch}
	for frame := 1; !a.done && ctx.Err() == nil; frame++ {
		a.Elapsed = at(frame) - at(frame-1)
		if a.Session != nil && a.Session.Server != nil {
			a.Session.Advance(a.Elapsed)
			runtime.Gosched() // a window rests here; without a rest, Go interrupts the loop every 10 ms
		} else if a.Session != nil || a.comeback.cause != nil {
			a.Elapsed = pace.wait(ctx, fps)
		}
		a.Kit.Begin(defaultWidth, defaultHeight, 1)
		if err := a.update(); err != nil {
			return err
		}
		a.paintHeadless()
	}
	return nil
}

// pacer holds drawn frames to a rate in real time.
type pacer struct {
	now       func() time.Duration
	due, last time.Duration
	started   bool
}

// wait returns when the next drawn frame is due, with the time since the last. A rate of zero has no limit.
func (p *pacer) wait(ctx context.Context, fps float64) (elapsed time.Duration) {
	if fps > 0 {
		p.due += time.Duration(float64(time.Second) / fps)
		if left := p.due - p.now(); left <= 0 {
			p.due = p.now()
		} else {
			select {
			case <-time.After(left):
			case <-ctx.Done():
			}
		}
	}
	now := p.now()
	if p.started {
		elapsed = now - p.last
	}
	p.last, p.started = now, true
	return elapsed
}
