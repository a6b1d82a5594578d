package pluginhost

import (
	"errors"
	"fmt"
	"syscall/js"
	"time"
)

// Cache holds nothing in a browser.
type Cache struct{}

func newCache() *Cache { return &Cache{} }

// engine is the browser's own, which the page offers as orrery.startPlugin.
type engine struct{}

func (*engine) close()          {}
func (*Host) needEngine() error { return nil }

// Load fails in a browser, which has no files.
func (h *Host) Load(path string) error {
	return fmt.Errorf("plugin %s: a browser runs only plugins that are linked in, or that its server sends", path)
}

// worker is a plugin that runs as WebAssembly beside the client's, with a memory of its own.
type worker struct {
	instance *instance
	module   js.Value
	serve    js.Func
	output   capture

	request, reply, answer []byte
}

func (h *Host) startSent(wasm []byte, hash string) (*instance, error) {
	page := js.Global().Get("orrery")
	if !page.Truthy() {
		return nil, errors.New("this page cannot run plugins")
	}
	confined, err := confine(wasm, memoryLimit)
	if err != nil {
		return nil, err
	}
	w := &worker{instance: h.newInstance(hash)}
	w.serve, w.instance.guest = js.FuncOf(w.answerRequest), w
	started := make(chan js.Value, 1)
	done := js.FuncOf(func(_ js.Value, results []js.Value) any {
		started <- results[0]
		return nil
	})
	defer done.Release()
	limit := max(h.timeLimit, startLimit)
	page.Call("startPlugin", toJS(confined), w.serve, limit.Milliseconds()).Call("then", done)
	w.module = <-started
	err = w.settle(limit)
	if err == nil {
		err = w.instance.describe()
	}
	if err != nil {
		w.Close()
		return nil, err
	}
	return w.instance, nil
}

func toJS(data []byte) js.Value {
	array := js.Global().Get("Uint8Array").New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// fromJS copies so many bytes of an array into the memory of a buffer.
func fromJS(buffer []byte, array js.Value, length int) []byte {
	buffer = append(buffer[:0], make([]byte, length)...)
	js.CopyBytesToGo(buffer, array)
	return buffer
}

// answerRequest takes the request and the reply buffer, which lie in the plugin's memory, and their lengths.
func (w *worker) answerRequest(_ js.Value, arguments []js.Value) any {
	const longest = 4 << 20
	w.request = fromJS(w.request, arguments[0], min(arguments[1].Int(), longest))
	room := min(arguments[3].Int(), longest)
	if len(w.reply) < room {
		w.reply = make([]byte, room)
	}
	if len(w.instance.scans) > 0 { // the host looks for writes to the last chunk
		js.CopyBytesToGo(w.reply[:min(room, len(w.instance.scans[len(w.instance.scans)-1].sent))], arguments[2])
	}
	return js.CopyBytesToJS(arguments[2], w.reply[:w.instance.serve(w.request, w.reply[:room])])
}

func (w *worker) Call(message []byte) ([]byte, error) {
	limit := w.instance.host.timeLimit
	reply := w.module.Call("call", toJS(message), limit.Milliseconds())
	if reply.IsNull() || w.module.Get("printed").Bool() {
		if err := w.settle(limit); err != nil {
			return nil, err
		}
	}
	w.answer = fromJS(w.answer, reply, reply.Length())
	return w.answer, nil
}

// settle takes what the plugin has printed, and says why it has stopped, if it has.
func (w *worker) settle(limit time.Duration) error {
	_, _ = w.output.Write([]byte(w.module.Call("takeOutput").String()))
	if failure := w.module.Get("failure").String(); failure != "" {
		return w.output.explain(errors.New(failure), !w.module.Get("late").Bool(), limit)
	}
	w.output.pass(w.instance)
	return nil
}

func (w *worker) Close() { w.serve.Release() }
