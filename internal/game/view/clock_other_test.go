//go:build !linux

package view_test

import (
	"testing"
	"time"
)

var testsBegan = time.Now()

// threadTime is wall time here, so it needs a quiet machine.
func threadTime(testing.TB) time.Duration { return time.Since(testsBegan) }
