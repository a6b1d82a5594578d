// Package logbook is a log that never makes its writer wait, and that remembers its latest entries.
package logbook

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"sync"
	"time"
)

const (
	// backlog is how many lines wait for a reader who has stopped. Later ones are counted and dropped.
	backlog    = 4096
	remembered = 500
	// lastWords is how long Close waits for such a reader.
	lastWords = time.Second
)

// Book is a log. Any goroutine may use it.
type Book struct {
	lines   chan []byte
	written chan struct{}

	mutex   sync.Mutex
	entries []Entry
	count   int
	dropped int
	closed  bool
}

// Entry is one line of the log.
type Entry struct {
	Number  int         `json:"number"` // from 1
	Time    time.Time   `json:"time"`
	Level   slog.Level  `json:"level"`
	Message string      `json:"message"`
	Details [][2]string `json:"details"` // keys and values
}

// Open starts a log that is also written to out, as text.
func Open(out io.Writer) *Book {
	b := &Book{lines: make(chan []byte, backlog), written: make(chan struct{})}
	go func() {
		defer close(b.written)
		for line := range b.lines {
			_, _ = out.Write(line) // there is nowhere to tell of a failure
		}
	}()
	return b
}

// Logger returns a logger that writes in the book.
func (b *Book) Logger() *slog.Logger {
	return slog.New(slog.NewMultiHandler(slog.NewTextHandler(b, nil), &memory{book: b}))
}

// Write queues a line for the output, and never waits.
func (b *Book) Write(line []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.closed || len(b.lines) == backlog {
		b.dropped++
		return len(line), nil
	}
	b.queue(bytes.Clone(line))
	return len(line), nil
}

func (b *Book) queue(line []byte) {
	if b.dropped > 0 {
		line = append(fmt.Appendf(nil, "(%d lines of the log were dropped while nobody read it)\n", b.dropped), line...)
	}
	b.dropped = 0
	b.lines <- line
}

// Since returns the remembered entries after the one with a number.
func (b *Book) Since(number int) []Entry {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return slices.Clone(b.entries[len(b.entries)-min(max(b.count-number, 0), len(b.entries)):])
}

// Close writes what is left, unless nobody reads it.
func (b *Book) Close() {
	b.mutex.Lock()
	if b.dropped > 0 && len(b.lines) < backlog {
		b.queue(nil)
	}
	b.closed = true
	close(b.lines)
	b.mutex.Unlock()
	select {
	case <-b.written:
	case <-time.After(lastWords):
	}
}

// memory is the handler that keeps entries.
type memory struct {
	book    *Book
	details [][2]string
}

func (*memory) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (m *memory) WithGroup(string) slog.Handler                  { return m }

func (m *memory) WithAttrs(attrs []slog.Attr) slog.Handler {
	details := slices.Clone(m.details)
	for _, attr := range attrs {
		details = append(details, [2]string{attr.Key, attr.Value.String()})
	}
	return &memory{m.book, details}
}

func (m *memory) Handle(_ context.Context, record slog.Record) error {
	entry := Entry{Time: record.Time, Level: record.Level, Message: record.Message, Details: slices.Clone(m.details)}
	for attr := range record.Attrs {
		entry.Details = append(entry.Details, [2]string{attr.Key, attr.Value.String()})
	}
	b := m.book
	b.mutex.Lock()
	defer b.mutex.Unlock()
	b.count++
	entry.Number = b.count
	b.entries = append(b.entries[max(len(b.entries)+1-remembered, 0):], entry)
	return nil
}
