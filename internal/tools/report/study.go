// Package report says what went wrong in a playtest and what its players did, as one HTML page and as CSV.
//
// Call Gather, or else Report.Add for each recording and then Report.LineUp, and then WriteHTML or WriteCSV.
// It reads what was measured during play and simulates nothing, so it works for any build's recordings.
package report

import (
	"bytes"
	"cmp"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/replay"
)

// Report is all that is said of some recordings. It is small, whatever their size.
type Report struct {
	// Program is the name of the game's own, for the commands that open a replay.
	Program string
	Runs    []*Run
	// Players has each run's server and those who played there, and then the players' own recordings.
	Players []*Player
	// Worlds has each run's, and then those of the players' own recordings that no server's has.
	Worlds []*World
}

// Player is how the game went for one player, or for a server.
type Player struct {
	Name, File string
	Info       replay.Info // of the file
	Run        *Run        // nil unless the file is a server's
	IsServer   bool
	Bot        bool
	Platform   string
	Start, End time.Duration // of the file
	Played     time.Duration
	Left       []string // when and why, for each time
	CutShort   bool
	Bug        *Bug // nil unless it came in a bundle
	Moments    []health.Moment
	Graphs     []Graph
	Crossings  []time.Duration

	health.Totals
	FrameP99 time.Duration // zero unless the recording is the player's own

	Sightings  []Sighting // a server's
	program    string
	milestones []milestone
	worlds     []*World // of a player's own recording
}

// Bug is what a bundle adds.
type Bug struct {
	At          time.Duration
	Note, Panic string
	Chain       string
	Plugins     []string
	Screenshot  []byte         // PNG, or empty
	Suspect     *health.Moment // the worst shortly before, or nil
}

// reactionTime is how long a player may take to reach the key.
const reactionTime = 10 * time.Second

// Add sums up a recording, which may then be closed.
func (rep *Report) Add(r *replay.Recording) {
	if r.Info.Server {
		rep.Runs = append(rep.Runs, rep.studyRun(r))
		return
	}
	p := rep.newPlayer(r, cmp.Or(r.Info.Player, filepath.Base(r.Name)))
	samples := health.FromFrames(r.Frames)
	p.judge(samples)
	p.Platform, p.Played = r.Info.Platform, r.End()-r.Start()
	p.FrameP99 = health.Percentile(samples, 0.99, (*health.Sample).FrameTime)
	for i := range r.Frames {
		if r.Frames[i].Crossings > 0 && len(p.Crossings) < health.MaxMoments {
			p.Crossings = append(p.Crossings, r.Frames[i].At)
		}
	}
	p.milestones = milestones(r)
	if r.Bundle != nil {
		p.Bug = p.bugOf(r.Bundle)
	} else {
		p.worlds = ownWorlds(r, p)
	}
	rep.Players = append(rep.Players, p)
}

func (rep *Report) newPlayer(r *replay.Recording, name string) *Player {
	return &Player{Name: oneLine(name), File: r.Name, Info: r.Info, Start: r.Start(), End: r.End(), CutShort: r.CutShort, program: rep.Program}
}

func (p *Player) judge(samples []health.Sample) {
	if len(samples) > 0 {
		p.Moments, p.Totals = health.Moments(samples), health.Sum(samples)
		p.Graphs = graphs(samples, p.Start, p.End)
	}
}

func (p *Player) bugOf(b *replay.Bundle) *Bug {
	bug := &Bug{At: min(max(b.Moment(), p.Start), p.End), Note: Printable(b.Note), Panic: Printable(b.Panic)}
	var names []string
	for _, link := range b.Chain {
		names = append(names, link.Frame)
	}
	bug.Chain = oneLine(strings.Join(names, " › "))
	for _, plugin := range b.Plugins {
		bug.Plugins = append(bug.Plugins, oneLine(plugin.String()+", "+plugin.Hash))
	}
	const widest = 16384 // px
	size, err := png.DecodeConfig(bytes.NewReader(b.Screenshot))
	if err == nil && max(size.Width, size.Height) <= widest {
		bug.Screenshot = b.Screenshot
	}
	bug.Suspect = health.Suspect(p.Moments, bug.At-reactionTime, bug.At)
	if bug.Panic != "" {
		bug.Suspect = &health.Moment{At: bug.At, Cause: health.Client, What: "The client panicked"}
	}
	return bug
}

func (p *Player) panicked() bool { return p.Bug != nil && p.Bug.Panic != "" }

// Measured is false for a player whose client told the server nothing, as a light bot's does.
func (p *Player) Measured() bool { return len(p.Graphs) > 0 }

// Cause returns what troubled the player most, or nothing.
func (p *Player) Cause() health.Cause {
	if p.panicked() {
		return health.Client
	}
	return cmp.Or(health.Verdict(p.Moments), &health.Moment{}).Cause
}

// OtherCauses returns what else troubled the player.
func (p *Player) OtherCauses() []health.Cause {
	main := p.Cause()
	return slices.DeleteFunc(health.Blame(p.Moments), func(cause health.Cause) bool { return cause == main })
}

// Summary is one sentence on how the game went.
func (p *Player) Summary() string {
	worst := health.Verdict(p.Moments)
	switch {
	case p.panicked():
		return "The client panicked at " + Clock(p.Bug.At, 1) + "."
	case worst != nil:
		return worst.What + " (" + when(*worst) + ")."
	case !p.Measured():
		return "Their client sent no measures."
	case p.Away > 0:
		return "Nothing measured went wrong. The tab was hidden for " + health.Time(p.Away) + "."
	}
	return "Nothing measured went wrong."
}

// when returns a moment's time, or its span if it lasted.
func when(m health.Moment) string {
	if m.Spike || m.To-m.From < time.Second {
		return Clock(m.At, 1)
	}
	return Clock(m.From, 0) + "–" + Clock(m.To, 0)
}

// Command returns what opens the replay at a time.
func (p *Player) Command(at time.Duration) string {
	if p.Run != nil && !p.IsServer {
		return p.commandToFollow(p.Name, at)
	}
	return quoted(p.program) + " replay " + shellWord(oneLine(p.File)) + " --at " + replay.FormatTime(at)
}

func (p *Player) commandToFollow(name string, at time.Duration) string {
	return p.Run.Server.Command(at) + " " + quoted("--follow="+name)
}
