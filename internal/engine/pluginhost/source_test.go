//go:build !js

package pluginhost

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// On Windows, Add waits until pending events are read, so they must be read whatever the loader is doing.
func TestEventsAreReadWhileNobodyAwaitsAChange(t *testing.T) {
	s, err := openSource(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.close()
	var last string
	for i := range 200 {
		last = filepath.Join(s.path, fmt.Sprint(i), "inner")
		if err := os.MkdirAll(last, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(s.path, "main.go"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for len(s.changed) == 0 && ctx.Err() == nil {
		time.Sleep(time.Millisecond)
	}
	if !s.awaitChange(ctx, time.Millisecond) || !slices.Contains(s.watcher.WatchList(), last) {
		t.Fatalf("the change went unseen, or %s is not watched", last)
	}
}
