// Package rebuild is --watch: it builds a game again when its source is saved, and has the new build take over.
//
// The process that the user starts only supervises. It runs each build as a child with the same arguments, and
// sends it orders on its standard input. The builds hand the world on through a folder.
package rebuild

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// stopPatience is how long a build may take to save and stop. One whose rule loops for ever never does.
const stopPatience = 10 * time.Second

// Supervise runs this program again, and then each new build of it, until one ends by itself or ctx ends.
func Supervise(ctx context.Context, log *slog.Logger) error {
	first, err := os.Executable()
	if err != nil {
		return err
	}
	source, err := findSource(ctx)
	if err != nil {
		return fmt.Errorf("--watch cannot find the game's source: %w", err)
	}
	folder, err := os.MkdirTemp("", "orrery-watch-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	ctx, cancel := context.WithCancel(ctx)
	news, err := source.watch(ctx, folder, filepath.Base(first))
	if err != nil {
		cancel()
		return fmt.Errorf("--watch: %w", err)
	}
	defer func() {
		cancel()
		for range news { // until no build is writing to the folder
		}
	}()
	log.Info("watching the game's source", "folder", source.folder)
	s := supervisor{log: log, folder: folder, first: first}
	return s.run(ctx, news)
}

type supervisor struct {
	log    *slog.Logger
	folder string
	first  string // the program that the user started
	// earlier is the program before the running one. It takes over again if that fails.
	earlier string
	child   *process
}

func (s *supervisor) run(ctx context.Context, news <-chan outcome) (err error) {
	s.child, err = start(s.first, Briefing{Folder: s.folder})
	for err == nil {
		select {
		case <-ctx.Done():
			return s.child.stop(order{})
		case <-s.child.ended:
			if s.child.err == nil || s.earlier == "" || ctx.Err() != nil {
				return s.child.err
			}
			err = s.goBack()
		case next, open := <-news:
			if open {
				err = s.follow(next)
			}
		}
	}
	return err
}

func (s *supervisor) follow(next outcome) (err error) {
	switch {
	case next.err != nil:
		// Not in the log, which would quote the lines that an editor can jump to.
		fmt.Fprintf(os.Stderr, "The change does not build, so the old build plays on:\n%v\n", next.err)
		s.child.tell(order{Status: Status{Problem: next.err.Error()}})
	case next.program == "":
		s.child.tell(order{Status: Status{Building: true}})
	default:
		err = s.child.stop(order{HandOver: true})
		if err != nil {
			s.log.Warn("the old build did not stop well, so the new one goes on from the last save", "cause", err)
		}
		s.discard(s.earlier)
		s.earlier = s.child.program
		s.child, err = start(next.program, Briefing{Folder: s.folder, Later: true, SavedAt: next.savedAt})
	}
	return err
}

// goBack starts the earlier build in the place of one that has failed.
func (s *supervisor) goBack() (err error) {
	s.log.Error("the new build has failed, so the old build plays on")
	failed := s.child
	s.child, err = start(s.earlier, Briefing{Folder: s.folder, Later: true})
	s.earlier = ""
	s.discard(failed.program)
	if err == nil {
		s.child.tell(order{Status: Status{Problem: failed.said.cause()}})
	}
	return err
}

func (s *supervisor) discard(program string) {
	if program != "" && program != s.first {
		_ = os.RemoveAll(filepath.Dir(program)) // the whole folder goes at the end
	}
}

// process is a build that is running.
type process struct {
	program string
	command *exec.Cmd
	orders  io.WriteCloser
	ended   chan struct{}
	// These may be read once it has ended.
	err  error
	said tail
}

func start(program string, briefing Briefing) (*process, error) {
	text, err := json.Marshal(briefing)
	if err != nil {
		return nil, err
	}
	p := &process{program: program, command: exec.Command(program, os.Args[1:]...), ended: make(chan struct{})}
	p.command.Env = append(os.Environ(), briefingVariable+"="+string(text))
	p.command.Stdout, p.command.Stderr = os.Stdout, io.MultiWriter(&p.said, os.Stderr)
	p.command.WaitDelay = time.Second
	p.orders, err = p.command.StdinPipe()
	if err == nil {
		err = p.command.Start()
	}
	if err != nil {
		return nil, err
	}
	go func() {
		defer close(p.ended)
		p.err = p.command.Wait()
	}()
	return p, nil
}

func (p *process) tell(o order) {
	_ = json.NewEncoder(p.orders).Encode(o) // it fails only if the process has ended, which is seen elsewhere
}

// stop gives a last order, and waits for the process to end.
func (p *process) stop(last order) error {
	p.tell(last)
	p.orders.Close()
	select {
	case <-p.ended:
		return p.err
	case <-time.After(stopPatience):
		err := p.command.Process.Kill()
		<-p.ended
		return errors.Join(fmt.Errorf("it did not stop in %v", stopPatience), err)
	}
}

// tail keeps the end of what is written to it.
type tail struct{ text []byte }

func (t *tail) Write(data []byte) (int, error) {
	const longest = 64 << 10
	t.text = append(t.text, data...)
	t.text = t.text[max(len(t.text)-longest, 0):]
	return len(data), nil
}

// cause picks out why a program ended: its panic, or else its last line.
func (t *tail) cause() string {
	lines := strings.Split(strings.TrimSpace(string(t.text)), "\n")
	for _, line := range lines {
		if strings.HasPrefix(line, "panic: ") || strings.HasPrefix(line, "fatal error: ") {
			return line
		}
	}
	return lines[len(lines)-1]
}
