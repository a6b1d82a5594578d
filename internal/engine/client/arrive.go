package client

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
	"github.com/orrery/orrery/net/transport"
)

const (
	// maxPending is the backlog at which the server is told to stop sending spawns.
	maxPending = 2048
	// Reading a spawn or a blob is about spawnWork times the work of any other item. A drawn frame may read leastReading spawns at any setting.
	spawnWork    = 4
	leastReading = 256
	// loadingTime is how long the loading screen waits for the link. The rest then arrives in play.
	loadingTime = 2 * time.Second
	// graceTime is the start of play in which corrections and late inputs are not counted.
	graceTime = 2 * time.Second
)

// arrivals is what waits to come into the world, or to leave it.
type arrivals struct {
	*link

	queue                 *arrival.Queue[arrivalKey, waiting]
	spawnsRead, blobsRead uint32
	reading               int                            // the work of what this drawn frame has read
	anchors               map[*frames.Frame]frames.Local // the focus, in this drawn frame
	despawned             []wire.Gone                    // those that the picture has not reached
	dissolving            []wire.Gone                    // predicted carriers that the prediction has not reached

	loaded   bool
	loadedAt time.Duration
	total    int // entities and blobs that the server had for the client when it joined
}

// arrivalKey names an entity, or a blob of its frame.
type arrivalKey struct {
	Entity world.ID
	Layer  int32 // one more than a blob's
	Cell   world.Cell
}

func entityKey(id world.ID) arrivalKey { return arrivalKey{Entity: id} }
func blobKey(key world.BlobKey) arrivalKey {
	return arrivalKey{key.Frame, int32(key.Layer) + 1, key.Cell}
}

func (k arrivalKey) String() string {
	if k.Layer > 0 {
		return fmt.Sprintf("chunk (%d, %d) of frame %d", k.Cell.X, k.Cell.Y, k.Entity)
	}
	return fmt.Sprintf("entity %d", k.Entity)
}

// waiting is an entity on its way into the world.
type waiting struct {
	world.Record
	added bool // it is in, and its picture is not whole
}

type offer = arrival.Offer[arrivalKey, waiting]

func (ar *arrivals) startQueue() {
	ar.anchors = map[*frames.Frame]frames.Local{}
	host := arrival.Host[arrivalKey]{
		Present:  func(key arrivalKey) bool { return key.Layer == 0 && ar.shown(key.Entity) != nil },
		Distance: ar.distanceFromAnchor,
		Report: func(key arrivalKey, err error) {
			ar.traffic.lastFailure = fmt.Sprintf("%s did not arrive: %v", key, err)
			ar.log.Warn("an arrival failed", "what", key, "cause", err)
		},
		GameTime: ar.now, Stopwatch: ar.options.Stopwatch,
	}
	if ar.options.Repeatable {
		host.Cost = ar.price
	}
	ar.queue = arrival.New[arrivalKey, waiting](host, arrival.Options{MaxPending: maxPending})
	ar.queue.SetLoading(true)
}

// price is somewhat more than a slice usually takes: of something with a baked picture, or of a bare entity.
func (ar *arrivals) price(kind arrival.Kind) time.Duration {
	if kinds := ar.World.Game.Kinds; int(kind) >= len(kinds) || ar.Bakers[&kinds[kind].Declaration] != nil {
		return 150 * time.Microsecond
	}
	return 8 * time.Microsecond
}

// readStream reads a message of spawns or of ground within the arrival budget. Once a drawn frame has read
// as much as it could admit, the rest waits in the connection.
func (ar *arrivals) readStream(channel transport.Channel, read func() error) (err error) {
	ar.queue.Spend(func() { err = read() })
	if limits := ar.options.Settings.Arrival; ar.loaded && limits.Enabled && ar.reading >= max(limits.MaxPerFrame, leastReading)*spawnWork {
		ar.conn.Pause(channel, true)
	}
	return err
}

// resumeStreams begins a drawn frame's reading.
func (ar *arrivals) resumeStreams() {
	if ar.reading > 0 {
		ar.conn.Pause(transport.Spawns, false)
		ar.conn.Pause(transport.Ground, false)
	}
	ar.reading = 0
}

func (ar *arrivals) setBudget(s settings.Arrival) {
	options := ar.queue.Options()
	options.Disabled = !s.Enabled
	options.MaxPerFrame = s.MaxPerFrame
	options.Budget = s.Budget
	options.MaxDeferredLoads = s.MaxDeferredLoads
	ar.queue.SetOptions(options)
}

