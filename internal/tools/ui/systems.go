package ui

import (
	"strings"
	"time"

	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/systems"
)

// Systems lists one side's systems by phase, with timings and switches. The zero value is closed.
type Systems struct {
	Open   bool
	Server bool // the embedded server's are shown, and not the client's

}

// Draw shows the list if it is open, and calls set for a switch that the player flips.
func (s *Systems) Draw(k *Kit, list []systems.Info, hasServer bool, set func(name string, on bool)) {
	if !s.Open {
		return
	}
	k.Panel("systems", Right, overlayWidth, func(p *Panel) {
		p.Title("Systems", "recent time a run")
		server := false
		if hasServer {
			lit := 0
			if s.Server {
				lit = 1
			}
			server = p.Choice(lit, "Client", "Embedded server") == 1
		}
		aboutRow, about := p.Row(32), "Point at a system to see what it does, and click it to switch it off or on."
		for i, info := range list {
			if i == 0 || info.Phase != list[i-1].Phase {
				k.Label(p.Row(17), Small(Sky), info.Phase.String())
			}
			row := p.Row(16)
			if p.Hover(row) {
				about = describe(info)
				k.Fill(row, wash(0.08))
			}
			drawSystem(k, row, info)
			if p.Clicked(row) && info.Phase != systems.DrawnFrame {
				set(info.Name, !info.Enabled)
			}
		}
		lines := k.Wrap(Small(Faint), about, p.Width())
		aboutRow.H /= 2
		k.Label(aboutRow, Small(Faint), lines[0])
		aboutRow.Y += aboutRow.H - 1
		k.Label(aboutRow, Small(Faint), strings.Join(lines[1:], " "))
		s.Server = server
	})
}

func drawSystem(k *Kit, row render.Rect, info systems.Info) {
	style, timing := Body(Ink), Figure(float64(info.Recent)/float64(time.Microsecond))+" µs"
	if info.Recent >= time.Millisecond {
		timing = Figure(float64(info.Recent)/float64(time.Millisecond)) + " ms"
	}
	switch {
	case len(info.ReplacedBy) > 0:
		style, timing = Body(Faint), "replaced"
	case !info.Enabled:
		style, timing = Body(Faint), "off"
	case info.Owner != "":
		style = Body(Yellow)
	}
	if info.Phase != systems.DrawnFrame {
		k.Switch(render.Rect{X: row.X + 4, Y: row.Y + 2, W: 22, H: 12}, info.Enabled)
	}
	row.X += 32
	row.W -= 32
	style.Size = 12
	row.W -= k.Label(row, Aligned(style, render.Right), timing) + 4
	k.Label(row, style, info.Name)
}

func describe(info systems.Info) string {
	switch {
	case len(info.ReplacedBy) > 0:
		return "Replaced by " + strings.Join(info.ReplacedBy, ", ") + "."
	case len(info.DisabledBy) > 0:
		return "Held off by " + strings.Join(info.DisabledBy, ", ") + "."
	}
	return Sentence(info.Description)
}
