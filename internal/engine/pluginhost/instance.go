package pluginhost

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Bounds on what one plugin can make the host hold.
const (
	maxSystems       = 256
	maxRegistrations = 10_000 // subscriptions and timers
	maxChainedEvents = 10_000
	maxWarnings      = 32
	maxOpenScans     = 16
	maxJoined        = 2 // components in one query
)

var errReleased = errors.New("the plugin has been released")

// instance is one version of a plugin, and all that it has registered.
type instance struct {
	host                *Host
	slot                *slot // nil until it is enabled
	guest               abi.Worker
	name, version, hash string
	packed              []byte     // its WebAssembly as a server sends it, or nil
	allowance           *allowance // nil unless a server has sent it

	scope   *systems.Scope
	systems map[uint64]systems.Handle
	cancels map[uint64]func()
	timers  map[uint64]*timer
	policy  uint64
	scans   []*scan
	warned  map[string]bool

	running       string      // the full name of its system that is, or empty
	waitingTimers []KeptTimer // of the saved world, while Enable runs

	shapes    map[string]string   // of the components that it reads as they lie
	bindings  map[string]*binding // by alias
	held      map[string]func()   // what releases each of its declarations
	listeners map[string]uint64   // a callback for each message's name

	restores                  bool // it takes abi.Restore
	busy, replaying, released bool
	fault                     error    // a request that broke the protocol or a bound
	queued                    [][]byte // events that came while it was busy
	out, answer               []byte
}

func (h *Host) newInstance(hash string) *instance {
	return &instance{
		host: h, hash: hash,
		systems: map[uint64]systems.Handle{}, cancels: map[uint64]func(){}, timers: map[uint64]*timer{}, warned: map[string]bool{},
		shapes: map[string]string{}, bindings: map[string]*binding{}, held: map[string]func(){}, listeners: map[string]uint64{},
	}
}

// describe learns the plugin's name. It touches nothing of the game, so it may run beside the tick.
func (in *instance) describe() error {
	reply, err := in.guest.Call(abi.Begin(nil, abi.Describe))
	if err != nil {
		return err
	}
	r := abi.NewReader(reply)
	if version := abi.Take[uint32](&r); version != abi.Version {
		return fmt.Errorf("it speaks plugin protocol %d and this program speaks %d: build it again", version, abi.Version)
	}
	in.name, in.version = r.Text(), line(r.Text())
	in.restores = r.Len() > 0 && r.Bool()
	odd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '-' && r != '_' }
	switch {
	case in.name == "" || len(in.name) > 64 || strings.ContainsFunc(in.name, odd):
		return fmt.Errorf("its name, %.70q, must be 1 to 64 letters, digits, '-' or '_'", in.name)
	case strings.EqualFold(in.name, "orrery"):
		return fmt.Errorf("the name %s belongs to the native systems", in.name)
	}
	return r.Err()
}

func (in *instance) begin(op abi.Op) []byte {
	buffer := in.out
	if in.busy { // the plugin may still be reading it
		buffer = nil
	}
	flushes, removed := in.host.options.World.Counts()
	return abi.Put(abi.Begin(buffer, op), abi.Clock{Flushes: flushes, Removed: removed})
}

func (in *instance) invoke(id uint64) []byte { return abi.Put(in.begin(abi.Invoke), id) }

// call runs the plugin's code once, and unloads the plugin if that fails.
func (in *instance) call(message []byte) ([]byte, error) {
	if in.released {
		return nil, errReleased
	}
	in.busy, in.out = true, message
	reply, err := in.allowance.spend(in.guest, message)
	in.busy, in.scans = false, in.scans[:0]
	if in.fault != nil {
		err = in.fault
	}
	if err != nil {
		in.fail(err)
		return nil, err
	}
	return reply, nil
}

// deliver runs a callback that returns nothing: now, or as soon as the plugin's running code has returned.
func (in *instance) deliver(message []byte) {
	if in.busy {
		in.queued = append(in.queued, message)
		return
	}
	_, _ = in.call(message) // call reports a failure
	in.drain()
}

func (in *instance) drain() {
	for i := 0; i < len(in.queued); i++ {
		if i == maxChainedEvents {
			in.fail(fmt.Errorf("its handlers caused more than %d events in a row", maxChainedEvents))
			break
		}
		_, _ = in.call(in.queued[i]) // call reports a failure
	}
	in.queued = slices.Delete(in.queued, 0, len(in.queued))
}

func (in *instance) fail(cause error) {
	s := in.slot
	in.release()
	if s != nil {
		in.host.report(s, Failed, cause.Error())
	}
}

// release ends everything that the plugin registered.
func (in *instance) release() {
	if in.released {
		return
	}
	in.released, in.queued = true, nil
	in.scope.Close()
	for _, cancel := range in.cancels {
		cancel()
	}
	for _, name := range slices.Sorted(maps.Keys(in.held)) {
		in.held[name]()
	}
	in.guest.Close()
	if in.slot != nil {
		in.slot.current = nil
		in.host.updatePolicy()
	}
}

func (in *instance) log(text string) {
	if !in.allowance.mayLog(&text) {
		return
	}
	in.host.options.Commands.Log(slog.LevelInfo, fmt.Sprintf("%s (%v): %s", in.name, in.host.options.Side, printable(text)))
}

// warn logs a mistake once for each key, since a system would repeat it every tick.
func (in *instance) warn(key, text string) {
	if in.firstTime(key) {
		in.log("warning: " + text)
	}
}

func (in *instance) firstTime(key string) bool {
	if in.warned[key] || len(in.warned) == maxWarnings {
		return false
	}
	in.warned[key] = true
	return true
}
