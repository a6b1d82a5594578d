package report

import (
	"bytes"
	"cmp"
	"image/png"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/wire"
)

// Player is all that a report says of one recording. It is small, whatever the recording's size.
type Player struct {
	Name, File string
	Info       replay.Info
	Start, End time.Duration
	CutShort   bool
	Bug        *Bug // nil unless it came in a bundle
	Moments    []Moment
	Graphs     []Graph
	Crossings  []time.Duration

	// Over all of play.
	FrameP99, RoundTrip, Loss   string
	Corrections, Mispredictions int
	VisibleError                string        // the largest
	Hidden                      time.Duration // in a browser's tab that was out of sight

	Sightings  []Sighting // a server's
	milestones []milestone
}

// Bug is what a bundle adds.
type Bug struct {
	At          time.Duration
	Note, Panic string
	Chain       string
	Plugins     []string
	Screenshot  []byte  // PNG, or empty
	Suspect     *Moment // the worst shortly before, or nil
}

// reactionTime is how long a player may take to reach the key.
const reactionTime = 10 * time.Second

// Study sums up a recording, which may then be closed.
func Study(r *replay.Recording) Player {
	loss, _ := lossOf(r.Frames)
	p := Player{
		Name: oneLine(cmp.Or(r.Info.Player, filepath.Base(r.Name))), File: r.Name, Info: r.Info,
		Start: r.Start(), End: r.End(), CutShort: r.CutShort, Moments: Moments(r.Frames), Graphs: graphs(r.Frames),
		FrameP99: millis(ms(percentile(r.Frames, 0.99, frameTime))), RoundTrip: millis(ms(percentile(r.Frames, 0.5, roundTrip))),
		Loss: figure(100*loss) + "%",
	}
	var visible uint32
	for i := range r.Frames {
		f := &r.Frames[i]
		p.Corrections, p.Mispredictions = p.Corrections+int(f.Corrections), p.Mispredictions+int(f.Mispredictions)
		visible = max(visible, f.VisibleError)
		if f.Hidden {
			p.Hidden += f.Interval.Duration()
		}
		if f.Crossings > 0 && len(p.Crossings) < mostMoments {
			p.Crossings = append(p.Crossings, f.At)
		}
	}
	p.VisibleError, p.milestones = length(float64(visible)/1e6), milestones(r)
	if r.Info.Server {
		p.Name, p.Graphs = "The server", slices.DeleteFunc(p.Graphs, func(g Graph) bool { return g.Cause != Server })
	}
	if r.Bundle != nil {
		p.Bug = p.bugOf(r.Bundle)
	}
	return p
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
	if size, err := png.DecodeConfig(bytes.NewReader(b.Screenshot)); err == nil && max(size.Width, size.Height) <= widest {
		bug.Screenshot = b.Screenshot
	}
	if bug.Suspect = nearest(p.Moments, bug.At-reactionTime, bug.At, anyMoment); bug.Panic != "" {
		bug.Suspect = &Moment{At: bug.At, Cause: Client, What: "The client panicked"}
	}
	return bug
}

// Cause returns what troubled the player most, or nothing.
func (p Player) Cause() Cause {
	if p.Bug != nil && p.Bug.Panic != "" {
		return Client
	}
	if len(p.Moments) == 0 {
		return ""
	}
	return p.Moments[0].Cause
}

// Summary is one sentence on how the game went.
func (p Player) Summary() string {
	switch {
	case p.Bug != nil && p.Bug.Panic != "":
		return "The client panicked at " + Clock(p.Bug.At, 1) + "."
	case len(p.Moments) == 0 && p.Hidden > 0:
		return "Nothing measured went wrong. The tab was hidden for " + millis(1000*p.Hidden.Seconds()) + "."
	case len(p.Moments) == 0:
		return "Nothing measured went wrong."
	}
	return p.Moments[0].What + " (" + p.Moments[0].When() + ")."
}