func (ar *arrivals) distanceFromAnchor(parent arrivalKey, position [2]float64) float64 {
	frame, focus := ar.World.Frame(parent.Entity), ar.World.Scene.Focus
	if frame == nil || focus == nil || focus.In() == nil {
		return math.Inf(1)
	}
	anchor, known := ar.anchors[frame]
	if !known {
		anchor = frames.ConvertPoint(focus.State().Point(), focus.In(), frame)
		ar.anchors[frame] = anchor
	}
	return fmath.Len(fmath.Sub(anchor, position))
}

func (ar *arrivals) admitArrivals() {
	clear(ar.anchors)
	ar.effects.showEffects()
	for len(ar.despawned) > 0 && float64(ar.despawned[0].Tick) <= ar.plan.Remote {
		ar.queue.Spend(func() { ar.remove(ar.despawned[0].ID) })
	}
	for _, gone := range slices.Clone(ar.dissolving) {
		if e := ar.shown(gone.ID); e == nil || !e.Simulated {
			ar.remove(gone.ID)
		}
	}
	ar.require(ar.World.Scene.Self.Pawn)
	ar.require(ar.watching)
	ar.queue.Pump()
	ar.resumeStreams()
	ar.finishLoading()
}

// require admits an entity now, with the frames around it, and reports whether it is in the world.
func (ar *arrivals) require(id world.ID) bool {
	if ar.queue.Value(entityKey(id)) != nil {
		_ = ar.queue.Require(entityKey(id)) // the queue reports a failure itself
	}
	return id == 0 || ar.shown(id) != nil
}

// takeUpdates takes the server's word on entities, be they admitted or still waiting.
func (ar *arrivals) takeUpdates(updates []world.Update) {
	var now []world.Update
	for _, u := range updates {
		switch w := ar.queue.Value(entityKey(u.ID)); {
		case w == nil || w.added:
			if ar.require(u.In) {
				now = append(now, u)
			}
		case u.Tick > w.Tick:
			ar.World.Game.Apply(&w.Record, u)
			ar.queue.Move(entityKey(u.ID), entityKey(u.In), u.State.Point())
		}
	}
	if len(now) > 0 {
		ar.emit(journal.Event{Updates: now})
	}
}

// gone keeps what was despawned until the picture reaches that tick, so that a shot is seen to arrive.
func (ar *arrivals) gone(gone wire.Gone) {
	if e := ar.shown(gone.ID); e != nil && e.Frame != nil && e.Simulated && gone.Tick != 0 {
		ar.dissolving = append(ar.dissolving, gone)
		return
	}
	if e := ar.shown(gone.ID); e != nil && e.Frame == nil && e.Replica.Ahead == nil && float64(gone.Tick) > ar.plan.Remote {
		ar.despawned = append(ar.despawned, gone)
		return
	}
	ar.remove(gone.ID)
}

// dissolve removes the predicted carriers that had gone by a tick, as the prediction goes back to that. Their riders
// then step out in the same drawn frame, and nothing is left for them to run into.
func (ar *arrivals) dissolve(tick uint64) {
	var due []world.ID
	for _, gone := range ar.dissolving {
		if gone.Tick <= tick {
			due = append(due, gone.ID)
		}
	}
	for _, m := range ar.checker.newest.members { // a snapshot may overtake the stream
		e := ar.shown(m.ID())
		if m.Role() == world.Missing && ar.checker.newest.tick == tick && e != nil && e.Frame != nil && ar.predictor.guesses[e.ID] == nil {
			due = append(due, e.ID)
		}
	}
	for _, id := range due {
		ar.remove(id)
		ar.emit(journal.Event{Drop: &id})
	}
}

// remove takes an entity out of the picture at once, and leaves its teardown to the budget.
func (ar *arrivals) remove(id world.ID) {
	ar.despawned = slices.DeleteFunc(ar.despawned, func(gone wire.Gone) bool { return gone.ID == id })
	ar.dissolving = slices.DeleteFunc(ar.dissolving, func(gone wire.Gone) bool { return gone.ID == id })
	ar.queue.Cancel(entityKey(id))
	e := ar.present(id)
	if e != nil || ar.predictor.guesses[id] != nil {
		ar.emit(journal.Event{Hide: &id})
	}
	if e != nil {
		ar.queue.Remove(entityKey(id), arrival.Kind(e.Kind.Index), func() {
			ar.emit(journal.Event{Drop: &id})
			ar.World.ECS.Flush()
		})
	}
}

