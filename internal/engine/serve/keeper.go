package serve

import (
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
)

const (
	// saveEvery is half of what a kill may lose, since the kill may come while a save is written.
	saveEvery = 4 * time.Second
	// A new player is saved sooner, so that a restart finds their place. A failed save is tried again sooner too.
	saveSoon   = time.Second / 4
	retryAfter = time.Second
	// A save that takes longer than this counts as failing, until it ends.
	stuckAfter = 30 * time.Second
)

// keeper saves the world beside the tick. A nil keeper keeps nothing.
type keeper struct {
	folder *state.Folder
	log    *slog.Logger

	// As of the last copy.
	world    *stage
	tick     uint64
	joins    uint64
	unplaced int // how many of the world's are in a save that is kept

	writing sync.WaitGroup
	busy    atomic.Bool
	// keepStored says that the stored world holds something that the running one lacks, so it must not just be replaced.
	keepStored atomic.Bool
	savedAt    atomic.Pointer[time.Time]
	problem    atomic.Pointer[string] // of the last write; nil if there was none
}

func (s *Service) openState() error {
	if s.options.State == "" {
		return nil
	}
	folder, err := state.Open(s.options.State)
	if err != nil {
		return err
	}
	s.keeper = &keeper{folder: folder, log: s.log}
	s.access, err = folder.ReadAccess()
	return err
}

func (k *keeper) read() (state.Origin, *server.Saved, error) {
	if k == nil {
		return state.Origin{}, nil, nil
	}
	return k.folder.ReadWorld()
}

// tend runs after each whole tick. Only the copy is made on the tick's goroutine.
func (k *keeper) tend(world *stage) {
	if k == nil {
		return
	}
	if world != k.world {
		k.unplaced = 0
	}
	// There are more when a player comes back with what an earlier build stowed.
	if len(world.Unplaced) > k.unplaced {
		k.writing.Wait()
		k.unplaced = len(world.Unplaced)
		k.keepStored.Store(true)
	}
	if world != k.world {
		k.writing.Wait()
		k.save(world)
		return
	}
	since := world.Due(world.Ticks() - k.tick)
	switch {
	case k.busy.Load():
		if since >= stuckAfter && k.problem.Load() == nil {
			k.fail(fmt.Errorf("the disk has not taken the last save in %v", stuckAfter))
		}
	case since >= saveEvery, since >= saveSoon && world.Joins() != k.joins, since >= retryAfter && k.problem.Load() != nil:
		k.save(world)
	}
}

func (k *keeper) save(world *stage) {
	k.world = world
	k.tick, k.joins = world.Ticks(), world.Joins()
	encode := world.Save()
	k.busy.Store(true)
	k.writing.Go(func() {
		defer k.busy.Store(false)
		err := k.write(world, encode())
		if err != nil {
			k.fail(err)
			return
		}
		k.savedAt.Store(new(time.Now()))
		if k.problem.Swap(nil) != nil {
			k.log.Info("the world is being saved again")
		}
	})
}

func (k *keeper) write(world *stage, saved *server.Saved) error {
	err := saved.World.Check(world.World.Game)
	if err != nil {
		return fmt.Errorf("it would not open again: %w", err)
	}
	if k.keepStored.Load() {
		path, err := k.folder.KeepForGood()
		if err != nil {
			return fmt.Errorf("cannot keep the save as it was: %w", err)
		}
		k.keepStored.Store(false)
		if path != "" {
			k.log.Info("kept the save as it was, for good", "file", path)
		}
	}
	return k.folder.WriteWorld(world.origin, saved)
}

func (k *keeper) fail(err error) {
	earlier := k.problem.Swap(new(err.Error()))
	if earlier == nil {
		k.log.Error("cannot save the world; the last good save is as it was", "cause", err)
	}
}

// err says why the last save failed, or is nil.
func (k *keeper) err() error {
	if k == nil {
		return nil
	}
	problem := k.problem.Load()
	if problem == nil {
		return nil
	}
	return errors.New(*problem)
}

// saveLast saves a world that has stopped after a whole tick, and waits for that. After a panic it
// must not be called: the tick was half done, and the last save is the last whole one.
func (k *keeper) saveLast(world *stage) error {
	if k == nil || k.world != world { // it has not run, and holds nothing new
		return nil
	}
	k.writing.Wait()
	k.save(world)
	k.writing.Wait()
	err := k.err()
	if err != nil {
		return fmt.Errorf("the world was not saved: %w", err)
	}
	return nil
}

// leave saves a world that another is about to replace, and has that save kept for good.
func (k *keeper) leave(world *stage) {
	if k != nil {
		_ = k.saveLast(world) // it is in the log and the console, and the save before it is kept in its place
		k.keepStored.Store(true)
	}
}

func (k *keeper) close() {
	if k != nil {
		k.writing.Wait()
		k.folder.Close()
	}
}
