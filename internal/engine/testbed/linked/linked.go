// Package linked runs a plugin in a test's own process, which spares the test the seconds that building WebAssembly takes.
package linked

import (
	"fmt"

	"github.com/orrery/orrery/systems/plugin"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Host is a pluginhost.Host, whose own tests use this package.
type Host interface {
	Attach(source string, start func(abi.Host) abi.Worker) error
}

// Link enables a plugin between two ticks. A linked plugin of the same name is its predecessor.
func Link(host Host, p plugin.Plugin) error {
	return host.Attach("(linked)", func(serve abi.Host) abi.Worker { return worker{plugin.Serve(p, serve)} })
}

type worker struct{ guest abi.Guest }

func (w worker) Call(message []byte) (reply []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	return w.guest(message), nil
}

func (worker) Close() {}
