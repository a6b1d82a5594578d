package transport

import (
	"errors"
	"syscall/js"
	"testing"
	"time"
)

// A WebSocket that opens, sends a frame that is out of order, and like a browser's throws at most close codes.
const strictSocket = `globalThis.WebSocket = class extends EventTarget {
	constructor(url, protocols) {
		super()
		this.protocol = protocols[0]
		setTimeout(() => this.dispatchEvent(new Event("open")))
		setTimeout(() => this.dispatchEvent(Object.assign(new Event("message"), {data: new ArrayBuffer(0)})), 10)
	}
	send() {}
	close(code, reason) {
		if (code != 1000 && (code < 3000 || code > 4999)) throw new Error("InvalidAccessError")
		globalThis.closedWith = code
		setTimeout(() => this.dispatchEvent(Object.assign(new Event("close"), {code, reason, wasClean: true})))
	}
}`

func TestABrokenSocketIsClosedInABrowser(t *testing.T) {
	js.Global().Call("eval", strictSocket)
	conn, err := DialWebSocket(t.Context(), "ws://127.0.0.1/play", func() time.Duration { return 0 })
	if err != nil {
		t.Fatal(err)
	}
	Linger(t.Context(), conn)
	time.Sleep(time.Millisecond) // one thread: this lets every other goroutine run
	if code := js.Global().Get("closedWith"); !errors.Is(conn.Err(), ErrLost) || code.IsUndefined() {
		t.Fatalf("the connection ended with %v, and the socket with %v", conn.Err(), code)
	}
}
