// Package windowtest gives tests a real window.
//
// [Window] draws in this process, and [Display] is for a child process that opens
// its own. Both start Xvfb if there is no display. Where there is neither they
// skip the test and say why, unless CI is "true": then the test fails.
package windowtest

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
)

// Display returns the value of DISPLAY under which a window can open until the test ends.
func Display(t testing.TB) string {
	t.Helper()
	name, stop, err := openDisplay()
	if err != nil {
		skip(t, err)
	}
	t.Cleanup(stop)
	return name
}

func skip(t testing.TB, why error) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs a window, and CI may not skip it: %v", why)
	}
	t.Skipf("this test needs a window: %v", why)
}

func openDisplay() (name string, stop func(), err error) {
	name = os.Getenv("DISPLAY")
	if name != "" || runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		return name, func() {}, nil
	}
	// Xvfb picks a free display, and prints its number once it is ready.
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset")
	dieWithParent(xvfb)
	out, err := xvfb.StdoutPipe()
	if err == nil {
		err = xvfb.Start()
	}
	if err != nil {
		return "", nil, fmt.Errorf("there is no display, and Xvfb does not start: %w", err)
	}
	stop = func() {
		_ = xvfb.Process.Signal(os.Interrupt) // it may have ended already
		_ = xvfb.Wait()
	}
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		stop()
		return "", nil, fmt.Errorf("there is no display, and Xvfb ended before it was ready: %w", err)
	}
	return ":" + strings.TrimSpace(number), stop, nil
}
