package main

import (
	"testing"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/stored"
	"github.com/orrery/orrery/internal/engine/world"
)

func TestAStateOfVersion1OpensWhole(t *testing.T) {
	s := stored.Resume(t, opaque.Open((*opaque.Of[world.Game])(game)), "", "testdata/state1")
	stored.Expect(t, s.World, "testdata/state1.seen", 0)
}