// When returns the moment's time, or its span if it lasted.
func (m Moment) When() string {
	if m.Spike || m.To-m.From < time.Second {
		return Clock(m.At, 1)
	}
	return Clock(m.From, 0) + "–" + Clock(m.To, 0)
}

// Command returns what opens the replay at a time.
func (p Player) Command(at time.Duration) string {
	return "client replay " + shellWord(oneLine(p.File)) + " --at " + replay.FormatTime(at)
}

// Graph is one measure over a recording's time, in equal slots.
type Graph struct {
	Name, Unit, About string
	Cause             Cause // that it points to, if one
	Values            []float64
	Under             []float64 // a second series, or nil
	Least             float64   // the top of the scale, unless the values outgrow it
}

// mostSlots is about one for each pixel and a half.
const mostSlots = 600

func graphs(frames []journal.Measures) []Graph {
	start, span := frames[0].At, max(frames[len(frames)-1].At-frames[0].At, 1)
	slots := int(min(span/(100*time.Millisecond)+1, mostSlots))
	slotOf := func(at time.Duration) int {
		return min(max(int(float64(at-start)/float64(span)*float64(slots)), 0), slots-1)
	}
	// A frame stands for all the time since the one before, so a stall is as wide as it was long.
	peak := func(value func(*journal.Measures) float64) []float64 {
		values := make([]float64, slots)
		for i := 1; i < len(frames); i++ {
			for slot := slotOf(frames[i-1].At); slot <= slotOf(frames[i].At) && !frames[i-1].Loading; slot++ {
				values[slot] = max(values[slot], value(&frames[i]))
			}
		}
		return values
	}
	peakTime := func(value func(*journal.Measures) wire.Micros) []float64 {
		return peak(func(f *journal.Measures) float64 { return ms(value(f)) })
	}
	// Snapshots are few, so loss is a share of those within a second either way.
	reach := int(float64(time.Second) / float64(span) * float64(slots))
	corrections, lost, sent, loss := make([]float64, slots), make([]float64, slots), make([]float64, slots), make([]float64, slots)
	mispredictions := make([]float64, slots)
	for i := range frames {
		f, slot := &frames[i], slotOf(frames[i].At)
		corrections[slot] += float64(f.Corrections)
		mispredictions[slot] += float64(f.Mispredictions)
		lost[slot], sent[slot] = lost[slot]+float64(f.Lost), sent[slot]+float64(f.Lost)+float64(f.Snapshots)
	}
	for slot := range loss {
		mispredictions[slot] = max(mispredictions[slot], corrections[slot]) // format 1 has only those
		part, whole := 0.0, 0.0
		for near := max(slot-reach, 0); near <= min(slot+reach, slots-1); near++ {
			part, whole = part+lost[near], whole+sent[near]
		}
		loss[slot] = 100 * part / max(whole, 1)
	}
	return []Graph{
		{"Frame time", "ms", "darker: the client's own work", Client,
			peakTime(frameTime), peakTime(func(f *journal.Measures) wire.Micros { return f.Cost }), 50},
		{"Jitter", "px", "of the picture", Client, peak(shake), nil, visibleShake},
		{"Mispredictions", "", "darker: corrections", "", mispredictions, corrections, 5},
		{"Visible error", "mm", "faded from the picture", "", peak(func(f *journal.Measures) float64 { return float64(f.VisibleError) / 1000 }), nil, 10},
		{"Round trip", "ms", "to the server and back", Network, peakTime(roundTrip), nil, 100},
		{"Loss", "%", "of snapshots, over two seconds", Network, loss, nil, 10},
		{"Arrival jitter", "ms", "of snapshots", Network, peakTime(func(f *journal.Measures) wire.Micros { return f.Jitter }), nil, 50},
		{"Server tick", "ms", "its length, or its delay", Server, peakTime(func(f *journal.Measures) wire.Micros { return f.ServerTick }), nil, 50},
		{"Backlog", "", "entities and chunks to come", Streaming, peak(func(f *journal.Measures) float64 { return float64(f.Backlog) }), nil, 100},
	}
}
