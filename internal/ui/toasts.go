package ui

import (
	"slices"
	"strconv"
	"time"
)

const mostToasts = 3

// Toasts are messages that go by themselves. The zero value is empty.
type Toasts struct {
	shown []toast
	count int
}

type toast struct {
	id, text string
	warning  bool
	left     time.Duration
}

// Add shows a message, or keeps it longer if it is showing.
func (t *Toasts) Add(text string, warning bool) {
	life := 4 * time.Second
	if warning {
		life = 12 * time.Second
	}
	if i := slices.IndexFunc(t.shown, func(old toast) bool { return old.text == text }); i >= 0 {
		t.shown[i].left = life
		return
	}
	t.count++
	t.shown = append(t.shown[max(len(t.shown)+1-mostToasts, 0):], toast{"toast " + strconv.Itoa(t.count), text, warning, life})
}

// Clear takes all messages away.
func (t *Toasts) Clear() { t.shown = nil }

// Draw shows the messages, and ages them.
func (t *Toasts) Draw(k *Kit, elapsed time.Duration) {
	for i := range t.shown {
		message, style := &t.shown[i], Body(Ink)
		if message.left -= min(elapsed, time.Second); message.warning {
			style = Body(Orange)
		}
		k.Panel(message.id, Foot, min(k.TextWidth(style, message.text)+2*padding+1, 560), func(p *Panel) { p.Text(style, message.text) })
	}
	t.shown = slices.DeleteFunc(t.shown, func(message toast) bool { return message.left <= 0 })
}
