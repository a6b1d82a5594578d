package replay

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/orrery/orrery/internal/engine/disk"
)

// maxUnwritten is the bytes that may wait for a slow disk.
const maxUnwritten = 512 << 20

// file writes a recording as it goes, on a goroutine of its own. A file that
// had the name is only set aside, until the new one is complete. A nil file does nothing.
type file struct {
	path  string
	aside string // where the earlier file waits, if there was one
	out   io.WriteCloser
	done  chan struct{}

	mutex     sync.Mutex
	changed   sync.Cond
	queue     [][]byte
	unwritten int
	total     int64
	closing   bool
	err       error
}

func createFile(path string) *file {
	f := &file{path: path, done: make(chan struct{})}
	f.changed.L = &f.mutex
	if err := f.open(); err != nil {
		f.err = fmt.Errorf("cannot record to %s: %w", path, disk.Cause(err))
		close(f.done)
		return f
	}
	go f.run()
	return f
}

func (f *file) open() error {
	if target, err := filepath.EvalSymlinks(f.path); err == nil {
		f.path = target
	}
	if info, err := os.Stat(f.path); err == nil && info.Mode().IsRegular() {
		// Renaming would get round a file's being read-only.
		old, err := os.OpenFile(f.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		old.Close()
		f.aside = disk.FreeName(f.path + ".previous")
		if os.Rename(f.path, f.aside) != nil {
			return errors.New("the file that is there cannot be set aside")
		}
	}
	// Read and write, since opening a pipe only to write would wait for its reader.
	out, err := os.OpenFile(f.path, os.O_RDWR|os.O_CREATE, 0o666)
	f.out = out
	if err != nil && f.aside != "" {
		_ = os.Rename(f.aside, f.path) // at worst it stays aside
	}
	return err
}

func (f *file) write(data []byte) {
	if f == nil {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	switch {
	case f.err != nil:
	case f.unwritten > maxUnwritten:
		f.fail(errors.New("the disk cannot keep up"))
	case f.total+int64(len(data)) > maxFile:
		f.fail(fmt.Errorf("it has reached the limit of %d GiB", maxFile>>30))
	default:
		f.queue, f.unwritten, f.total = append(f.queue, data), f.unwritten+len(data), f.total+int64(len(data))
		f.changed.Signal()
	}
}

// size returns the bytes that have been handed to it.
func (f *file) size() int64 {
	if f == nil {
		return 0
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.total
}

func (f *file) stop(why error) {
	if f != nil {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.fail(why)
	}
}

func (f *file) fail(why error) {
	if f.err == nil {
		f.err = fmt.Errorf("recording to %s has stopped: %w", f.path, disk.Cause(why))
		f.changed.Signal()
	}
}

func (f *file) run() {
	defer close(f.done)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for f.err == nil && (len(f.queue) > 0 || !f.closing) {
		if len(f.queue) == 0 {
			f.changed.Wait()
			continue
		}
		data := f.queue[0]
		f.queue[0], f.queue, f.unwritten = nil, f.queue[1:], f.unwritten-len(data)
		out := f.out
		f.mutex.Unlock()
		_, err := out.Write(data)
		f.mutex.Lock()
		if err != nil {
			f.fail(err)
		}
	}
	if synced, ok := f.out.(*os.File); ok && f.aside != "" {
		_ = synced.Sync() // before the earlier file goes; a write that failed has been seen, or Close tells
	}
	if err := f.out.Close(); err != nil {
		f.fail(err)
	}
	f.queue = nil
	f.settle()
}

// settle lets the earlier file go, or after a failure gives it its name back.
func (f *file) settle() {
	switch partial := disk.FreeName(f.path + ".partial"); {
	case f.aside == "":
	case f.err == nil:
		_ = os.Remove(f.aside) // a file too many harms nothing
	case os.Rename(f.path, partial) == nil && os.Rename(f.aside, f.path) == nil:
		f.err = fmt.Errorf("%w; the earlier file is as it was, and the new part is in %s", f.err, partial)
	default:
		f.err = fmt.Errorf("%w; the earlier file is in %s", f.err, f.aside)
	}
}

func (f *file) problem() error {
	if f == nil {
		return nil
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return f.err
}

func (f *file) close() {
	if f != nil {
		f.mutex.Lock()
		f.closing = true
		f.changed.Signal()
		f.mutex.Unlock()
		<-f.done
	}
}
