package ui

import (
	"slices"
	"strconv"
	"time"
)

const maxToasts = 3

// Toasts are messages that go by themselves. The zero value is empty.
type Toasts struct {
	shown []toast
	count int
}

type toast struct {
	id, topic, text string
	warning         bool
	left            time.Duration
}

// Add shows a message, or keeps it longer if it is showing.
func (t *Toasts) Add(text string, warning bool) { t.Replace(text, text, warning) }

// Replace shows a message in place of the last one on its topic. An empty one only takes that away.
func (t *Toasts) Replace(topic, text string, warning bool) {
	life := 4 * time.Second
	if warning {
		life = 12 * time.Second
	}
	switch i := slices.IndexFunc(t.shown, func(old toast) bool { return old.topic == topic }); {
	case i >= 0 && text == "":
		t.shown = slices.Delete(t.shown, i, i+1)
	case i >= 0:
		t.shown[i] = toast{t.shown[i].id, topic, text, warning, life}
	case text != "":
		t.count++
		t.shown = append(t.shown[max(len(t.shown)+1-maxToasts, 0):], toast{"toast " + strconv.Itoa(t.count), topic, text, warning, life})
	}
}

// Clear takes all messages away.
func (t *Toasts) Clear() { t.shown = nil }

// Draw shows the messages, and ages them.
func (t *Toasts) Draw(k *Kit, elapsed time.Duration) {
	for i := range t.shown {
		message, style := &t.shown[i], Body(Ink)
		message.left -= min(elapsed, time.Second)
		if message.warning {
			style = Body(Orange)
		}
		k.Panel(message.id, Foot, min(k.TextWidth(style, message.text)+2*padding+1, 560), func(p *Panel) { p.Text(style, message.text) })
	}
	t.shown = slices.DeleteFunc(t.shown, func(message toast) bool { return message.left <= 0 })
}

// Len returns how many messages are showing.
func (t *Toasts) Len() int { return len(t.shown) }
