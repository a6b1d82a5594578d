//go:build !js

package pluginhost

import (
	"context"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/orrery/orrery/systems/plugin/abi"
)

// worker is a plugin that runs as WebAssembly.
type worker struct {
	instance *instance
	module   api.Module
	entry    api.Function

	ctx      context.Context // cancelled by the watchdog, which stops the running code
	cancel   context.CancelFunc
	watchdog *time.Timer

	message []byte
	stack   [1]uint64
	output  capture // stdout and stderr, since the last call
}

func (e *engine) start(compiled wazero.CompiledModule, in *instance) (*worker, error) {
	w := &worker{instance: in}
	w.ctx, w.cancel = context.WithCancel(context.WithValue(context.Background(), workerKey{}, w))
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStdout(&w.output).WithStderr(&w.output)

	limit := max(in.host.timeLimit, startLimit)
	w.watchdog = time.AfterFunc(limit, w.cancel)
	module, err := e.runtime.InstantiateModule(w.ctx, compiled, config)
	if inTime := w.watchdog.Stop(); err != nil || !inTime {
		w.cancel()
		return nil, w.output.explain(err, inTime, limit)
	}
	w.module, w.entry = module, module.ExportedFunction(abi.Call)
	return w, nil
}

func (w *worker) Call(message []byte) ([]byte, error) {
	w.message, w.stack[0] = message, uint64(len(message))
	limit := w.instance.host.timeLimit
	w.watchdog.Reset(limit)
	err := w.entry.CallWithStack(w.ctx, w.stack[:])
	if inTime := w.watchdog.Stop(); err != nil || !inTime {
		return nil, w.output.explain(err, inTime, limit)
	}
	w.output.pass(w.instance)
	return window(w.module, w.stack[0]>>32, w.stack[0]), nil
}

func (w *worker) Close() {
	_ = w.module.Close(context.Background()) // it only frees memory
	w.cancel()
}
