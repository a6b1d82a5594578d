package app

import (
	"fmt"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/orrery/orrery/internal/engine/world"
)

// quietTime is how long a file must rest before it is read: editors save in several steps.
const quietTime = 150 * time.Millisecond

// watcher reads a scenario file again each time that it is saved.
type watcher struct {
	game   *world.Game
	events *fsnotify.Watcher
	latest atomic.Pointer[reading]
	done   chan struct{}
}

type reading struct {
	scenario *world.Scenario
	err      error
}

// watch starts to watch a file. It fails where there is no file system to watch, as in a browser.
func watch(game *world.Game, path string) (*watcher, error) {
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, fmt.Errorf("watch scenario: %w", err)
	}
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("watch %s: %w", path, err)
	}
	// Many editors save by renaming a new file over the old, which would end a watch on the file itself.
	if err := events.Add(filepath.Dir(target)); err != nil {
		events.Close()
		return nil, fmt.Errorf("watch %s: %w", path, err)
	}
	w := &watcher{game: game, events: events, done: make(chan struct{})}
	go w.run(path, filepath.Base(target))
	return w, nil
}

func (w *watcher) run(path, base string) {
	defer close(w.done)
	var quiet <-chan time.Time
	for {
		select {
		case event, open := <-w.events.Events:
			if !open {
				return
			}
			if filepath.Base(event.Name) == base && event.Op != fsnotify.Chmod {
				quiet = time.After(quietTime)
			}
		case _, open := <-w.events.Errors:
			if !open {
				return
			}
			quiet = time.After(quietTime) // events were lost, and a save may be among them
		case <-quiet:
			s, err := w.game.Scenario(path)
			w.latest.Store(&reading{s, err})
		}
	}
}

// Poll returns the scenario that was last saved, or what is wrong with it, once.
// With nothing new, or on a nil watcher, it returns nil, nil. It never blocks.
func (w *watcher) Poll() (*world.Scenario, error) {
	if w == nil {
		return nil, nil
	}
	if saved := w.latest.Swap(nil); saved != nil {
		return saved.scenario, saved.err
	}
	return nil, nil
}

// Close stops watching. A nil watcher has nothing to stop.
func (w *watcher) Close() error {
	if w == nil {
		return nil
	}
	err := w.events.Close()
	<-w.done
	return err
}
