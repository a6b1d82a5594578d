package report

import (
	"cmp"
	"slices"
	"time"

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
	Cause   Cause
	Command string
}

// LineUp puts the servers' recordings first, and gives each the players' bugs and worst moments that it has.
func LineUp(players []Player) {
	const mostEach = 3
	rank := map[bool]int{true: 0, false: 1}
	slices.SortStableFunc(players, func(a, b Player) int { return cmp.Compare(rank[a.Info.Server], rank[b.Info.Server]) })
	for i := 0; i < len(players) && players[i].Info.Server; i++ {
		server := &players[i]
		for j := range players {
			p := &players[j]
			add := func(at time.Duration, s Sighting) {
				if then, there := p.timeOn(server, at); there && !p.Info.Server {
					s.Player, s.At, s.Command = p.Name, then, server.Command(then)+" "+quoted("--follow="+p.Name)
					server.Sightings = append(server.Sightings, s)
				}
			}
			if b := p.Bug; b != nil {
				add(b.At, Sighting{Bug: true, What: cmp.Or(oneLine(b.Note), "A bug report"), Cause: cmp.Or(b.Suspect, &Moment{}).Cause})
			}
			for _, m := range p.Moments[:min(len(p.Moments), mostEach)] {
				add(m.At, Sighting{What: m.What, Cause: m.Cause})
			}
		}
		slices.SortStableFunc(server.Sightings, func(a, b Sighting) int { return cmp.Compare(a.At, b.At) })
	}
}
