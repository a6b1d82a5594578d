package world

import (
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/systems"
)

// Stopwatch tells real time, for budgets and timings.
type Stopwatch = func() time.Duration

// Add registers one of the engine's systems at the end of its phase.
func (w *World) Add(phase systems.Phase, predicted bool, name, description string, run func()) {
	must(w.add(systems.System{Name: "orrery:" + name, Description: description, Phase: phase, Predicted: predicted}, 0, run))
}

func (w *World) add(system systems.System, rule int, run func()) error {
	system.Run = func(step systems.Step) {
		w.Side.BeforeSystem()
		// A client's reconciling runs other systems within its own.
		outer := w.rule
		w.Step, w.rule = step, rule
		w.Run(system.Name, run)
		w.rule = outer
	}
	_, err := w.Registry.Add(system)
	return err
}

// AddTimers registers the system that runs the Scheduler.
func (w *World) AddTimers() {
	w.Add(systems.PreTick, false, "timers", "runs due timers", func() {
		w.Scheduler.Run(w.Step)
		for _, fire := range w.Game.Timers {
			if !w.Client {
				fire(w)
			}
		}
	})
}

// AddRules registers what both sides run from the input on, and the game's rules among it.
func (w *World) AddRules(giveInputs func()) error {
	w.Add(systems.PreTick, w.Client, "input", "gives each player's entity its input for this tick", func() {
		w.placeScripted(w.Step.Tick - 1) // from there, the solver carries them through the tick
		giveInputs()
	})
	w.Add(systems.Tick, true, "gravity", "gives each frame back the gravity that the rules have set", w.endOverrides)
	w.Add(systems.PostTick, true, "crossings", "moves each body to the deepest frame that holds it", w.cross)
	for i, rule := range w.Game.Rules {
		if w.Client && !rule.Predicted {
			continue
		}
		system := systems.System{Name: w.Game.Name + ":" + rule.Name, Description: rule.Description, Phase: rule.Phase, Predicted: rule.Predicted}
		if err := w.add(system, i+1, func() { rule.Run(w) }); err != nil {
			return fmt.Errorf("the game %q: %w", w.Game.Name, err)
		}
	}
	w.Add(systems.Tick, true, "physics", "steps every frame's scene, outermost first", func() {
		defer w.as(engine)()
		w.applyDrives(false)
		w.Frames.Step(w.Time(w.Step.Tick), w.Step.Delta)
		w.dropBrokenJoints()
		w.reportRunaways()
	})
	w.Add(systems.PostTick, true, "despawns", "removes what was despawned", func() {
		w.applyDrives(true)
		w.despawnPending()
	})
	return nil
}

func (w *World) cross() {
	defer w.as(engine)()
	w.Frames.Cross()
}

func (w *World) placeScripted(tick uint64) {
	for _, e := range w.scripted {
		if e.In() != nil {
			e.placeByScript(e.Script(w.Time(tick)))
		}
	}
}

// carryScripted leaves scripted bodies as the solver does at the end of a tick: with the velocity that it
// began with. The acceleration that their riders feel in the next one follows from that.
func (w *World) carryScripted(tick uint64) {
	for _, e := range w.scripted {
		if e.In() != nil {
			e.placeByScript(e.Script(w.Time(max(tick, 1) - 1)).After(w.Time(min(tick, 1))))
		}
	}
}

// Seek moves all that is scripted to the end of a tick, and steps nothing.
func (w *World) Seek(tick uint64) {
	w.Step.Tick = tick
	w.carryScripted(tick)
	w.Frames.Seek(w.Time(tick))
}

// EachMoved visits the bodies that the last step moved.
func (w *World) EachMoved(visit func(*frames.Body)) {
	w.frameList = w.Frames.AppendFrames(w.frameList[:0])
	for _, frame := range w.frameList {
		w.bodyList = frame.AppendMoving(w.bodyList[:0])
		for _, body := range w.bodyList {
			visit(body)
		}
	}
}

// judgeCrossing keeps what is scripted in the frame that its script is written for,
// then asks the game, and then the plugins.
func (w *World) judgeCrossing(c frames.Crossing) frames.Verdict {
	e := w.Of(c.Body.Key())
	if e == nil || e.Script != nil {
		return frames.Veto
	}
	verdict := frames.Allow
	if w.Game.Crossing != nil {
		verdict = w.Game.Crossing(e, c.From, c.To)
	}
	if verdict != frames.Allow {
		return verdict
	}
	if w.Policy != nil {
		verdict = w.Policy(c)
	}
	edge := w.FrameID(c.From)
	if c.To.Parent() == c.From {
		edge = w.FrameID(c.To)
	}
	switch {
	case w.Client && e.Barred == edge:
		return frames.Defer
	case w.Client:
	case verdict != frames.Allow:
		e.Barred = edge
	case e.Barred == edge:
		e.Barred = 0
	}
	return verdict
}

// Random returns numbers that follow from the seed, the tick, the running rule and an id alone.
func (w *World) Random(id ID) *rand.Rand {
	mix := rand.NewPCG(uint64(w.Seed), w.Step.Tick)
	return rand.New(rand.NewPCG(mix.Uint64(), mix.Uint64()^uint64(w.rule)<<32^uint64(id)))
}

// SystemStat is one system's line in the stats.
type SystemStat struct {
	Name    string  `json:"name"`
	Phase   string  `json:"phase"`
	Enabled bool    `json:"enabled"`
	Runs    uint64  `json:"runs"`
	MeanUs  float64 `json:"mean_us"`
}

// SystemStats lists the systems in running order, and then the stages.
func (w *World) SystemStats() (stats []SystemStat) {
	for _, info := range w.Registry.AppendInfo(nil) {
		stats = append(stats, SystemStat{info.Name, info.Phase.String(), info.Enabled, info.Runs, float64(info.Mean) / float64(time.Microsecond)})
	}
	return stats
}
