package serve

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
)

const (
	// usualRoom is the bytes of bug reports that a folder takes.
	usualRoom = 1 << 30
	// maxWaiting is how many reports wait for the disk.
	maxWaiting  = 8
	reportNames = "bug-*.zip"
)

// inbox keeps the bug reports that players send. A nil inbox has none.
type inbox struct {
	folder  string
	room    int64
	log     *slog.Logger
	waiting chan server.Report
	worker  sync.WaitGroup

	mutex sync.Mutex
	kept  []keptReport // the oldest first
}

type keptReport struct {
	File       string    `json:"file"`
	From       string    `json:"from"`
	Note       string    `json:"note"`
	Time       time.Time `json:"time"`
	Size       int64     `json:"size"`
	Screenshot bool      `json:"screenshot"`
}

func (s *Service) openInbox() error {
	if s.options.Reports != "" {
		s.inbox = openInbox(s.options.Reports, usualRoom, s.log)
	}
	return nil
}

func openInbox(folder string, room int64, log *slog.Logger) *inbox {
	in := &inbox{folder: folder, room: room, log: log, waiting: make(chan server.Report, maxWaiting)}
	in.worker.Go(func() {
		in.listEarlier()
		for report := range in.waiting {
			err := in.keep(report)
			if err != nil {
				log.Warn("refused a bug report", "player", report.From, "cause", err)
			}
			report.Answer(err)
		}
	})
	return in
}

func (in *inbox) listEarlier() {
	names, _ := fs.Glob(os.DirFS(in.folder), reportNames) // the pattern is sound
	for _, name := range names {
		path := filepath.Join(in.folder, name)
		info, statErr := os.Stat(path)
		recording, err := replay.Open(path)
		if err != nil {
			continue
		}
		if statErr == nil && recording.Bundle != nil {
			in.add(keptReport{File: name, From: wire.Printable(recording.Info.Player, wire.NameLength), Time: info.ModTime(), Size: info.Size()}, recording.Bundle)
		}
		recording.Close()
	}
}

// take is called in the tick.
func (in *inbox) take(report server.Report) {
	select {
	case in.waiting <- report:
	default:
		report.Answer(errors.New("too many are coming in at once"))
	}
}

func (in *inbox) keep(report server.Report) error {
	size := int64(len(report.Bundle))
	recording, err := replay.Read("it", bytes.NewReader(report.Bundle), size)
	if err != nil || recording.Bundle == nil {
		return errors.New("it is not a sound bug bundle")
	}
	used := size
	for _, kept := range in.list() {
		if _, err := os.Stat(filepath.Join(in.folder, kept.File)); err == nil { // the host may have made room
			used += kept.Size
		}
	}
	if used > in.room {
		return fmt.Errorf("the host's folder has reached its %d MiB", in.room>>20)
	}
	// The name owes nothing to the player.
	now := time.Now()
	path := disk.FreeName(filepath.Join(in.folder, now.Format("bug-20060102-150405.zip")))
	if err := errors.Join(os.MkdirAll(in.folder, 0o700), disk.Replace(path, report.Bundle, disk.Private)); err != nil {
		in.log.Error("cannot keep a bug report", "cause", err)
		return errors.New("the host's disk did not take it")
	}
	in.add(keptReport{File: filepath.Base(path), From: report.From, Time: now, Size: size}, recording.Bundle)
	in.log.Info("kept a bug report", "player", report.From, "file", path)
	return nil
}

func (in *inbox) add(kept keptReport, bundle *replay.Bundle) {
	const longestNote = 500
	kept.Note, kept.Screenshot = wire.Printable(bundle.Note+" "+bundle.Panic, longestNote), len(bundle.Screenshot) > 0
	in.mutex.Lock()
	defer in.mutex.Unlock()
	in.kept = append(in.kept, kept)
}

func (in *inbox) list() []keptReport {
	if in == nil {
		return nil
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	return slices.Clone(in.kept)
}

// path returns that of a report which is listed.
func (in *inbox) path(file string) (path string, listed bool) {
	if !slices.ContainsFunc(in.list(), func(kept keptReport) bool { return kept.File == file }) {
		return "", false
	}
	return filepath.Join(in.folder, file), true
}

func (in *inbox) close() {
	if in != nil {
		close(in.waiting)
		in.worker.Wait()
	}
}
