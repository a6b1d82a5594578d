package windowtest

import (
	"os/exec"
	"syscall"
)

// dieWithParent keeps a test that panics from leaving its server behind.
func dieWithParent(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }
