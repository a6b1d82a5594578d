// Package viewer plays a recording in the app's window, under a timeline.
package viewer

import (
	"cmp"
	"slices"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/ui"
)

const (
	skip = 5 * time.Second
	// leadIn is how long before its moment a bundle opens.
	leadIn = 5 * time.Second
	// longestFrame bounds the real time that one drawn frame makes up, so a slow machine plays slower and stays in hand.
	longestFrame = 100 * time.Millisecond
)

func speeds() []float64 { return []float64{1.0 / 16, 1.0 / 4, 1.0 / 2, 1, 2, 4, 8} }

// Viewer drives an app from a recording. It is also the precision lab's Time.
type Viewer struct {
	recording *replay.Recording
	player    *replay.Player
	marks     []mark

	speed   float64
	paused  bool
	target  int // the frame to seek to, or -1
	owed    time.Duration
	dragged bool
	running bool // no menu is open
	failure error
	// The time and the frame at which the game was last updated, with the present client.
	shownAt    time.Duration
	shownIndex int

	// In a server's recording: the name of the player to watch, and of the one who is watched.
	wanted, watched string
}

// New returns a viewer that opens paused at a time. With nil it plays from the
// start, or opens shortly before a bundle's moment. In a server's recording it follows a player whenever they are there.
func New(recording *replay.Recording, at *time.Duration, follow string) *Viewer {
	v := &Viewer{recording: recording, marks: findMarks(recording), speed: 1, wanted: follow}
	switch {
	case at != nil:
		// Times are printed to the hundredth of a second, and may have been rounded down.
		v.target, v.paused = recording.FrameAt(*at+5*time.Millisecond), true
	case recording.Bundle != nil:
		v.target, v.paused = recording.FrameAt(recording.Bundle.Moment()-leadIn), true
	}
	return v
}

// Tool returns the keys and the panels. Give the app Drive too.
func (v *Viewer) Tool() app.Tool {
	key := func(name string, key ebiten.Key) ui.Action {
		return ui.Action{Name: "replay_" + name, Keys: []ebiten.Key{key}}
	}
	return app.Tool{
		Actions: []ui.Action{
			key("pause", ebiten.KeySpace), key("back", ebiten.KeyArrowLeft), key("forward", ebiten.KeyArrowRight),
			key("slower", ebiten.KeyArrowDown), key("faster", ebiten.KeyArrowUp), key("step_back", ebiten.KeyComma), key("step", ebiten.KeyPeriod),
			key("last_mark", ebiten.KeyBracketLeft), key("next_mark", ebiten.KeyBracketRight), key("start", ebiten.KeyHome), key("end", ebiten.KeyEnd),
		},
		Update: v.readKeys, Panels: v.drawPanels, Help: v.help,
		Close: func(*app.App) error {
			if v.player != nil {
				v.player.Close()
			}
			return nil
		},
	}
}

func (v *Viewer) help(a *app.App, p *ui.Panel) {
	if a.Quiet {
		return
	}
	p.Row(6)
	p.Title("Replay", "")
	p.Keys("Play, pause", "replay_pause")
	if v.recording.Info.Server {
		p.Keys("Next player", "watch")
	}
	p.Keys("Skip 5 s", "replay_back", "replay_forward")
	p.Keys("Speed", "replay_slower", "replay_faster")
	p.Keys("One frame", "replay_step_back", "replay_step")
	p.Keys("Next mark", "replay_last_mark", "replay_next_mark")
	p.Keys("Start, end", "replay_start", "replay_end")
	p.Row(6)
}

