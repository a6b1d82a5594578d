//go:build !js

package pluginhost

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"time"

	"github.com/tetratelabs/wazero"

	"github.com/orrery/orrery/systems/plugin"
)

// Load enables the plugin in a .wasm file or a directory of Go source, and reloads it whenever that changes.
// It returns once the plugin is enabled. Call it between ticks.
func (h *Host) Load(path string) error {
	if err := h.load(path); err != nil {
		return fmt.Errorf("plugin %s: %w", path, err)
	}
	return nil
}

func (h *Host) load(path string) (err error) {
	if err := h.needEngine(); err != nil {
		return err
	}
	// Watching starts first, so that a save during the first build is not missed.
	src, err := openSource(path)
	if err != nil {
		return err
	}
	s := &slot{status: Status{Source: path}}
	in, err := h.prepare(src)
	if err == nil {
		err = h.add(s, in)
	}
	if err != nil {
		src.close()
		return err
	}
	h.watchers.Go(func() { h.watch(s, src) })
	return nil
}

// prepare does the slow part of a load, all of which can happen beside the tick.
func (h *Host) prepare(src *source) (*instance, error) {
	h.options.Cache.turn.Lock()
	defer h.options.Cache.turn.Unlock()
	var wasm []byte
	var err error
	if src.isDir {
		wasm, err = build(h.background, src.path)
	} else {
		wasm, err = os.ReadFile(src.path)
	}
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256(wasm)
	if hash := hex.EncodeToString(sum[:]); hash != src.hash {
		compiled, err := h.engine.compile(h.background, wasm)
		if err != nil {
			return nil, err
		}
		src.keep(hash, compiled)
	}
	in, err := h.startWorker(h.engine, src.compiled, src.hash)
	if err == nil && h.options.Side == plugin.Server {
		in.packed = pack(wasm)
	}
	return in, err
}

func (h *Host) needEngine() (err error) {
	if h.engine == nil {
		h.engine, err = newEngine(h.options.Cache)
	}
	return err
}

// startSent is prepare for what a server has sent.
func (h *Host) startSent(wasm []byte, hash string) (*instance, error) {
	// For its verdict alone: this engine has checks of its own for time and memory.
	if _, err := confine(wasm, memoryLimit); err != nil {
		return nil, err
	}
	h.options.Cache.turn.Lock()
	defer h.options.Cache.turn.Unlock()
	compiled, err := h.engine.compile(h.background, wasm)
	if err != nil {
		return nil, err
	}
	defer compiled.Close(h.background) // a worker goes on running closed code
	return h.startWorker(h.engine, compiled, hash)
}

func (h *Host) startWorker(e *engine, compiled wazero.CompiledModule, hash string) (*instance, error) {
	in := h.newInstance(hash)
	w, err := e.start(compiled, in)
	if err != nil {
		return nil, err
	}
	in.guest = w
	if err := in.describe(); err != nil {
		w.Close()
		return nil, err
	}
	return in, nil
}

func (h *Host) watch(s *slot, src *source) {
	defer src.close()
	const quiet = 100 * time.Millisecond // an editor or a compiler writes a file in several steps
	for src.awaitChange(h.background, quiet) {
		in, err := h.prepare(src)
		select {
		case h.finished <- candidate{s, in, err}:
		case <-h.background.Done():
			if in != nil {
				in.guest.Close()
			}
			return
		}
	}
}
