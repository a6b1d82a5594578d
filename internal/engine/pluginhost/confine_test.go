package pluginhost

import (
	"testing"

	"github.com/tetratelabs/wazero"
)

// endless is a module that imports receive, has a memory and a global, and one function that loops for ever.
const endless = "\x00asm\x01\x00\x00\x00" + "\x01\x09\x02\x60\x02\x7f\x7f\x00\x60\x00\x00" + "\x02\x12\x01\x06orrery\x07receive\x00\x00" + "\x03\x02\x01\x01" +
	"\x05\x03\x01\x00\x01" + "\x06\x06\x01\x7f\x01\x41\x00\x0b" + "\x07\x07\x01\x03run\x00\x01" + "\x0a\x09\x01\x07\x00\x03\x40\x0c\x00\x0b\x0b"

func TestAConfinedLoopCallsTheHostAndItsMemoryIsBounded(t *testing.T) {
	confined, err := confine([]byte(endless), 3*wasmPage)
	if err != nil {
		t.Fatal(err)
	}
	runtime, calls := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter()), 0
	defer runtime.Close(t.Context())
	_, err = runtime.NewHostModuleBuilder("orrery").NewFunctionBuilder().WithFunc(func(uint32, uint32) {
		if calls++; calls == 3 {
			panic("stopped")
		}
	}).Export("receive").Instantiate(t.Context())
	module, moduleErr := runtime.Instantiate(t.Context(), confined)
	if err != nil || moduleErr != nil {
		t.Fatal(err, moduleErr)
	}
	_, err = module.ExportedFunction("run").Call(t.Context())
	if _, grew := module.Memory().Grow(3); err == nil || calls != 3 || grew {
		t.Errorf("after %d calls: %v; it grew past its limit: %v", calls, err, grew)
	}
}

func FuzzConfine(f *testing.F) {
	f.Add([]byte(endless))
	f.Fuzz(func(t *testing.T, wasm []byte) {
		if confined, err := confine(wasm, 1<<20); err == nil && len(confined) > 64*len(wasm)+64 {
			t.Errorf("%d bytes became %d", len(wasm), len(confined))
		}
	})
}
