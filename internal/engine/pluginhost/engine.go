//go:build !js

package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/orrery/orrery/systems/plugin/abi"
)

// Cache lets hosts that load the same plugins, such as a client and its embedded server, compile each version once.
type Cache struct {
	turn sync.Mutex // held through a build, so that the second host finds the first one's work
	code wazero.CompilationCache
}

func newCache() *Cache { return &Cache{code: wazero.NewCompilationCache()} }

// engine compiles and starts workers. It gives them no files, no sockets and no real clock.
type engine struct{ runtime wazero.Runtime }

func newEngine(cache *Cache) (*engine, error) {
	ctx := context.Background()
	// Without the check for a done context, an endless loop would hang the host's next garbage collection.
	config := wazero.NewRuntimeConfig().WithCloseOnContextDone(true).WithMemoryLimitPages(memoryLimit / wasmPage)
	e := &engine{wazero.NewRuntimeWithConfig(ctx, config.WithCompilationCache(cache.code))}

	const i32 = api.ValueTypeI32
	_, wasiErr := wasi_snapshot_preview1.Instantiate(ctx, e.runtime)
	_, err := e.runtime.NewHostModuleBuilder(abi.Module).
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(receive), []api.ValueType{i32, i32}, nil).Export(abi.Receive).
		NewFunctionBuilder().WithGoModuleFunction(api.GoModuleFunc(request), []api.ValueType{i32, i32, i32, i32}, []api.ValueType{i32}).Export(abi.Request).
		Instantiate(ctx)
	err = errors.Join(wasiErr, err)
	if err != nil {
		e.close()
		return nil, fmt.Errorf("start the plugin worker: %w", err)
	}
	return e, nil
}

func (e *engine) close() { _ = e.runtime.Close(context.Background()) } // it only frees memory

func (e *engine) compile(ctx context.Context, wasm []byte) (wazero.CompiledModule, error) {
	if len(wasm) == 0 {
		return nil, errors.New("the file is empty")
	}
	wasm, err := makeStoppable(wasm)
	if err != nil {
		return nil, fmt.Errorf("the file is not whole, valid WebAssembly, as Go builds it: %w", err)
	}
	// Half the processors stay free for the game.
	compiled, err := e.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, max(1, runtime.GOMAXPROCS(0)/2)), wasm)
	if err != nil {
		return nil, fmt.Errorf("the file is not whole, valid WebAssembly: %w", err)
	}
	switch exports := compiled.ExportedFunctions(); {
	case exports[abi.Call] == nil || len(compiled.ExportedMemories()) == 0:
		err = errors.New("the file is WebAssembly, but not a plugin: it does not import systems/plugin")
	case exports["_initialize"] == nil:
		err = errors.New("the file was built without -buildmode=c-shared")
	}
	if err != nil {
		return nil, errors.Join(err, compiled.Close(ctx))
	}
	return compiled, nil
}

type workerKey struct{}

func receive(ctx context.Context, module api.Module, stack []uint64) {
	if w, ok := ctx.Value(workerKey{}).(*worker); ok {
		copy(window(module, stack[0], stack[1]), w.message)
	}
}

func request(ctx context.Context, module api.Module, stack []uint64) {
	if w, ok := ctx.Value(workerKey{}).(*worker); ok {
		stack[0] = uint64(w.instance.serve(window(module, stack[0], stack[1]), window(module, stack[2], stack[3])))
	}
}

// window returns a part of a worker's memory, or nothing if that is out of range.
func window(module api.Module, address, length uint64) []byte {
	b, _ := module.Memory().Read(uint32(address), uint32(length))
	return b
}