func (v *Viewer) readKeys(a *app.App) {
	in, r, now := a.Input, v.recording, v.player.Index()
	switch {
	case in.Pressed("replay_pause"):
		v.togglePause()
	case in.Pressed("watch") && len(a.Client.World.Players) > 0:
		players := a.Client.World.Players
		v.wanted = players[(indexOf(players, v.watched)+1)%len(players)].Name
	case in.Repeated("replay_back"):
		v.target = r.FrameAt(v.player.At() - skip)
	case in.Repeated("replay_forward"):
		v.target = r.FrameAt(v.player.At() + skip)
	case in.Repeated("replay_step_back"):
		v.step(-1)
	case in.Repeated("replay_step"):
		v.step(1)
	case in.Pressed("replay_slower"):
		v.changeSpeed(-1)
	case in.Pressed("replay_faster"):
		v.changeSpeed(1)
	case in.Pressed("replay_last_mark"):
		v.goToMark(now, -1)
	case in.Pressed("replay_next_mark"):
		v.goToMark(now, 1)
	case in.Pressed("replay_start"):
		v.target = 0
	case in.Pressed("replay_end"):
		v.target = len(r.Frames) - 1
	}
	v.running = true
}

func (v *Viewer) togglePause() {
	v.paused = !v.paused
	if !v.paused && v.player.Ended() {
		v.target = 0
	}
}

func (v *Viewer) step(by int) { v.paused, v.target = true, max(v.player.Index()+by, 0) }

func (v *Viewer) changeSpeed(by int) {
	all := speeds()
	now, _ := slices.BinarySearch(all, v.speed)
	v.speed = all[min(max(now+by, 0), len(all)-1)]
}

// Rate returns the speed, or zero while paused.
func (v *Viewer) Rate() float64 {
	if v.paused {
		return 0
	}
	return v.speed
}

// SetRate sets the speed, or pauses with zero.
func (v *Viewer) SetRate(rate float64) {
	v.paused = rate == 0
	if !v.paused {
		v.speed = rate
	}
}

// Index returns that of the frame that is showing.
func (v *Viewer) Index() int { return v.player.Index() }

// Add moves paused time on.
func (v *Viewer) Add(d time.Duration) { v.owed += d }

// Drive moves the replay on by one of the window's drawn frames.
func (v *Viewer) Drive(a *app.App) (err error) {
	if v.player == nil {
		v.player, err = replay.NewPlayer(v.recording, replay.PlayOptions{
			Game: a.Game.Rules, Start: v.warmUpStart(v.target), Prepare: func(c *client.Client) {
				v.shownAt, v.shownIndex = 0, -1
				v.failure = a.Show(c)
			},
		})
	}
	if err == nil {
		err = v.move(a)
	}
	if err != nil || v.failure != nil {
		return cmp.Or(err, v.failure)
	}
	v.follow(a.Client)
	a.Animated = v.unshown()
	a.Client.CountFrameTime(v.recording.Frames[v.player.Index()].Cost.Duration())
	return nil
}

func indexOf(players []*world.Player, name string) int {
	return slices.IndexFunc(players, func(p *world.Player) bool { return p.Name == name })
}

// follow watches, in a server's recording, the wanted player, or else the first, or else a ship.
func (v *Viewer) follow(c *client.Client) {
	if !v.recording.Info.Server {
		return
	}
	players, carriers := c.World.Players, c.World.Scene.Notables()
	var id world.ID
	v.watched = ""
	if len(players) > 0 {
		p := players[max(indexOf(players, v.wanted), 0)]
		id, v.watched = p.Pawn, p.Name
	} else if i := slices.IndexFunc(carriers, func(e *world.Entity) bool { return e.Body != nil }); i >= 0 {
		id = carriers[i].ID
	}
	if focus := c.World.Scene.Focus; focus == nil || focus.ID != id {
		c.Watch(id)
	}
}

func (v *Viewer) move(a *app.App) (err error) {
	p, owed := v.player, v.owed
	// A menu takes the keys away, and time stops behind it.
	if v.running && !v.paused && !v.dragged {
		owed += time.Duration(float64(min(a.Elapsed, longestFrame)) * v.speed)
	}
	if v.target >= 0 {
		err = v.seek(a, v.target)
	} else {
		err = p.Advance(owed)
	}
	// The loading screen has no room for the timeline, and nothing to see.
	for err == nil && p.Client.Loading() && !p.Ended() {
		err = p.Step()
	}
	v.target, v.owed, v.running, v.paused = -1, 0, false, v.paused || p.Ended()
	return err
}
