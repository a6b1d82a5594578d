//go:build !chipmunk || !cgo

package chipmunk_test

import (
	"strings"
	"testing"

	"github.com/orrery/orrery/physics/chipmunk"
)

func TestErrorSaysHowToGetIt(t *testing.T) {
	engine, err := chipmunk.New()
	if engine != nil || err == nil || !strings.Contains(err.Error(), "-tags chipmunk") {
		t.Errorf("got %v, %v", engine, err)
	}
}
