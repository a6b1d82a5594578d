package app

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const (
	// A line shows for chatLife, with at most linesShown at once. While the player types, the last linesKept do.
	chatLife   = 15 * time.Second
	linesShown = 5
	linesKept  = 10
	chatWidth  = 460
)

// chat is what the players and the host have lately said.
type chat struct {
	lines  []chatLine
	typing bool
	field  ui.Field
	// unheard is what the player has sent, and the server has yet to answer. A connection is dead some time before that shows.
	unheard []string
	// draft is what the end of a connection cut off. The field opens with it once the player is back.
	draft string
}

type chatLine struct {
	wire.Chat
	age time.Duration
}

// canChat reports whether there may be anybody to talk to.
func (a *App) canChat() bool {
	return a.Session != nil && a.Session.Server == nil && !a.Client.Loading()
}

func (c *chat) update(a *App) {
	c.typing = c.typing && a.canChat() && a.screen == nil
	if !a.canChat() {
		return
	}
	for i := range c.lines {
		c.lines[i].age += min(a.Elapsed, time.Second)
	}
	for _, line := range a.Client.TakeChat() {
		c.lines = append(c.lines[max(len(c.lines)+1-linesKept, 0):], chatLine{Chat: line})
		a.log.Info("chat", "from", line.From, "text", line.Text)
		if line.From == a.Client.Welcome.Name {
			// Lines come back in order, so one that is passed over was refused, and the player told.
			c.unheard = c.unheard[slices.Index(c.unheard, line.Text)+1:]
		}
	}
	if !c.typing && a.screen == nil && !a.widgetsHaveKeys() && (a.Input.Pressed("chat") || c.draft != "") {
		c.open(a)
	}
}

func (c *chat) open(a *App) {
	c.typing, c.field = true, ui.Field{Text: c.draft, Hint: "Say something to everyone", Limit: wire.ChatLength}
	c.draft = ""
	a.Input.Forget()
}

func (c *chat) send(a *App) {
	if text := wire.Printable(c.field.Text, wire.ChatLength); text != "" {
		a.Client.Say(text)
		c.unheard = append(c.unheard, text)
	}
}

// interrupt is called as a connection ends.
func (c *chat) interrupt() {
	parts := slices.Concat(c.unheard, []string{c.draft})
	if c.typing {
		parts = append(parts, c.field.Text)
	}
	c.draft = wire.Printable(strings.Join(parts, " "), wire.ChatLength)
	c.unheard, c.typing = nil, false
}

func (c *chat) draw(a *App) {
	lines := c.lines
	for !c.typing && len(lines) > 0 && (len(lines) > linesShown || lines[0].age > chatLife) {
		lines = lines[1:]
	}
	if len(lines) == 0 && !c.typing {
		return
	}
	a.Kit.Panel("chat", ui.Foot, chatWidth, func(p *ui.Panel) {
		for _, line := range lines {
			line.draw(p)
		}
		if !c.typing {
			return
		}
		if len(lines) > 0 {
			p.Row(6)
		}
		entered := p.Prompt(&c.field)
		if a.Input.Touch.Shown {
			choice := p.Choice(-1, "Send", "Close")
			entered, c.typing = entered || choice == 0, choice != 1
		} else {
			p.Text(ui.Small(ui.Faint), "Enter sends, and Esc closes.")
		}
		if entered {
			c.send(a)
		}
		c.typing = c.typing && !entered && !a.Input.Back()
	})
}

// draw sets the host's lines apart by their colour, which no name can imitate.
func (l chatLine) draw(p *ui.Panel) {
	name, style := ui.Heading(13), ui.Body(ui.Ink)
	name.Color = render.RGB(ui.Sky)
	if l.From == "" {
		name.Color, style = render.RGB(ui.Yellow), ui.Body(ui.Yellow)
	}
	sender := cmp.Or(l.From, "Host")
	indent := min(p.Kit.TextWidth(name, sender)+1, p.Width()/2)
	for i, text := range p.Kit.Wrap(style, l.Text, p.Width()-indent-8) {
		row := p.Row(style.LineHeight())
		if i == 0 {
			p.Kit.Label(render.Rect{X: row.X, Y: row.Y, W: indent, H: row.H}, name, sender)
		}
		p.Kit.Label(render.Rect{X: row.X + indent + 8, Y: row.Y, W: row.W - indent - 7, H: row.H}, style, text)
	}
}