// confirm reports whether a spawn is of something that the prediction has spawned already.
func (ar *arrivals) confirm(spawn *world.Record) bool {
	g := ar.predictor.guesses[spawn.ID]
	if g == nil || g.confirmed || g.record.Kind != spawn.Kind || g.died == 0 && ar.present(spawn.ID) == nil ||
		!bytes.Equal(g.record.Data, spawn.Data) {
		return false
	}
	ar.emit(journal.Event{Confirm: new(spawn.Update)})
	return true
}

func (ar *arrivals) offerEntity(spawn world.Record) error {
	kinds := ar.World.Game.Kinds
	if spawn.ID == 0 || spawn.Kind < 0 || spawn.Kind >= len(kinds) {
		return errors.New("a spawn is out of range")
	}
	ar.spawnsRead, ar.reading = ar.spawnsRead+1, ar.reading+spawnWork-1
	if ar.confirm(&spawn) {
		return nil
	}
	ar.remove(spawn.ID)
	a := &admission{link: ar.link, id: spawn.ID}
	o := offer{
		Key: entityKey(spawn.ID), Parent: entityKey(spawn.In), Kind: arrival.Kind(spawn.Kind),
		Position: spawn.State.Point(), Value: waiting{Record: spawn}, Admit: a.slice,
	}
	if kind := &kinds[spawn.Kind].Declaration; kind.Prepares() || ar.Bakers[kind] != nil {
		data := spawn.Data
		o.Prepare = func([]byte) (err error) {
			a.prepared, err = ar.store.prepare(kind, world.Cell{}, data)
			return err
		}
		o.Done = a.done
	}
	ar.queue.Offer(o)
	return nil
}

// admission brings one entity in. Its colliders are the first slice, and its picture the rest.
type admission struct {
	*link
	id       world.ID
	prepared prepared
	entity   *world.Entity
}

func (a *admission) slice(w *waiting) (done bool, err error) {
	if !w.added {
		return a.first(w)
	}
	if e := a.entity; e.In() != nil && !a.prepared.picture.Attach(cmp.Or(e.Frame, e.In())) {
		return false, nil
	}
	a.emit(journal.Event{Show: &a.id})
	return true, nil
}

func (a *admission) first(w *waiting) (done bool, err error) {
	if a.arrivals.confirm(&w.Record) {
		return true, nil
	}
	add := journal.Add{Record: w.Record, Hidden: a.prepared.picture != nil}
	a.tape.note(journal.Event{Add: &add})
	a.entity, err = a.store.add(&add, a.prepared)
	w.added = err == nil
	return !add.Hidden, err
}

func (a *admission) done(outcome arrival.Outcome, _ error) {
	if outcome != arrival.Admitted && a.entity != nil {
		a.emit(journal.Event{Hide: &a.id})
		a.emit(journal.Event{Drop: &a.id})
	}
}

// awaited returns how many entities and blobs wait for the budget, or are yet to be sent.
func (ar *arrivals) awaited() int {
	return ar.queue.Stats().Pending + max(int(int32(ar.header.Spawns-ar.spawnsRead)), 0) + max(int(int32(ar.header.Blobs-ar.blobsRead)), 0)
}

func (ar *arrivals) finishLoading() {
	if ar.loaded || ar.header.Tick == 0 {
		return
	}
	// A player who joins in flight is sent more all the time, so only the first total counts.
	if total := int(ar.header.Spawns + ar.header.Blobs); ar.total == 0 || total < ar.total {
		ar.total = total
	}
	stats := ar.queue.Stats()
	whole, thin := stats.Offered-stats.Pending >= ar.total, stats.Pending == 0 && ar.now()-ar.helloAt > loadingTime+2*ar.traffic.roundTrip
	if (whole || thin) && !ar.pluginsAwaited && (len(ar.World.Predicted) > 0 || ar.header.Pawn == 0) {
		ar.loaded, ar.loadedAt = true, ar.now()
		ar.queue.SetLoading(false)
	}
}

func (ar *arrivals) inPlay() bool { return ar.loaded && ar.now()-ar.loadedAt >= graceTime }
