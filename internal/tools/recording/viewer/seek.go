package viewer

import (
	"time"

	"github.com/orrery/orrery/internal/tools/app"
)

// warmUp is how much of a recording the game is shown, undrawn, before the target of a seek. A game's picture
// has a past of its own: fades, eased poses, a camera on a spring. This is as long as an effect stays in the scene.
const warmUp = 3 * time.Second

// seek goes to a frame, and leaves the game's picture as playing up to it would have.
func (v *Viewer) seek(a *app.App, target int) error {
	p, r := v.player, v.recording
	target = min(target, len(r.Frames)-1)
	first := v.warmUpStart(target)
	if p.Index() < first || p.Index() > target {
		if err := p.SeekFrame(first); err != nil {
			return err
		}
	}
	for p.Index() < target && v.failure == nil {
		if v.shownIndex != p.Index() {
			v.follow(p.Client)
			a.CatchUp(v.unshown())
		}
		if err := p.Step(); err != nil {
			return err
		}
	}
	if v.shownIndex < 0 { // it is the first frame, which in a bug report is in mid-game
		v.follow(p.Client)
		a.CatchUp(v.unshown())
	}
	return p.SeekFrame(target) // time may have stood between this frame and the next
}

func (v *Viewer) warmUpStart(target int) int {
	r := v.recording
	return min(r.FrameAt(r.Frames[target].At-warmUp), target)
}

// unshown returns the time that has been played since the game was last updated, and takes it as shown.
// A new client's starts with the recording, so that a game which adds up Delta comes to the same sum however it got there.
func (v *Viewer) unshown() time.Duration {
	passed := max(v.player.At()-v.shownAt, 0)
	v.shownAt += passed
	v.shownIndex = v.player.Index()
	return passed
}
