package rebuild

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

// quietTime is how long the source must rest before it is built: editors save in several steps.
const quietTime = 50 * time.Millisecond

// source is the main package of the running program.
type source struct {
	folder string
	flags  []string // of go build, as this program was built
}

// outcome is news of a build. With no program and no error, one has begun.
type outcome struct {
	program string
	savedAt time.Time
	err     error
}

func findSource(ctx context.Context) (*source, error) {
	info, known := debug.ReadBuildInfo()
	if !known {
		return nil, errors.New("this program does not say what it was built from")
	}
	s := &source{folder: mainFolder()}
	for _, setting := range info.Settings {
		// These decide which packages the build cache already has.
		if slices.Contains([]string{"-tags", "-trimpath", "-race", "-gcflags"}, setting.Key) {
			s.flags = append(s.flags, setting.Key+"="+setting.Value)
		}
	}
	if s.folder != "" {
		return s, nil
	}
	folder, err := s.runGo(ctx, "list", "-find", "-f", "{{.Dir}}", info.Path)
	if err != nil {
		return nil, fmt.Errorf("run it inside the module of %s: %w", info.Path, err)
	}
	s.folder = strings.TrimSpace(folder)
	return s, nil
}

// mainFolder returns where main.main was compiled from, if that is on this machine. The caller must be on its goroutine.
func mainFolder() string {
	callers := make([]uintptr, 64)
	frames := runtime.CallersFrames(callers[:runtime.Callers(0, callers)])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if frame.Function != "main.main" || !filepath.IsAbs(frame.File) {
			continue
		}
		if _, err := os.Stat(frame.File); err == nil {
			return filepath.Dir(frame.File)
		}
	}
	return ""
}

func (s *source) runGo(ctx context.Context, verb string, arguments ...string) (string, error) {
	var said bytes.Buffer
	command := exec.CommandContext(ctx, "go", slices.Concat([]string{verb}, s.flags, arguments)...)
	command.Dir, command.Stderr = s.folder, &said
	command.WaitDelay = time.Second
	out, err := command.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("it needs the go command on the PATH")
	case err != nil && said.Len() > 0:
		lines := strings.Split(strings.TrimSpace(said.String()), "\n")
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, "# ") })
		return "", errors.New(strings.Join(lines, "\n"))
	}
	return string(out), err
}

// localFiles lists a folder for each package that is not from the module cache, its go.mod, and each file that it embeds.
const localFiles = `{{with .Module}}{{if or .Main (and .Replace (not .Replace.Version))}}{{$.Dir}}/
{{.GoMod}}
{{range $.EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}{{end}}`

// watcher builds a source again and again.
type watcher struct {
	*source
	events *fsnotify.Watcher
	others map[string]bool // the files that count, though they are not Go
	news   chan outcome
}

// watch builds the source into a folder each time that it is saved, until ctx ends. It then closes the channel.
func (s *source) watch(ctx context.Context, folder, programName string) (<-chan outcome, error) {
	// The buffer holds what is saved during a build.
	events, err := fsnotify.NewBufferedWatcher(1 << 12)
	if err != nil {
		return nil, err
	}
	w := &watcher{source: s, events: events, news: make(chan outcome)}
	err = w.followImports(ctx)
	if err != nil {
		events.Close()
		return nil, err
	}
	go func() {
		defer close(w.news)
		defer events.Close()
		for count := 1; ctx.Err() == nil; count++ {
			w.buildOnce(ctx, filepath.Join(folder, "build"+strconv.Itoa(count), programName))
		}
	}()
	return w.news, nil
}

func (w *watcher) followImports(ctx context.Context) error {
	listing, err := w.runGo(ctx, "list", "-e", "-deps", "-f", localFiles, ".")
	if err != nil {
		return err
	}
	w.others = map[string]bool{}
	for line := range strings.Lines(listing) {
		path := strings.TrimRight(line, "\r\n")
		if path == "" {
			continue
		}
		w.others[filepath.Clean(path)] = true
		// Many editors save by renaming a new file over the old, which would end a watch on the file itself.
		err := w.events.Add(filepath.Dir(path))
		if err != nil {
			return fmt.Errorf("cannot watch %s: %w", path, err)
		}
	}
	return nil
}

func (w *watcher) buildOnce(ctx context.Context, program string) {
	savedAt := w.awaitSave(ctx)
	if ctx.Err() != nil {
		return
	}
	w.news <- outcome{}
	// Debugging data is slow to link, and a panic's trace does without it.
	_, err := w.runGo(ctx, "build", "-buildvcs=false", "-ldflags=-s -w", "-o", program, ".")
	if ctx.Err() != nil {
		return
	}
	w.news <- outcome{program, savedAt, err}
	_ = w.followImports(ctx) // what was watched still is, and the next build tells what is wrong
}

// awaitSave returns once the source has changed and then been left alone, with the time of the last change.
func (w *watcher) awaitSave(ctx context.Context) (savedAt time.Time) {
	var settled <-chan time.Time
	for {
		select {
		case event := <-w.events.Events:
			if event.Op == fsnotify.Chmod || !w.concerns(event.Name) {
				continue
			}
		case err := <-w.events.Errors:
			if !errors.Is(err, fsnotify.ErrEventOverflow) { // a save may be among the events that were lost
				continue
			}
		case <-settled:
			return savedAt
		case <-ctx.Done():
			return savedAt
		}
		savedAt, settled = time.Now(), time.After(quietTime)
	}
}

func (w *watcher) concerns(path string) bool {
	name := filepath.Base(path)
	isGo := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !strings.HasPrefix(name, ".")
	return isGo || w.others[filepath.Clean(path)]
}
