package serve

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/state"
	"github.com/orrery/orrery/internal/engine/world"
)

// stage is one world, and what it grew from.
type stage struct {
	*server.Server
	origin state.Origin
	start  journal.Start
	run    string // names it in recordings
}

// openWorld builds the first world: the saved one, if there is one.
func (s *Service) openWorld() error {
	was, saved, err := s.keeper.read()
	if err != nil {
		return err
	}
	moment := s.options.Moment
	if saved != nil && moment != nil {
		return cli.Usage(fmt.Errorf("%s holds a world, and --from would replace it: give --state another folder, or leave --from out to go on with that one", s.options.State))
	}
	if saved != nil {
		err = s.resume(was, saved)
		if err != nil && !errors.Is(err, plugins.ErrBadPlugin) {
			return s.keeper.folder.Refuse(state.WorldFile, err)
		}
		return err
	}
	origin, err := s.originOf(s.options.Server.Scenario, s.options.Source)
	if err != nil {
		return err
	}
	if moment != nil {
		saved = moment.Saved
		origin.Source, origin.Text = moment.Source, moment.Text
	}
	s.world, err = s.build(s.options.Server.Scenario, origin, saved, s.access)
	return err
}

// resume goes on from a saved world, whose scenario may have been edited since.
func (s *Service) resume(was state.Origin, saved *server.Saved) (err error) {
	game := s.options.Server.Game
	scenario, source := s.options.Server.Scenario, s.options.Source
	original, lost := server.ScenarioOf(game, &journal.Start{Source: was.Source, Sum: was.Sum, Text: was.Text})
	if was.Asked == source && was.Source != source { // the host had changed it in the console
		source = was.Source
		scenario, err = game.Scenario(source)
		if err != nil && lost == nil {
			scenario, err = original, nil
		}
	}
	if err != nil {
		return err
	}
	now, err := s.originOf(scenario, source)
	if err == nil {
		err = was.Fits(now)
	}
	if err != nil {
		return err
	}
	if now.Sum == was.Sum {
		if now.Text == nil {
			now.Text = was.Text
		}
		now.Given = was.Given
		s.world, err = s.build(scenario, now, saved, s.access)
	} else {
		err = s.resumeEdited(scenario, original, was, now, saved)
	}
	if err == nil {
		s.log.Info("went on from the saved world", "at", s.world.Due(saved.World.Tick), "players", len(saved.Seats))
	}
	return err
}

// resumeEdited builds on the scenario as it was, if that can still be had, and otherwise on the edited one.
func (s *Service) resumeEdited(edited, original *world.Scenario, was, now state.Origin, saved *server.Saved) error {
	options := s.options.Server
	fresh, err := server.New(server.Options{
		Game: options.Game, Scenario: edited, Settings: options.Settings, Engine: options.Engine, Clock: s.clock, Stopwatch: s.clock,
	})
	if err != nil {
		return err
	}
	defer fresh.Close("")
	given, taken, left := takeEdits(saved, was.Given, fresh.World)
	now.Given = given
	scenario := edited
	if original != nil {
		scenario = original
		now.Sum, now.Text = was.Sum, was.Text
	}
	s.world, err = s.build(scenario, now, saved, s.access)
	if err == nil && original == nil {
		err = groundFits(s.world.World, fresh.World)
	}
	if err != nil {
		return err
	}
	for _, part := range taken {
		s.log.Info("the scenario has been edited, and the saved world takes a part of that", "what", part)
	}
	for _, part := range left {
		s.log.Warn("the scenario has been edited, and a part of that waits for a new world: restart it from the console", "what", part)
	}
	if original == nil || len(taken) > 0 {
		s.keeper.keepStored.Store(true)
	}
	return nil
}

func (s *Service) originOf(scenario *world.Scenario, source string) (origin state.Origin, err error) {
	o := &s.options
	origin = state.Origin{Game: o.Server.Game.Name, Scenario: scenario.Name, Rate: o.Server.Settings.Tick.Rate, Asked: o.Source, Source: source}
	origin.Sum, err = scenario.Sum()
	if err == nil && scenario.File != "" {
		origin.Text, err = os.ReadFile(scenario.File)
	}
	return origin, err
}

// build may run on any goroutine.
func (s *Service) build(scenario *world.Scenario, origin state.Origin, saved *server.Saved, access state.Access) (_ *stage, err error) {
	options := s.options.Server
	options.Scenario, options.Saved = scenario, saved
	options.Token, options.Door = access.Credentials.Token.String(), access.Door
	options.Clock = s.clock
	options.Stopwatch = s.clock
	options.Log = s.log
	options.Lasting, options.AfterTick = s.keeper != nil, s.afterTick
	if s.inbox != nil {
		options.TakeReport = s.inbox.take
	}
	built := &stage{origin: origin}
	if s.options.Record != "" {
		built.start, err = server.StartOf(options, origin.Source)
		built.start.Text = origin.Text
	}
	if err == nil {
		built.Server, err = server.New(options)
	}
	if err != nil {
		return nil, err
	}
	if saved == nil && s.keeper != nil {
		built.origin.Given = givenBy(built.World)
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
	origin, err := s.originOf(scenario, source)
	if err != nil {
		return err
	}
	next, err := s.build(scenario, origin, nil, state.Access{}) // the running world hands the token and the door over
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
