//go:build !js

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// endings are the signals that ask a program to end. Under nohup, a hang-up is not one.
func endings() []os.Signal {
	if signal.Ignored(syscall.SIGHUP) {
		return []os.Signal{os.Interrupt, syscall.SIGTERM}
	}
	return []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP}
}
