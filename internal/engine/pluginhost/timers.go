package pluginhost

import (
	"fmt"
	"maps"
	"slices"
	"time"
)

// A plugin's timer runs a closure, which no save can hold. So the save holds how long each has yet to wait,
// and a timer that Enable starts again with the same delay takes that wait over.

// KeptTimer is a timer that was waiting when the world was saved.
type KeptTimer struct {
	Delay, Left time.Duration
	Periodic    bool
}

type timer struct {
	delay    time.Duration
	due      time.Duration // on the scheduler's clock
	periodic bool
}

func (in *instance) startTimer(id uint64, delay time.Duration, periodic bool) {
	if periodic && delay <= 0 {
		in.faultf("a timer's period must be positive, not %v", delay)
		return
	}
	scheduler := in.host.options.Scheduler
	wait := in.firstWait(delay, periodic)
	t := &timer{delay: delay, due: scheduler.Now() + wait, periodic: periodic}
	if periodic {
		in.keep(id, scheduler.EveryFrom(wait, delay, func() {
			t.due = max(t.due+delay, scheduler.Now())
			in.deliver(in.invoke(id))
		}))
	} else {
		in.keep(id, scheduler.After(wait, func() {
			delete(in.cancels, id)
			delete(in.timers, id)
			in.deliver(in.invoke(id))
		}))
	}
	in.timers[id] = t
}

func (in *instance) firstWait(delay time.Duration, periodic bool) time.Duration {
	i := slices.IndexFunc(in.waitingTimers, func(t KeptTimer) bool { return t.Delay == delay && t.Periodic == periodic })
	if i < 0 {
		return delay
	}
	left := in.waitingTimers[i].Left
	in.waitingTimers = slices.Delete(in.waitingTimers, i, i+1)
	return left
}

func (in *instance) keepTimers() (kept []KeptTimer) {
	for _, id := range slices.Sorted(maps.Keys(in.timers)) {
		t := in.timers[id]
		kept = append(kept, KeptTimer{Delay: t.delay, Left: t.due - in.host.options.Scheduler.Now(), Periodic: t.periodic})
	}
	return kept
}

// nameLostTimers comes after Enable.
func (in *instance) nameLostTimers() {
	if lost := in.waitingTimers; len(lost) > 0 {
		in.warn("timers", fmt.Sprintf("Enable did not start %d of the saved world's timers again, the first of %v: "+
			"declare with NewTimer what must outlast a restart", len(lost), lost[0].Delay))
	}
	in.waitingTimers = nil
}
