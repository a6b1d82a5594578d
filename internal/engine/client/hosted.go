package client

import (
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
)

// ErrNewWorld ends a client whose server has gone on to another world. The connection is still open, for Succeed.
var ErrNewWorld = errors.New("the host has started a new world")

// uploadRate is the bytes a second of a bug report. Faster, it would queue up before the inputs on a home line.
const uploadRate = 256 << 10

// hosted is the part of a link that outlasts a world.
type hosted struct {
	hello wire.Hello
	offer wire.Offer
	chat  []wire.Chat // not yet taken

	report   []byte // nil unless one is on its way, or awaits its receipt
	sent     int
	sendAt   time.Duration
	receipts []wire.Receipt // not yet taken
}

// Succeed is Connect on the connection of a client that has ended with ErrNewWorld.
func (c *Client) Succeed(old *Client) {
	h := old.link.hosted
	h.hello.Round++
	c.connect(old.link.conn, h)
}

// Offer returns what the server does beside running the game.
func (c *Client) Offer() wire.Offer {
	if c.link == nil {
		return wire.Offer{}
	}
	return c.link.offer
}

// Say sends a line of chat, which comes back with the others'.
func (c *Client) Say(text string) {
	if c.link != nil && c.Welcome != nil {
		c.link.request(wire.Request{Say: new(wire.Printable(text, wire.ChatLength))})
	}
}

// TakeChat returns the lines that have come since the last call.
func (c *Client) TakeChat() (lines []wire.Chat) {
	if c.link != nil {
		lines, c.link.chat = c.link.chat, nil
	}
	return lines
}

// SendReport begins to send a bug bundle. TakeReceipts tells how that ends.
func (c *Client) SendReport(bundle []byte) error {
	switch {
	case !c.Offer().Reports || c.err != nil:
		return errors.New("this server takes no bug reports")
	case c.link.report != nil:
		return errors.New("the last one is still on its way")
	case len(bundle) == 0 || len(bundle) > wire.MaxReport:
		return fmt.Errorf("it is over the %d MiB that a server takes", wire.MaxReport>>20)
	}
	c.link.report, c.link.sent = bundle, 0
	return nil
}

// ReportSent returns the share of a bug report that has left, and whether one is on its way.
func (c *Client) ReportSent() (share float64, sending bool) {
	if c.link == nil || c.link.report == nil {
		return 0, false
	}
	return float64(c.link.sent) / float64(len(c.link.report)), true
}

// TakeReceipts returns the server's answers to bug reports since the last call.
func (c *Client) TakeReceipts() (receipts []wire.Receipt) {
	if c.link != nil {
		receipts, c.link.receipts = c.link.receipts, nil
	}
	return receipts
}

// readHosted takes a notice that does nothing to the world.
func (l *link) readHosted(n *wire.Notice) (taken bool) {
	const maxLines = 100
	switch {
	case n.Offer != nil:
		l.offer = *n.Offer
	case n.Event != nil:
		l.tape.noteEvent(n.Event)
	case n.Chat != nil:
		line := wire.Chat{From: wire.Printable(n.Chat.From, wire.NameLength), Text: wire.Printable(n.Chat.Text, wire.ChatLength)}
		l.chat = append(l.chat[max(len(l.chat)+1-maxLines, 0):], line)
	case n.Receipt != nil && l.report != nil:
		l.report, l.receipts = nil, append(l.receipts, wire.Receipt{Refusal: wire.Printable(n.Receipt.Refusal, wire.ChatLength)})
	default:
		return n.Receipt != nil
	}
	return true
}

// endStream notes that one of the world's streams has ended.
func (l *link) endStream() {
	l.streamsEnded++
	if l.streamsEnded == len(wire.WorldStreams) {
		l.fail(ErrNewWorld)
	}
}

// tellHost sends what is due of the vitals and of a bug report, once a drawn frame.
func (l *link) tellHost(g *journal.Gauges) {
	now := l.now()
	if l.Welcome == nil || l.err != nil {
		return
	}
	l.sendVitals(g)
	l.sendAt = max(l.sendAt, now-time.Second/4)
	for l.sent < len(l.report) && l.sendAt < now && l.conn.Queued(wire.Reports) < 4*wire.MaxMessage {
		part := wire.Part{Data: l.report[l.sent:min(l.sent+wire.MaxMessage, len(l.report))]}
		if l.sent == 0 {
			part.Size = len(l.report)
		}
		_ = l.conn.Send(wire.Reports, wire.Parts.Append(nil, &part)) // as in request
		l.sent, l.sendAt = l.sent+len(part.Data), l.sendAt+time.Duration(len(part.Data))*time.Second/uploadRate
	}
}
