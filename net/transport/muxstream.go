package transport

import (
	"bytes"
	"context"
	"slices"
	"sync"
)

// muxStream is one stream of a mux, with one reader and one writer. Its counts
// are of bytes, and wrap.
type muxStream struct {
	mux     *mux
	channel Channel
	frame   []byte // the writer's

	mu              sync.Mutex
	changed         sync.Cond
	begun           bool
	unread          bytes.Buffer
	taken, reported uint32
	sent, confirmed uint32
}

func (s *muxStream) Write(data []byte) (int, error) {
	for piece := range slices.Chunk(data, muxPiece) {
		s.mu.Lock()
		for s.sent-s.confirmed > muxStreamWindow-muxPiece && s.mux.alive.Err() == nil {
			s.changed.Wait()
		}
		s.sent += uint32(len(piece))
		s.mu.Unlock()
		if err := context.Cause(s.mux.alive); err != nil {
			return 0, err
		}
		s.frame = append(append(s.frame[:0], byte(s.channel)), piece...)
		s.mux.write(s.frame)
	}
	return len(data), nil
}

func (s *muxStream) Read(into []byte) (int, error) {
	s.mu.Lock()
	for s.unread.Len() == 0 && s.mux.alive.Err() == nil {
		s.changed.Wait()
	}
	n := copy(into, s.unread.Next(len(into)))
	s.taken += uint32(n)
	s.mu.Unlock()
	if n == 0 {
		return 0, context.Cause(s.mux.alive)
	}
	if s.taken-s.reported >= muxStreamWindow/4 {
		s.reported = s.taken
		s.mux.sendReceipt(s.channel, s.taken)
	}
	return n, nil
}

// arrive reports whether the peer kept within the window.
func (s *muxStream) arrive(piece []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unread.Len()+len(piece) > muxStreamWindow {
		return false
	}
	if !s.begun {
		s.begun = true
		s.mux.begun <- s
	}
	s.unread.Write(piece)
	s.changed.Broadcast()
	return true
}

// confirm reports whether the peer's count is of bytes that were sent.
func (s *muxStream) confirm(count uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if count-s.confirmed > s.sent-s.confirmed {
		return false
	}
	s.confirmed = count
	s.changed.Broadcast()
	return true
}

func (s *muxStream) wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changed.Broadcast()
}
