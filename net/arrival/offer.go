package arrival

import (
	"errors"
	"fmt"
	"runtime/debug"
)

// Kind groups work that costs about the same. The caller numbers them.
type Kind uint8

// Outcome is how an offer was resolved.
type Outcome uint8

const (
	// Admitted means that Admit finished.
	Admitted Outcome = iota + 1
	// Cancelled means that it was cancelled, cleared or offered again.
	Cancelled
	// Failed means an error, a panic or a parent that never came.
	Failed
)

var (
	// ErrNoParent means that an ancestor is neither present nor waiting.
	ErrNoParent = errors.New("its parent has not arrived")
	// ErrCycle means that something is its own ancestor.
	ErrCycle = errors.New("it is inside itself")
	// ErrNotOffered is what Require gives for a key that is neither present nor waiting.
	ErrNotOffered = errors.New("it has not been offered")

	errAdmitting = errors.New("it is required by its own admission")
	errCancelled = errors.New("it was cancelled")
)

// Offer is something that wants to enter the world. K names things, and its zero
// value names nothing. V is the state that updates merge into.
type Offer[K comparable, V any] struct {
	Key      K
	Parent   K // must be in the world first; zero for none
	Kind     Kind
	Position [2]float64 // given to Host.Distance, with Parent
	Value    V

	// Prepare, if set, runs on a worker before Admit, and leaves its result in
	// variables that the two share. The payload is nil except for Defer.
	Prepare func(payload []byte) error
	// Admit adds the thing to the world, with the newest Value. Until it reports
	// done it is called again, each call being one slice of the budget.
	Admit func(value *V) (done bool, err error)
	// Done, if set, is called exactly once; err is the cause of a failure. It is the
	// place to undo an unfinished Admit. After Cancelled, Prepare may still be running.
	Done func(outcome Outcome, err error)
}

// Payload is a run of bits in a buffer that the caller is about to reuse. Bits
// count from the lowest of each byte.
type Payload struct {
	Buffer []byte
	Offset int // bits to skip
	Bits   int
}

// Bytes returns the Payload that is all of a buffer.
func Bytes(buffer []byte) Payload { return Payload{Buffer: buffer, Bits: 8 * len(buffer)} }

// clone moves the bits to the start of a new buffer, and pads it with zeros.
func (p Payload) clone() ([]byte, error) {
	if p.Offset < 0 || p.Bits < 0 || p.Bits > 8*len(p.Buffer)-p.Offset {
		return nil, fmt.Errorf("a payload of %d bits at bit %d does not fit in its %d bytes", p.Bits, p.Offset, len(p.Buffer))
	}
	owned := make([]byte, (p.Bits+7)/8)
	source, shift := p.Buffer[p.Offset/8:], p.Offset%8
	copy(owned, source)
	for i := 0; shift > 0 && i < len(owned); i++ {
		owned[i] >>= shift
		if i+1 < len(source) {
			owned[i] |= source[i+1] << (8 - shift)
		}
	}
	if tail := p.Bits % 8; tail > 0 {
		owned[len(owned)-1] &= 1<<tail - 1
	}
	return owned, nil
}

// guard runs the caller's code, and turns a panic into an error.
func guard(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return run()
}
