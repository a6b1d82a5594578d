package pluginhost

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// Bounds on what a client takes from a server.
const (
	MaxSent   = 8        // plugins
	maxModule = 32 << 20 // bytes of one, packed or not
)

// Offer names one of a server's plugins.
type Offer struct {
	Name, Version string
	Hash          string // as in its Status
	Size          int    // bytes to send; zero if it cannot be sent
}

// AppendOffers appends the running plugins, in the order of loading.
func (h *Host) AppendOffers(dst []Offer) []Offer {
	for _, s := range h.slots {
		if in := s.current; in != nil {
			dst = append(dst, Offer{in.name, in.version, in.hash, len(in.packed)})
		}
	}
	return dst
}

// Packed returns what to send of the running plugin with a hash, or nil. The bytes never change.
func (h *Host) Packed(hash string) []byte {
	for _, s := range h.slots {
		if s.current != nil && s.current.hash == hash {
			return s.current.packed
		}
	}
	return nil
}

func pack(wasm []byte) []byte {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1)) // these options cannot fail
	return encoder.EncodeAll(wasm, nil)
}

func unpack(packed []byte, hash string) ([]byte, error) {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(maxModule)) // as in pack
	defer decoder.Close()
	wasm, err := decoder.DecodeAll(packed, nil)
	if err != nil {
		return nil, fmt.Errorf("it came damaged, or takes over %d MiB: %w", maxModule>>20, err)
	}
	if sum := sha256.Sum256(wasm); hex.EncodeToString(sum[:]) != hash {
		return nil, errors.New("it came damaged: its hash is not the one that the server named")
	}
	return wasm, nil
}

// sent is one version of a server's plugin, on its way to running on a client.
type sent struct {
	Offer
	packed  []byte
	started chan candidate // nil until it is being compiled; holds the result
	tried   bool           // it has been enabled, or has failed
}

// Follow brings a client's plugins into line with its server's. It has ask send for each version once, and enables them
// in the server's order. One of the client's own stands in for the server's of that name. Call it between ticks.
// It reports whether any plugin has yet to run.
func (h *Host) Follow(offers []Offer, accept bool, ask func(hash string)) (awaited bool) {
	offers = offers[:min(len(offers), MaxSent)]
	h.slots = slices.DeleteFunc(h.slots, func(s *slot) bool {
		gone := s.sent != nil && !slices.ContainsFunc(offers, func(o Offer) bool { return o.Name == s.sent.Name && o.Size > 0 })
		if gone {
			h.withdraw(s, Unloaded)
		}
		return gone
	})
	for i, offer := range offers {
		if offer.Size <= 0 || slices.ContainsFunc(offers[:i], func(o Offer) bool { return o.Name == offer.Name }) {
			continue
		}
		switch s := h.slotFor(offer); {
		case s.sent == nil:
		case !accept && s.status.State != Refused:
			h.withdraw(s, Refused)
		case accept:
			awaited = h.fetch(s, offer, ask, awaited) || awaited
		}
	}
	return awaited
}

func (h *Host) slotFor(offer Offer) *slot {
	for _, s := range h.slots {
		if s.sent == nil && s.status.Name == offer.Name || s.sent != nil && s.sent.Name == offer.Name {
			return s
		}
	}
	s := &slot{status: Status{Name: line(offer.Name), Version: line(offer.Version), Source: sentSource}, sent: &sent{Offer: Offer{Name: offer.Name}}}
	h.slots = append(h.slots, s)
	return s
}

// withdraw stops a server's plugin, and keeps its bytes in case it is wanted again.
func (h *Host) withdraw(s *slot, state State) {
	h.retire(s)
	h.abandon(s.sent)
	h.report(s, state, "")
}

func (h *Host) abandon(version *sent) {
	if started := version.started; started != nil {
		h.watchers.Go(func() {
			if c := <-started; c.instance != nil {
				c.instance.guest.Close()
			}
		})
	}
	version.started, version.tried = nil, false
}

// fetch takes a version one step on, and reports whether it has further to go.
func (h *Host) fetch(s *slot, offer Offer, ask func(hash string), held bool) (awaited bool) {
	// One version is compiled at a time, however fast a server changes them.
	if s.sent.Offer != offer && (s.sent.started == nil || len(s.sent.started) > 0) {
		h.abandon(s.sent)
		s.sent = &sent{Offer: offer}
		if offer.Size <= maxModule {
			ask(offer.Hash)
		}
	}
	version := s.sent
	if !version.tried && s.current == nil && s.status.State != Fetching {
		h.report(s, Fetching, "")
	}
	switch {
	case version.tried:
	case version.Size > maxModule:
		h.enable(candidate{slot: s, err: fmt.Errorf("it takes over %d MiB", maxModule>>20)})
	case version.started == nil && len(version.packed) == version.Size:
		h.start(s)
	case len(version.started) > 0 && !held:
		h.enable(<-version.started)
	}
	return !version.tried
}

func (h *Host) start(s *slot) {
	offer, packed := s.sent.Offer, s.sent.packed
	started := make(chan candidate, 1)
	s.sent.started = started
	if err := h.needEngine(); err != nil {
		started <- candidate{slot: s, err: err}
		return
	}
	h.watchers.Add(1)
	h.starting.Go(func() {
		defer h.watchers.Done()
		wasm, err := unpack(packed, offer.Hash)
		c := candidate{slot: s, err: err}
		if err == nil {
			c.instance, c.err = h.startSent(wasm, offer.Hash)
		}
		if c.err == nil && c.instance.name != offer.Name {
			c.instance.guest.Close()
			c.instance, c.err = nil, fmt.Errorf("it calls itself %s", c.instance.name)
		}
		started <- c
	})
}

func (h *Host) enable(c candidate) {
	s := c.slot
	s.sent.started, s.sent.tried = nil, true
	if c.instance != nil {
		c.instance.allowance = &allowance{limit: h.timeLimit}
	}
	if s.current != nil || c.err != nil {
		_ = h.reload(c) // the status tells of a failure
	} else if err := h.install(s, c.instance); err != nil {
		h.report(s, Failed, err.Error())
	} else {
		h.report(s, Loaded, "")
		c.instance.drain()
	}
}

// Take adds a piece to the version that Follow has asked for. It passes over any other.
func (h *Host) Take(hash string, offset int, piece []byte) {
	for _, s := range h.slots {
		if v := s.sent; v != nil && v.Hash == hash && offset == len(v.packed) && len(piece) <= min(v.Size, maxModule)-offset {
			v.packed = append(v.packed, piece...)
		}
	}
}

// Wait returns once no server's plugin is being compiled. A run on virtual time calls it between drawn frames.
func (h *Host) Wait() { h.starting.Wait() }
