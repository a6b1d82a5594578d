package client

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// When the server disagrees with the prediction, a rule may be to blame. So before it goes back, the client holds a trial:
// it runs the ticks that led to the difference several times, from one state, and compares the runs rule by rule.
// A sound rule gives the same each time, whatever the link has done. The going back then discards all that the trial did.

const (
	// trialTicks is the most that a trial covers: the ticks of three snapshots.
	trialTicks = 3 * world.SnapshotInterval
	// A trial among few entities has more runs, since a small map is often walked in the same order twice.
	fewEntities         = 16
	trialRuns, moreRuns = 3, 6
	// There is one trial in each trialPause, but trialBurst of them may be saved up.
	trialPause = 2 * time.Second
	trialBurst = 8
)

// auditor looks for mistakes in the predicted rules.
type auditor struct {
	*shared

	// ticks has the first run of each recent tick, if the world posts its mistakes.
	ticks prediction.History[tracedTick]
	// news counts the changes to what the rules can read and do not predict.
	news uint64

	trying    *world.Trace  // the run of a trial that is under way, or nil
	rewoundTo uint64        // the tick that the client last went back to
	nextTrial time.Duration // less the trials that are saved up
	told      int           // how many of the world's mistakes the server has been told of

	correction string
}

type tracedTick struct {
	world.Trace
	news  uint64
	exact bool // it was traced, and has not been replayed since
}

// Correction says what last differed from the server's state, and what had touched it. It is empty until something has.
func (c *Client) Correction() string { return c.auditor.correction }

// beginTrace comes before a tick's first rule.
func (a *auditor) beginTrace() {
	w := a.World
	w.Trace = a.trying
	if a.trying != nil || !w.Guard.Posts() {
		return
	}
	if w.Step.Replaying { // there may be many for each tick, so these go untraced
		if traced := a.ticks.At(w.Step.Tick); traced != nil {
			traced.exact = false
		}
		return
	}
	traced := a.ticks.Put(w.Step.Tick)
	traced.Reset()
	traced.news, traced.exact = a.news, len(w.Predicted) <= fewEntities
	traced.Undisturbed = a.link != nil && !a.Plugins.Host.Used()
	if traced.exact {
		w.Trace = &traced.Trace
	}
}

// audit comes before each event, whether live or from a journal.
func (a *auditor) audit(event *journal.Event) {
	switch {
	case event.Trial != nil:
		a.correction = event.Trial.Difference
	case event.Input != nil, event.Rewind != nil, event.Fired != nil, event.Release != nil, event.Confirm != nil:
	case event.Guessed != nil, event.Unguessed != nil, event.Relays != nil:
	case event.Updates == nil, slices.ContainsFunc(event.Updates, a.movesStandIn):
		a.news++
	}
}

func (a *auditor) movesStandIn(update world.Update) bool {
	e := a.World.Entity(update.ID)
	return e == nil || !e.Simulated
}

// planTrial returns the trial to hold before going back to the server's state, or nil.
func (a *auditor) planTrial(server *journal.Rewind) *journal.Trial {
	now := a.plan.Now
	mine := a.predictor.history.At(server.Tick)
	if mine == nil || a.options.Bot || now < a.nextTrial-(trialBurst-1)*trialPause {
		return nil
	}
	if isUpheaval(mine.records, server.Records) {
		return nil
	}
	from := max(a.rewoundTo, server.Tick-min(server.Tick, trialTicks))
	words := a.explain(mine.records, server.Records, "on the server", from, server.Tick)
	if words == "" {
		return nil
	}
	a.nextTrial = max(a.nextTrial, now) + trialPause
	return a.trialOf(from, server.Tick, words)
}

// isUpheaval reports whether a record differs by more than a stray rule would explain, as after a blast that
// only the server knew of. Taking that in is work enough for one drawn frame, without a trial.
func isUpheaval(mine, server []world.Exact) bool {
	const most = 200 // words
	for _, actual := range server {
		guess, differing := find(mine, actual.ID), 0
		for i, word := range actual.Words {
			if i >= len(guess) || guess[i] != word {
				differing++
			}
		}
		if guess != nil && differing > most {
			return true
		}
	}
	return false
}

