//go:build chipmunk && cgo

package chipmunk_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/orrery/orrery/physics/chipmunk"
)

// The banner is printed once in a process, so the test needs a new one.
func TestBannerStaysOffStdout(t *testing.T) {
	const child = "ORRERY_BANNER_TEST"
	if os.Getenv(child) != "" {
		engine, err := chipmunk.New()
		if err != nil {
			t.Fatal(err)
		}
		engine.NewScene().Step(1)
		fmt.Println(engine.Name())
		return
	}
	// C holds back output to a pipe unless told not to, and Go exits without flushing it.
	command := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	if stdbuf, err := exec.LookPath("stdbuf"); err == nil {
		command = exec.Command(stdbuf, append([]string{"-o0"}, command.Args...)...)
	}
	command.Env = append(os.Environ(), child+"=1")
	output, err := command.Output()
	if want := "chipmunk\nPASS\n"; err != nil || !strings.HasPrefix(string(output), want) {
		t.Errorf("stdout is %q, error %v", output, err)
	}
}
