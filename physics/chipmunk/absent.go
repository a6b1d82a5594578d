//go:build !chipmunk || !cgo

package chipmunk

import (
	"errors"

	"github.com/orrery/orrery/physics"
)

// New returns the Chipmunk2D engine, or an error that says how to get a build with it.
func New() (physics.Engine, error) {
	return nil, errors.New("this build has no Chipmunk2D engine: install the library " +
		"(on Debian, apt install libchipmunk-dev) and build with CGO_ENABLED=1 go build -tags chipmunk")
}