// trialOf starts from the client's own prediction, since the server's state is from after the difference arose.
func (a *auditor) trialOf(from, until uint64, words string) *journal.Trial {
	trial := &journal.Trial{From: journal.Rewind{Tick: from}, Until: until, Difference: words}
	kept := a.predictor.history.At(from)
	if kept == nil {
		return trial
	}
	for _, record := range kept.records {
		e := a.shown(record.ID)
		here := e != nil && e.In() != nil && (e.Simulated || !record.Moves()) || e == nil && a.predictor.guesses[record.ID] != nil
		if here && (!record.Moves() || a.World.Frame(world.FrameIn(record.Words)) != nil) {
			trial.From.Records = append(trial.From.Records, world.Exact{ID: record.ID, Words: slices.Clone(record.Words)})
		}
	}
	return trial
}

// explain describes the first difference that a rule could have made between the prediction and another's records, or returns "".
func (a *auditor) explain(mine, theirs []world.Exact, whose string, from, until uint64) string {
	w := a.World
	for _, actual := range theirs {
		guess, e := world.Exact{ID: actual.ID, Words: find(mine, actual.ID)}, w.Entity(actual.ID)
		if guess.Words == nil || e == nil || guess.Moves() != actual.Moves() || originsDiffer(guess, actual) {
			continue
		}
		what, difference := w.Tracer.DifferExact(guess, actual)
		if what == "" || difference.Field == world.ForcesField {
			continue
		}
		if difference.Field == world.InputField {
			return "" // it was late, or another player's and a guess, which accounts for the rest
		}
		words := difference.Of(what, e.String())
		if difference.Was != difference.Now {
			words += fmt.Sprintf(" is %s here and %s %s", difference.Was, difference.Now, whose)
		} else {
			words += " is not as " + whose
		}
		if causes := slices.Concat(a.writers(actual.ID, what, from, until), a.touching(what, guess, actual)); len(causes) > 0 {
			words += "; it was touched by " + strings.Join(causes, ", ")
		}
		return words
	}
	return ""
}

func originsDiffer(a, b world.Exact) bool {
	first, errFirst := world.ReadExact(a.ID, a.Words)
	second, errSecond := world.ReadExact(b.ID, b.Words)
	return errFirst == nil && errSecond == nil && first.Frame == second.Frame && first.Origin != second.Origin
}

// writers names the rules that changed a part of an entity after one tick and up to another, where those were traced.
func (a *auditor) writers(id world.ID, what string, from, until uint64) (names []string) {
	traced, _ := a.traced(from, until)
	for _, rule := range a.World.Tracer.Writers(traced, id, what) {
		names = append(names, "the rule "+rule)
	}
	return names
}

