package blaster

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

// standing is one line of the scoreboard.
type standing struct {
	Name      string
	Won, Lost int
}

// board is the scores, which the server sends whole, and what a client shows for a moment.
type board struct {
	standings []standing
	scores    plugin.Message[[]standing]
	blasts    plugin.Message[plugin.Motion]
	fading    []blast
}

type blast struct {
	at    plugin.Motion
	ticks float64
}

func (b *blaster) openBoard() error {
	var errs [3]error
	b.scores, errs[0] = plugin.NewMessage(b.Context, "scores", func(from plugin.Player, standings []standing) {
		if b.Side() == plugin.Client {
			b.standings = standings
		} else {
			_ = b.scores.SendTo(from.Name, b.standings) // they may have left
		}
	})
	b.blasts, errs[1] = plugin.NewMessage(b.Context, "blast", func(_ plugin.Player, at plugin.Motion) {
		if b.Side() == plugin.Client {
			b.fading = append(b.fading, blast{at: at})
		}
	})
	if b.Side() == plugin.Client { // what was sent before this client ran the plugin is lost
		errs[2] = b.scores.Send(nil)
	}
	return errors.Join(errs[:]...)
}

// The scores are on no entity, so they go through a reload or a restart as a line of text for each player.
const scoreLine = "%q %d %d\n"

func (b *blaster) saveScores() (text []byte) {
	for _, s := range b.standings {
		text = fmt.Appendf(text, scoreLine, s.Name, s.Won, s.Lost)
	}
	return text
}

func (b *blaster) loadScores(text []byte) {
	for line := range bytes.Lines(text) {
		var s standing
		_, err := fmt.Sscanf(string(line), scoreLine, &s.Name, &s.Won, &s.Lost)
		if err == nil {
			b.standings = append(b.standings, s)
		}
	}
}

// score lists a player, and gives them a point if they have felled another.
func (b *blaster) score(name, felled string) {
	b.standing(name)
	if felled != "" {
		b.standing(felled).Lost++
	}
	if felled != "" && felled != name {
		b.standing(name).Won++
	}
	b.standings = slices.DeleteFunc(b.standings, func(s standing) bool { return s.Name == "" })
	slices.SortStableFunc(b.standings, func(x, y standing) int { return cmp.Or(y.Won-x.Won, x.Lost-y.Lost) })
	_ = b.scores.Send(b.standings) // a later one makes up for it
}

func (b *blaster) standing(name string) *standing {
	i := slices.IndexFunc(b.standings, func(s standing) bool { return s.Name == name })
	if i < 0 {
		i, b.standings = len(b.standings), append(b.standings, standing{Name: name})
	}
	return &b.standings[i]
}

func (b *blaster) draw(systems.Step) {
	const beamTicks, blastTicks, maxListed = 5, 14, 8
	hot, green := color.RGBA{R: 255, G: 200, B: 90, A: 255}, color.RGBA{R: 110, G: 220, B: 140, A: 255}
	panel := plugin.Panel{Title: "Blaster"}
	for _, p := range b.Players() {
		l, alive := b.lives.Get(p.Pawn)
		health := float64(l.Health) / fullHealth
		if g, _ := b.guns.Get(p.Pawn); g.Cooling > shotTicks-beamTicks {
			pose, _ := b.poses.Get(p.Pawn)
			_, way := b.trace(p.Pawn, g)
			b.Draw(plugin.Gizmo{On: p.Pawn, From: fmath.Rotate(fmath.Scale(g.Aim, 0.4), -pose.Angle), To: fmath.Rotate(way, -pose.Angle), Color: hot})
		}
		if p.Self {
			panel.Rows = append(panel.Rows, plugin.Row{Text: "Health", Value: fmt.Sprint(l.Health), Gauge: health, Color: green})
		} else if alive {
			b.Draw(plugin.Gizmo{On: p.Pawn, From: [2]float64{-0.5, 1}, To: [2]float64{health - 0.5, 1}, Color: green})
		}
	}
	for _, s := range b.standings[:min(len(b.standings), maxListed)] {
		panel.Rows = append(panel.Rows, plugin.Row{Text: s.Name, Value: fmt.Sprintf("%d won, %d lost", s.Won, s.Lost)})
	}
	b.Show(panel)
	for i := range b.fading {
		f := &b.fading[i]
		f.ticks++
		b.Draw(plugin.Gizmo{Frame: f.at.Frame, From: f.at.Position, To: f.at.Position, Radius: blastRadius * f.ticks / blastTicks, Color: hot})
	}
	b.fading = slices.DeleteFunc(b.fading, func(f blast) bool { return f.ticks == blastTicks })
}
