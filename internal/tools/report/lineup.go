package report

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/replay"
)

// milestone ties a time in a recording to a tick of a world that its server recorded.
type milestone struct {
	at   time.Duration
	run  string
	tick uint64
}

// milestones returns one a second, and one at each end of a stay in a world.
func milestones(r *replay.Recording) (list []milestone) {
	stays, run := r.Info.Stays, ""
	for i := range r.Frames {
		f := &r.Frames[i]
		for len(stays) > 0 && stays[0].At <= f.At.Seconds() {
			run, stays = stays[0].Run, stays[1:]
		}
		if run == "" || f.Loading {
			continue
		}
		if n := len(list); n > 1 && list[n-2].run == run && f.At-list[n-2].at < time.Second {
			list = list[:n-1]
		}
		list = append(list, milestone{f.At, run, f.Tick})
	}
	return list
}

// timeOn returns the time in a server's recording of a time in a player's, if that is there.
func (p *Player) timeOn(server *Player, at time.Duration) (time.Duration, bool) {
	if len(p.milestones) == 0 {
		return 0, false
	}
	after, _ := slices.BinarySearchFunc(p.milestones, at, func(m milestone, at time.Duration) int { return cmp.Or(cmp.Compare(m.at, at), -1) })
	own := p.milestones[max(after-1, 0)]
	first := slices.IndexFunc(server.milestones, func(m milestone) bool { return m.run == own.run })
	if first < 0 {
		return 0, false
	}
	run := server.milestones[first:]
	if end := slices.IndexFunc(run, func(m milestone) bool { return m.run != own.run }); end >= 0 {
		run = run[:end]
	}
	// A server's recording runs on game time, so its ticks are evenly spaced.
	from, to := run[0], run[len(run)-1]
	period := float64(to.at-from.at) / float64(max(to.tick-from.tick, 1))
	then := from.at + time.Duration((float64(own.tick)-float64(from.tick))*period) + at - own.at
	return min(max(then, from.at), to.at), then > from.at-time.Second && then < to.at+time.Second
}

// Sighting is one of a player's bugs or worst moments, where a server's recording has it.
type Sighting struct {
	Player  string
	At      time.Duration
	Bug     bool
	What    string
	Cause   health.Cause
	Command string
}

// LineUp ends the adding. It numbers the runs, lists their players and worlds, and gives
// each server the bugs and worst moments that it has of the players' own recordings.
func (rep *Report) LineUp() {
	own := rep.Players
	rep.Players = nil
	slices.SortStableFunc(rep.Runs, func(a, b *Run) int { return a.Server.Info.Started.Compare(b.Server.Info.Started) })
	served := map[string]bool{}
	for i, run := range rep.Runs {
		run.Number = i + 1
		if len(rep.Runs) > 1 {
			run.Server.Name = fmt.Sprint("The server, run ", run.Number)
		}
		rep.Players = append(append(rep.Players, run.Server), run.Players...)
		rep.Worlds = append(rep.Worlds, run.Worlds...)
		for _, stay := range run.Server.Info.Stays {
			served[stay.Run] = true
		}
		for _, p := range own {
			run.Server.addSightings(p)
		}
		slices.SortStableFunc(run.Server.Sightings, func(a, b Sighting) int { return cmp.Compare(a.At, b.At) })
	}
	for _, p := range own {
		rep.Players = append(rep.Players, p)
		for _, w := range p.worlds {
			if !served[w.run] {
				rep.Worlds = append(rep.Worlds, w)
			}
		}
	}
	rep.Worlds = slices.DeleteFunc(rep.Worlds, func(w *World) bool { return len(w.Tracks) == 0 })
}

func (p *Player) addSightings(of *Player) {
	const maxEach = 3
	add := func(at time.Duration, s Sighting) {
		if then, there := of.timeOn(p, at); there {
			s.Player, s.At = of.Name, then
			s.Command = p.commandToFollow(of.Name, then)
			p.Sightings = append(p.Sightings, s)
		}
	}
	if b := of.Bug; b != nil {
		add(b.At, Sighting{Bug: true, What: cmp.Or(oneLine(b.Note), "A bug report"), Cause: cmp.Or(b.Suspect, &health.Moment{}).Cause})
	}
	for _, m := range of.Moments[:min(len(of.Moments), maxEach)] {
		add(m.At, Sighting{What: m.What, Cause: m.Cause})
	}
}
