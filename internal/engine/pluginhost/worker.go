//go:build !js

package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"strings"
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

// capture keeps the start of what is written to it.
type capture []byte

func (c *capture) Write(p []byte) (int, error) {
	const limit = 16 << 10
	*c = append(*c, p[:min(len(p), limit-len(*c))]...)
	return len(p), nil
}

func (e *engine) start(compiled wazero.CompiledModule, in *instance) (*worker, error) {
	w := &worker{instance: in}
	w.ctx, w.cancel = context.WithCancel(context.WithValue(context.Background(), workerKey{}, w))
	config := wazero.NewModuleConfig().WithName("").WithStartFunctions("_initialize").WithStdout(&w.output).WithStderr(&w.output)

	// Starting up holds no tick back, so it may take longer than a call.
	limit := max(in.host.options.TimeLimit, 5*time.Second)
	w.watchdog = time.AfterFunc(limit, w.cancel)
	module, err := e.runtime.InstantiateModule(w.ctx, compiled, config)
	if inTime := w.watchdog.Stop(); err != nil || !inTime {
		w.cancel()
		return nil, w.explain(err, inTime, limit)
	}
	w.module, w.entry = module, module.ExportedFunction(abi.Call)
	return w, nil
}

func (w *worker) call(message []byte) ([]byte, error) {
	w.message, w.stack[0] = message, uint64(len(message))
	limit := w.instance.host.options.TimeLimit
	w.watchdog.Reset(limit)
	err := w.entry.CallWithStack(w.ctx, w.stack[:])
	if inTime := w.watchdog.Stop(); err != nil || !inTime {
		return nil, w.explain(err, inTime, limit)
	}
	if len(w.output) > 0 && w.instance.busy {
		w.instance.log(strings.TrimSuffix(string(w.output), "\n"))
		w.output = w.output[:0]
	}
	return view(w.module, w.stack[0]>>32, w.stack[0]), nil
}

// explain finds out why a call failed. The Go runtime in the worker writes that out before it exits.
func (w *worker) explain(err error, inTime bool, limit time.Duration) error {
	output := string(w.output)
	switch {
	case !inTime:
		return fmt.Errorf("it ran for more than %v without returning", limit)
	case strings.Contains(output, "runtime: out of memory") || strings.Contains(output, "fatal error: out of memory"):
		return fmt.Errorf("it passed its memory limit of %d MiB", w.instance.host.options.MemoryLimit>>20)
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	for _, opening := range []string{"panic: ", "fatal error: "} {
		if i := strings.Index(output, opening); i >= 0 {
			cause, _, _ = strings.Cut(output[i:], "\n")
			return errors.New(cause + crashSite(output[i:]))
		}
	}
	return errors.New(cause)
}

// crashSite picks the plugin's own innermost line out of a Go stack trace.
func crashSite(trace string) string {
	for line := range strings.Lines(trace) {
		if !strings.HasPrefix(line, "\t") || !strings.Contains(line, ".go:") ||
			strings.Contains(line, "runtime/") || strings.Contains(line, "/systems/plugin/") {
			continue
		}
		site, _, _ := strings.Cut(line[strings.LastIndexAny(line, "/\t")+1:], " ")
		return " (" + strings.TrimSpace(site) + ")"
	}
	return ""
}

func (w *worker) close() {
	_ = w.module.Close(context.Background()) // it only frees memory
	w.cancel()
}
