package serve

import (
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
	// A new player is saved sooner, so that a restart finds their place.
	saveSoon = time.Second / 4
)

// keeper saves the world beside the tick. A nil keeper keeps nothing.
type keeper struct {
	folder *state.Folder
	log    *slog.Logger

	// As of the last copy.
	world *stage
	tick  uint64
	joins uint64

	writing sync.WaitGroup
	busy    atomic.Bool
	savedAt atomic.Pointer[time.Time]
	problem atomic.Pointer[string] // of the last write; nil if there was none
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

// tend runs after each tick. Only the copy is made on the tick's goroutine.
func (k *keeper) tend(world *stage) {
	if k == nil || k.busy.Load() {
		return
	}
	if since := world.Due(world.Ticks() - k.tick); world != k.world || since >= saveEvery || since >= saveSoon && world.Joins() != k.joins {
		k.save(world)
	}
}

func (k *keeper) save(world *stage) {
	k.world, k.tick, k.joins = world, world.Ticks(), world.Joins()
	encode := world.Save()
	k.busy.Store(true)
	k.writing.Go(func() {
		defer k.busy.Store(false)
		if err := k.folder.WriteWorld(world.origin, encode()); err != nil {
			if k.problem.Swap(new(err.Error())) == nil {
				k.log.Error("cannot save the world, and will go on trying", "cause", err)
			}
			return
		}
		k.savedAt.Store(new(time.Now()))
		if k.problem.Swap(nil) != nil {
			k.log.Info("the world is being saved again")
		}
	})
}

// close saves a world that has run one last time.
func (k *keeper) close(world *stage) {
	if k == nil {
		return
	}
	k.writing.Wait()
	if k.world != nil {
		k.save(world)
		k.writing.Wait()
	}
	k.folder.Close()
}
