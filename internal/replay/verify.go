package replay

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/client"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/physics"
)

// Verify simulates a whole recording again, and returns how many ticks matched.
// At the first that does not, the error is a *Mismatch.
func Verify(ctx context.Context, recording *Recording, engine physics.Engine) (ticks int, err error) {
	differs := false
	p, err := NewPlayer(recording, PlayOptions{Engine: engine, OnHash: func(hash client.Hash) {
		if differs = differs || !hash.Matches; !differs {
			ticks++
		}
	}})
	if err != nil {
		return 0, err
	}
	defer p.Close()
	for !p.Ended() && p.Mismatch == nil {
		if err := cmp.Or(p.Step(), ctx.Err()); err != nil {
			return ticks, err
		}
	}
	if p.Mismatch != nil {
		return ticks, fmt.Errorf("%w%s", p.Mismatch, recording.Caveat())
	}
	return ticks, nil
}

// Caveat returns a clause on why this build may not repeat the recording exactly, or nothing.
func (r *Recording) Caveat() string {
	switch {
	case r.Info.Protocol != wire.Protocol:
		return fmt.Sprintf("; it was made under the rules of protocol %d by build %q, and this build has protocol %d", r.Info.Protocol, r.Info.Build, wire.Protocol)
	case r.Info.Engine != physics.Builtin{}.Name():
		return fmt.Sprintf("; it was made with the %q engine, and only the built-in solver repeats exactly", r.Info.Engine)
	}
	return ""
}

// FormatTime writes a time to the hundredth of a second, as ParseTime reads it.
func FormatTime(at time.Duration) string {
	if at < time.Second {
		return strconv.FormatFloat(at.Round(10*time.Millisecond).Seconds(), 'f', -1, 64) + "s"
	}
	return at.Round(10 * time.Millisecond).String()
}

// ParseTime reads a time as 1m23.5s, 1:23.5 or 83.5.
func ParseTime(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if parts := strings.Split(spelled, ":"); len(parts) <= 3 && strings.Trim(spelled, "0123456789.:") == "" {
		spelled = ""
		for i, part := range parts {
			spelled += part + string("hms"[3-len(parts)+i])
		}
	}
	at, err := time.ParseDuration(spelled)
	if err != nil || at < 0 {
		return 0, fmt.Errorf("%q is not a time such as 1m23.5s, 1:23.5 or 83.5", text)
	}
	return at, nil
}
