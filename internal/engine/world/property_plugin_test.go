package world_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/orrery/orrery/internal/engine/plugins"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

// chaosPlugin makes every kind of change that a plugin can, beside the rules of its game.
type chaosPlugin struct {
	*plugin.Context
	game  *chaos
	poke  plugin.Button
	poses plugin.Store[plugin.Motion]
	count plugin.Store[int]
	score plugin.Global[int]
	tally plugin.Store[[]uint32]
	notes plugin.Store[map[string]int]
	diary plugin.Store[string]
	later *plugin.Timer[plugin.SharedID]
}

func (c *chaos) link(side *plugins.Plugins) {
	c.Check(linked.Link(side.Host, plugin.Plugin{Name: "Chaos", Enable: func(context *plugin.Context) error {
		p := &chaosPlugin{Context: context, game: c}
		return p.enable()
	}}))
}

func (p *chaosPlugin) enable() error {
	var errs [10]error
	prefix := p.game.Inner().Name + ":"
	p.poke, errs[0] = p.AddAction(plugin.Action{Name: "poke"})
	p.poses, errs[1] = plugin.Open[plugin.Motion](p.Context, "orrery:pose")
	p.count, errs[2] = plugin.Open[int](p.Context, prefix+"count")
	p.score, errs[3] = plugin.OpenGlobal[int](p.Context, prefix+"score")
	p.tally, errs[4] = plugin.Declare[[]uint32](p.Context, "tally", plugin.Predicted)
	p.notes, errs[5] = plugin.Declare[map[string]int](p.Context, "notes", plugin.Replicated)
	p.diary, errs[6] = plugin.Declare[string](p.Context, "diary", plugin.Private)
	_, errs[7] = p.Insert(systems.Before("orrery:physics"), systems.System{Name: "answer", Predicted: true, Run: p.answer})
	if p.Side() == plugin.Server {
		_, errs[8] = p.Add(systems.System{Name: "meddle", Run: p.meddle})
		p.later, errs[9] = plugin.NewTimer(p.Context, "later", func(id plugin.SharedID) {
			if e := p.Find(id); e != 0 && !p.game.quiet {
				p.tally.Set(e, []uint32{uint32(id)})
			}
		})
	}
	return errors.Join(errs[:]...)
}

func (p *chaosPlugin) pick(random *rand.Rand) ecs.ID {
	return p.Find(plugin.SharedID(1 + random.IntN(things)))
}

func (p *chaosPlugin) answer(step systems.Step) {
	for pawn := range p.poses.Each() {
		if !p.poke.Pressed(pawn) {
			continue
		}
		random := rand.New(rand.NewPCG(step.Tick, uint64(p.Inspect(pawn).ID)))
		if e := p.pick(random); e != 0 {
			p.change(e, random)
		}
		p.Push(pawn, [2]float64{random.Float64() / 10, 0})
	}
}

// change does one thing that a predicted system may.
func (p *chaosPlugin) change(e ecs.ID, random *rand.Rand) {
	tally, hasTally := p.tally.Get(e)
	count, hasCount := p.count.Get(e)
	switch choice := random.IntN(4); {
	case choice == 0:
		p.tally.Remove(e)
	case choice == 1 && hasCount:
		p.count.Set(e, count+1)
	case hasTally:
		p.tally.Set(e, append(tally, random.Uint32()))
	default:
		p.tally.Set(e, slices.Repeat([]uint32{random.Uint32()}, 150))
	}
}

func (p *chaosPlugin) meddle(step systems.Step) {
	random := rand.New(rand.NewPCG(step.Tick, p.game.seed))
	e := p.pick(random)
	if e == 0 || p.game.quiet {
		return
	}
	switch random.IntN(60) {
	case 0, 1, 2:
		p.change(e, random)
	case 3:
		p.notes.Set(e, map[string]int{fmt.Sprint(step.Tick): 1, "ore": random.IntN(9)})
	case 4:
		p.diary.Set(e, fmt.Sprint("tick ", step.Tick))
	case 5:
		p.score.Set(p.score.Get() + 100)
	case 6:
		p.later.Start(time.Duration(random.IntN(3000))*time.Millisecond, p.Inspect(e).ID)
	case 7:
		post, err := p.Create(plugin.Kind{Name: "post", Radius: 0.1}, plugin.Motion{Position: [2]float64{-50, 40 * random.Float64()}})
		p.game.Check(err)
		p.notes.Set(post, map[string]int{"born": int(step.Tick)})
	}
}
