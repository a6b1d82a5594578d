//go:build !js

package transport

import (
	"bytes"
	"io"
	"slices"
	"sync"
	"testing"
)

// script is a carrier whose Control stream holds fixed bytes.
type script struct {
	control []byte
	closed  chan struct{}
	begun   bool
	once    sync.Once
}

func (s *script) sendDatagram([]byte)              {}
func (s *script) receiveDatagram() ([]byte, error) { <-s.closed; return nil, ErrLost }
func (s *script) close(string)                     { s.once.Do(func() { close(s.closed) }) }

func (s *script) openStream(Channel) (io.Writer, error) { return io.Discard, nil }

func (s *script) acceptStream() (Channel, io.Reader, error) {
	if s.begun {
		<-s.closed
		return 0, nil, ErrLost
	}
	s.begun = true
	return Control, bytes.NewReader(s.control), nil
}

func play(t *testing.T, control []byte) (messages []string, end error) {
	c := newNetConn(&script{control: control, closed: make(chan struct{})}, realClock(), &Limits{MaxMessage: 64, MaxStreams: 1, MessageRate: 1e6, Handshake: idleTimeout})
	eventually(t, "the end", func() bool {
		for m, ok := c.Receive(); ok; m, ok = c.Receive() {
			messages = append(messages, string(m.Data))
		}
		return c.Err() != nil
	})
	c.hangUp()
	Linger(t.Context(), c)
	return messages, c.Err()
}

const sampleStream = "\x02\x00\x00\x00hi\x00\x00\x00\x00\x04\x00\x00\x80\x01bye"

func TestSampleStreamStillReads(t *testing.T) {
	if messages, end := play(t, []byte(sampleStream)); !slices.Equal(messages, []string{"hi", ""}) || end.Error() != "bye" {
		t.Fatalf("got %q and %v", messages, end)
	}
}

func FuzzStream(f *testing.F) {
	f.Add([]byte(sampleStream))
	f.Add([]byte("\xff\xff\xff\x7f"))
	f.Fuzz(func(t *testing.T, data []byte) {
		messages, _ := play(t, data)
		for _, message := range messages {
			record := append([]byte{byte(len(message)), 0, 0, 0}, message...)
			if len(message) > 64 || !bytes.HasPrefix(data, record) {
				t.Fatalf("%q is not the next record", message)
			}
			data = data[len(record):]
		}
	})
}

func FuzzWebSocketFrame(f *testing.F) {
	f.Add([]byte("\x81\x10\x00\x00\x00"), uint8(1))
	f.Add(append([]byte{2}, make([]byte, 1000)...), uint8(200))
	f.Fuzz(func(t *testing.T, frame []byte, repeats uint8) {
		m := &mux{datagrams: make(chan []byte, muxDatagramWindow), begun: make(chan *muxStream, MaxChannels)}
		m.stream(Control).sent = 100
		for n := uint8(0); n < repeats && m.handle(frame); n++ {
			for i := range m.streams {
				if s := m.stream(Channel(i)); s.unread.Len() > muxStreamWindow || s.confirmed > s.sent {
					t.Fatalf("stream %d holds %d bytes, with %d of %d confirmed", i, s.unread.Len(), s.confirmed, s.sent)
				}
			}
		}
	})
}
