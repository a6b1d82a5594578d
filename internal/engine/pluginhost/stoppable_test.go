//go:build !js

package pluginhost

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/tetratelabs/wazero"
)

// recursing returns a module whose function "run" takes a depth, runs some instructions, and calls itself twice with one less.
func recursing(first string) []byte {
	const callAgain = "\x20\x00\x41\x01\x6b\x10\x00"
	body := "\x00" + first + "\x20\x00\x04\x40" + callAgain + callAgain + "\x0b\x0b"
	module := []byte(wasmOpening + "\x01\x05\x01\x60\x01\x7f\x00" + "\x03\x02\x01\x00" + "\x07\x07\x01\x03run\x00\x00" + "\x0a")
	return appendSized(module, appendSized([]byte{1}, []byte(body)))
}

func TestRecursionWithoutALoopIsStopped(t *testing.T) {
	const loopNeverEntered = "\x41\x00\x04\x40" + emptyLoop + "\x0b"
	for _, first := range []string{"", loopNeverEntered} {
		wasm, err := makeStoppable(recursing(first))
		if err != nil {
			t.Fatal(err)
		}
		runtime := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfig().WithCloseOnContextDone(true))
		defer runtime.Close(t.Context())
		module, err := runtime.Instantiate(t.Context(), wasm)
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		_, err = module.ExportedFunction("run").Call(ctx, 60) // which would take centuries
		if !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("it ended with %v", err)
		}
	}
}

func FuzzMakeStoppable(f *testing.F) {
	f.Add(recursing(""))
	f.Fuzz(func(t *testing.T, wasm []byte) {
		if out, err := makeStoppable(wasm); err == nil && len(out) > 4*len(wasm) {
			t.Errorf("%d bytes became %d", len(wasm), len(out))
		}
	})
}
