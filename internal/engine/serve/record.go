package serve

import (
	"crypto/rand"
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/replay"
)

func (s *Service) openRecorder() error {
	path := s.options.Record
	if path == "" {
		return nil
	}
	// A server that is started again after a crash must not replace the evidence.
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		earlier := disk.FreeName(path)
		if err := os.Rename(path, earlier); err != nil {
			return fmt.Errorf("cannot set the earlier recording aside: %w", err)
		}
		s.log.Info("kept the earlier recording", "file", earlier)
	}
	s.recorder = replay.NewRecorder(replay.Options{
		Game: s.options.Server.Game, Path: path, Engine: s.world.World.Engine.Name(), Arguments: s.options.Arguments, FileOnly: true, Server: true,
	})
	err := s.recorder.Err()
	s.unrecorded = err != nil
	return err
}

// record comes before a world's first tick.
func (s *Service) record() {
	if s.recorder != nil {
		s.world.run = rand.Text()
		s.recorder.Begin()
		s.world.Record(s.world.run, s.world.start, s.recorder.Record)
		s.world.start.Saved = nil
	}
}

// tendRecorder runs after each tick.
func (s *Service) tendRecorder() {
	const every = 20 // ticks
	if s.recorder == nil || s.world.Ticks()%every != 1 {
		return
	}
	s.recorder.NotePlugins(s.world.Plugins.AppendStatus(nil))
	s.warnUnrecorded(s.recorder.Err())
	switch {
	case s.unrecorded:
	case s.recorder.NearlyFull(s.options.RecordLimit):
		s.recordInNewFile()
	case s.recorder.WantsCheckpoint():
		finish := s.world.Save()
		s.recorder.Checkpoint(func() []byte { return finish().Encode() })
	}
}

// recordInNewFile closes the recording, which gets a number, and goes on in one that stands alone.
func (s *Service) recordInNewFile() {
	s.log.Info("the recording has reached its limit, and goes on in a new file")
	_ = s.closeRecorder() // it is in the log, and the next file may fare better
	s.warnUnrecorded(s.openRecorder())
	if s.recorder == nil {
		s.world.StopRecording()
		return
	}
	start := s.world.start
	start.Saved, start.Unbroken = s.world.Save()().Encode(), true
	s.recorder.Begin()
	s.world.Record(s.world.run, start, s.recorder.Record)
}

func (s *Service) warnUnrecorded(err error) {
	if err != nil && !s.unrecorded {
		s.unrecorded = true
		s.log.Error(err.Error())
	}
}

func (s *Service) closeRecorder() error {
	if s.recorder == nil {
		return nil
	}
	err := s.recorder.Close()
	s.recorder = nil
	s.warnUnrecorded(err)
	return err
}