// touching names the bodies that an entity is in contact with, in any of its records.
func (a *auditor) touching(what string, records ...world.Exact) (names []string) {
	const most = 3
	for _, record := range records {
		body, err := world.ReadExact(record.ID, record.Words)
		if err != nil || what != world.Motion {
			continue
		}
		for _, impulse := range body.Impulses {
			name := "the ground"
			if other := a.World.Of(impulse.Other); other != nil {
				name = other.String()
			}
			if impulse.Other != body.Body && len(names) < most && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// traced returns the first run of some ticks. It can be compared with a new run if all else that the rules read is unchanged.
func (a *auditor) traced(from, until uint64) (all *world.Trace, unchanged bool) {
	// A plugin's state, and the past that casts look into, are not counted as news.
	all, unchanged = &world.Trace{}, !a.Plugins.Host.Used() && a.World.Game.Rewind == 0
	for tick := from + 1; tick <= until; tick++ {
		traced := a.ticks.At(tick)
		if traced == nil {
			unchanged = false
			continue
		}
		all.Append(&traced.Trace)
		unchanged = unchanged && traced.exact && traced.news == a.news
	}
	return all, unchanged
}

// hold runs a trial, and reports the mistake that it finds. The prediction is then fit only to be replaced.
func (a *auditor) hold(trial *journal.Trial) (mistake world.Mistake, found bool) {
	w := a.World
	runs := trialRuns
	if len(trial.From.Records) <= fewEntities {
		runs = moreRuns
	}
	// A rule that acts once, and notes that in a variable, is as steady as can be in a trial. It differs only from the first time.
	original, unchanged := a.traced(trial.From.Tick, trial.Until)
	var last *world.Trace
	for run := 0; run < runs && !found; run++ {
		trace := a.runAgain(trial)
		switch {
		case trace == nil:
			return mistake, false
		// The first run starts on what the prediction left behind, and each later one on what the trial did.
		case run >= 2:
			mistake, found = w.Game.Accuse(last, trace)
		case run == 0 && unchanged:
			mistake, found = w.Game.Accuse(original, trace)
		}
		last = trace
	}
	if found {
		w.Guard.Report(mistake)
	}
	return mistake, found
}

// runAgain runs a trial's ticks once, and returns nil if it cannot.
func (a *auditor) runAgain(trial *journal.Trial) *world.Trace {
	w, step := a.World, a.World.Step
	if len(trial.From.Records) == 0 || trial.Until <= trial.From.Tick || trial.Until-trial.From.Tick > trialTicks {
		return nil
	}
	trace := &world.Trace{}
	a.trying = trace
	defer func() { a.trying, w.Step = nil, step }()
	if !a.predictor.restore(&trial.From) {
		return nil
	}
	for tick := trial.From.Tick + 1; tick <= trial.Until; tick++ {
		w.Registry.Replay(tick)
	}
	return trace
}

// goBack holds an event's trial, if it has one, and then goes back to the server's state.
func (a *auditor) goBack(event *journal.Event) {
	if trial := event.Trial; trial != nil {
		// The going back tells a teleport by these, so the trial must leave them as they are.
		teleports := map[*world.Entity]uint8{}
		for _, e := range a.World.Predicted {
			teleports[e] = e.Teleports
		}
		_, _ = a.hold(trial) // it has reported what it found
		for e, count := range teleports {
			e.Teleports = count
		}
	}
	a.rewoundTo = event.Rewind.Tick
	a.predictor.rewind(event.Rewind)
}

// Diagnose says why a tick that Verify has just run came out otherwise than its frame recorded, or returns "".
// The client cannot go on afterwards.
func (c *Client) Diagnose(frame *journal.Frame, tick uint64) string {
	from := max(c.auditor.rewoundTo, tick-min(tick, trialTicks))
	from = min(from, tick-1)
	words := c.auditor.compareWithDrawn(frame, from)
	c.tape.Left = nil
	if mistake, found := c.auditor.hold(c.auditor.trialOf(from, tick, "")); found {
		return mistake.Error()
	}
	return words
}

// compareWithDrawn compares the predicted components with those that a frame recorded after its last tick.
func (a *auditor) compareWithDrawn(frame *journal.Frame, from uint64) string {
	var mine, recorded []world.Exact
	record := func(e *world.Entity, sections []uint64) world.Exact {
		return world.Exact{ID: e.ID, Words: append([]uint64{world.Heading(e.Kind.Index, len(sections))}, sections...)}
	}
	for _, drawn := range frame.Drawn {
		if e := a.present(drawn.ID); e != nil && (drawn.Source == world.FromPrediction || drawn.Written) {
			mine = append(mine, record(e, e.AppendSections(nil, world.Only(world.Predicted))))
			recorded = append(recorded, record(e, drawn.Sections))
		}
	}
	return a.explain(mine, recorded, "in the recording", from, a.Tick())
}

// tellMistakes passes on those that this drawn frame has found.
func (a *auditor) tellMistakes() {
	for _, mistake := range a.World.Mistakes[a.told:] {
		a.NoteMistake(mistake.Error())
	}
	a.told = len(a.World.Mistakes)
}
