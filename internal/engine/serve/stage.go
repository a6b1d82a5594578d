package serve

import (
	"context"
	"errors"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
)

// stage is one world, and what it grew from.
type stage struct {
	*server.Server
	origin state.Origin
	start  journal.Start
}

// openWorld builds the first world: the saved one, if there is one.
func (s *Service) openWorld() (err error) {
	scenario, source := s.options.Server.Scenario, s.options.Source
	was, saved, err := s.keeper.read()
	if err != nil {
		return err
	}
	if saved != nil && was.Asked == source && was.Source != source { // the host had changed it in the console
		source = was.Source
		scenario, err = s.options.Server.Game.Scenario(source)
	}
	var now state.Origin
	if err == nil {
		now, err = s.originOf(scenario, source)
	}
	if err == nil && saved != nil {
		err = was.Fits(now)
	}
	if err != nil && saved != nil {
		return s.keeper.folder.Refuse(state.WorldFile, err)
	}
	s.world, err = s.build(scenario, source, saved, s.access.Credentials.Token.String(), s.access.Door)
	switch {
	case errors.Is(err, server.ErrBadSave):
		return s.keeper.folder.Refuse(state.WorldFile, err)
	case err == nil && saved != nil:
		s.log.Info("went on from the saved world", "at", s.world.Due(saved.World.Tick), "players", len(saved.Seats))
	}
	return err
}

func (s *Service) originOf(scenario *world.Scenario, source string) (state.Origin, error) {
	sum, err := scenario.Sum()
	o := &s.options
	return state.Origin{Game: o.Server.Game.Name, Scenario: scenario.Name, Sum: sum, Rate: o.Server.Settings.Tick.Rate, Asked: o.Source, Source: source}, err
}

// build may run on any goroutine.
func (s *Service) build(scenario *world.Scenario, source string, saved *server.Saved, token string, door server.Door) (_ *stage, err error) {
	options := s.options.Server
	options.Scenario, options.Saved, options.Token, options.Door = scenario, saved, token, door
	options.Clock, options.Stopwatch, options.Log = s.clock, s.clock, s.log
	options.Lasting, options.AfterTick = s.keeper != nil, s.afterTick
	if s.inbox != nil {
		options.TakeReport = s.inbox.take
	}
	built := &stage{}
	built.origin, err = s.originOf(scenario, source)
	if err == nil && s.options.Record != "" {
		built.start, err = server.StartOf(options, source)
	}
	if err == nil {
		built.Server, err = server.New(options)
	}
	if err != nil {
		return nil, err
	}
	return built, nil
}

func (s *Service) afterTick() {
	s.tickSeconds.Observe(s.world.TickTime().Seconds())
	s.keeper.tend(s.world)
	s.tendRecorder()
}

// changeWorld starts a scenario afresh, or with no source the running one. The players stay connected.
func (s *Service) changeWorld(ctx context.Context, source string) error {
	if source == "" {
		if err := s.Do(ctx, func(*server.Server) error { source = s.world.origin.Source; return nil }); err != nil {
			return err
		}
	}
	scenario, err := s.options.Server.Game.Scenario(source)
	if err != nil {
		return err
	}
	next, err := s.build(scenario, source, nil, "", server.Door{}) // the running world hands those over
	if err != nil {
		return err
	}
	err = s.Do(ctx, func(*server.Server) error {
		if s.next != nil {
			return errors.New("another world is just starting")
		}
		s.next = next
		s.endWorld()
		return nil
	})
	if err != nil {
		next.Close("")
	}
	return err
}
