package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/health"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay"
)

// Run is one run of a server, from its recording.
type Run struct {
	Number  int // from 1, in order of starting
	Server  *Player
	Players []*Player
	Worlds  []*World
}

// Scenarios lists those of the run's worlds, with when each began.
func (r *Run) Scenarios() string {
	if len(r.Worlds) == 0 { // an earlier release's recording names only its last
		return oneLine(r.Server.Info.Scenario)
	}
	names := []string{r.Worlds[0].Scenario}
	for _, w := range r.Worlds[1:] {
		names = append(names, w.Scenario+" from "+Clock(w.From, 0))
	}
	return strings.Join(names, ", ")
}

// runReader goes through the notes of a server's recording.
type runReader struct {
	report    *Report
	recording *replay.Recording
	run       *Run
	world     *World

	people      map[string]*person // by identity, or by name without one
	connections map[int]*connection
}

// person is one player through all their connections to a run.
type person struct {
	*Player
	samples []health.Sample
}

type connection struct {
	*person
	since time.Duration
}

func (rep *Report) studyRun(r *replay.Recording) *Run {
	run := &Run{Server: rep.newPlayer(r, "The server")}
	server := run.Server
	server.Run, server.IsServer = run, true
	server.Played, server.milestones = r.End()-r.Start(), milestones(r)
	ticks := make([]health.Sample, len(r.Frames))
	for i, frame := range r.Frames {
		ticks[i] = health.Sample{Span: frame.Interval.Duration(), Measures: journal.Measures{At: frame.At, ServerTick: frame.ServerTick}}
	}
	server.judge(ticks)
	server.Graphs = slices.DeleteFunc(server.Graphs, func(g Graph) bool { return g.Name != tickGraph })

	reader := runReader{report: rep, recording: r, run: run, people: map[string]*person{}, connections: map[int]*connection{}}
	for i := range r.Frames {
		if frame := &r.Frames[i]; frame.Notes != nil {
			reader.read(frame)
		}
	}
	reader.endWorld(r.End())
	for _, p := range reader.people {
		p.judge(p.samples)
		p.Graphs = slices.DeleteFunc(p.Graphs, func(g Graph) bool { return g.Name == shakeGraph })
	}
	return run
}

func (r *runReader) read(frame *journal.Measures) {
	notes, at := frame.Notes, frame.At
	if notes.Scenario != "" || r.world == nil {
		r.endWorld(at)
		r.world = newWorld(notes.Scenario, r.run.Server, at)
		r.run.Worlds = append(r.run.Worlds, r.world)
	}
	for _, joined := range notes.Joined {
		r.join(joined, at)
	}
	for i := range notes.Vitals {
		if c := r.connections[notes.Vitals[i].Player]; c != nil {
			r.addVitals(c, &notes.Vitals[i], frame)
		}
	}
	r.world.read(notes, at, func(number int) *Player {
		if c := r.connections[number]; c != nil {
			return c.Player
		}
		return nil
	})
	for _, left := range notes.Left {
		if c := r.connections[left.Player]; c != nil && len(c.Left) < maxListed {
			c.Left = append(c.Left, fmt.Sprintf("left at %s (%s)", Clock(at, 0), oneLine(left.Reason)))
		}
		r.leave(left.Player, at)
	}
}

func (r *runReader) join(joined journal.Joined, at time.Duration) {
	r.leave(joined.Player, at)
	key := cmp.Or(joined.Identity, "name "+joined.Name)
	p := r.people[key]
	if p == nil {
		p = &person{Player: r.report.newPlayer(r.recording, joined.Name)}
		p.Run, p.Bot = r.run, joined.Bot
		r.people[key] = p
		r.run.Players = append(r.run.Players, p.Player)
	}
	p.Name = oneLine(joined.Name)
	r.connections[joined.Player] = &connection{p, at}
}

func (r *runReader) leave(number int, at time.Duration) {
	c := r.connections[number]
	if c == nil {
		return
	}
	c.Played += at - c.since
	r.world.addStay(c.Player, c.since, at)
	delete(r.connections, number)
}

func (r *runReader) endWorld(at time.Duration) {
	if r.world == nil {
		return
	}
	for number := range r.connections {
		r.leave(number, at)
	}
	r.world.finish(at, r.run.Players)
}

// addVitals dates them by the client's tick, since a bad link brings them late and several at once.
func (r *runReader) addVitals(c *connection, vitals *journal.PlayerVitals, frame *journal.Measures) {
	age := time.Duration(min(frame.Tick-min(vitals.Tick, frame.Tick), 1<<20)) * frame.Interval.Duration()
	at := max(frame.At-age, c.since)
	if n := len(c.samples); n > 0 {
		at = max(at, c.samples[n-1].At)
	}
	c.samples = append(c.samples, health.FromVitals(&vitals.Vitals, at))
	c.Platform = cmp.Or(oneLine(vitals.Platform), c.Platform)
}

// ownWorlds returns those of a player's own recording in which the game's events happened to them.
func ownWorlds(r *replay.Recording, p *Player) (worlds []*World) {
	for i, stay := range r.Info.Stays {
		from, to := time.Duration(stay.At*float64(time.Second)), r.End()
		scenario := r.Info.Scenario // only the last is named
		if i+1 < len(r.Info.Stays) {
			to, scenario = time.Duration(r.Info.Stays[i+1].At*float64(time.Second)), ""
		}
		w := newWorld(scenario, p, from)
		w.run = stay.Run
		for _, frame := range r.Frames[r.FrameAt(from):max(r.FrameAt(to)+1, r.FrameAt(from))] {
			if frame.Notes != nil {
				w.read(frame.Notes, frame.At, func(int) *Player { return p })
			}
		}
		if len(w.Events) > 0 {
			w.addStay(p, from, to)
			w.finish(to, []*Player{p})
			worlds = append(worlds, w)
		}
	}
	return worlds
}
