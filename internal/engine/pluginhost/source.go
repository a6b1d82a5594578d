//go:build !js

package pluginhost

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
	"github.com/tetratelabs/wazero"
)

// source is a watched file or directory, and what was last compiled from it.
type source struct {
	path    string
	isDir   bool
	watcher *fsnotify.Watcher
	changed chan struct{} // a file that matters was touched
	grown   chan struct{} // there may be a new folder to watch

	hash     string
	compiled wazero.CompiledModule
}

func openSource(path string) (*source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	s := &source{isDir: info.IsDir(), changed: make(chan struct{}, 1), grown: make(chan struct{}, 1)}
	s.path, err = filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	s.path, err = filepath.EvalSymlinks(s.path)
	if err != nil {
		return nil, err
	}
	s.watcher, err = fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch for changes: %w", err)
	}
	go s.drain()
	if s.isDir {
		err = s.watchTree()
	} else {
		err = s.watcher.Add(filepath.Dir(s.path)) // a watch on the file itself would not outlive its replacement
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("watch for changes: %w", err)
	}
	return s, nil
}

func (s *source) watchTree() error {
	return filepath.WalkDir(s.path, func(path string, d fs.DirEntry, err error) error {
		switch {
		case path != s.path && errors.Is(err, fs.ErrNotExist): // an editor's scratch folder
			return nil
		case err != nil || !d.IsDir():
			return err
		case path != s.path && strings.HasPrefix(d.Name(), "."):
			return fs.SkipDir
		}
		return s.watcher.Add(path)
	})
}

// drain reads the watcher until it is closed. It never calls Add, which on
// Windows waits for the goroutine that is trying to hand over the next event.
func (s *source) drain() {
	for {
		select {
		case event, open := <-s.watcher.Events:
			if !open {
				return
			}
			if s.isDir && event.Has(fsnotify.Create) {
				signal(s.grown)
			}
			if event.Op != fsnotify.Chmod && s.concerns(event.Name) {
				signal(s.changed)
			}
		case err := <-s.watcher.Errors:
			if errors.Is(err, fsnotify.ErrEventOverflow) { // the lost events may have been anything
				if s.isDir {
					signal(s.grown)
				}
				signal(s.changed)
			}
		}
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// awaitChange returns true once the source has changed and then been left alone for a while.
func (s *source) awaitChange(ctx context.Context, quiet time.Duration) bool {
	var settled <-chan time.Time
	for {
		select {
		case <-s.grown:
			_ = s.watchTree() // what cannot be watched now is tried again with the next new file
		case <-s.changed:
			settled = time.After(quiet)
		case <-settled:
			return true
		case <-ctx.Done():
			return false
		}
	}
}

func (s *source) concerns(path string) bool {
	if !s.isDir {
		return path == s.path
	}
	name := filepath.Base(path)
	return name == "go.mod" || name == "go.sum" ||
		strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, ".")
}

// keep swaps the compiled code. Workers that run the old code go on running it.
func (s *source) keep(hash string, compiled wazero.CompiledModule) {
	if s.compiled != nil {
		_ = s.compiled.Close(context.Background()) // it only frees memory
	}
	s.hash, s.compiled = hash, compiled
}

func (s *source) close() {
	_ = s.watcher.Close() // nothing is left to watch either way
	s.keep("", nil)
}
