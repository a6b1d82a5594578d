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
	// mostPending is the backlog at which the server is told to stop sending spawns.
	mostPending = 2048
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

func (l *link) startQueue() {
	l.anchors = map[*frames.Frame]frames.Local{}
	host := arrival.Host[arrivalKey]{
		Present:  func(key arrivalKey) bool { return key.Layer == 0 && l.shown(key.Entity) != nil },
		Distance: l.distanceFromAnchor,
		Report: func(key arrivalKey, err error) {
			l.lastFailure = fmt.Sprintf("%s did not arrive: %v", key, err)
			l.log.Warn("an arrival failed", "what", key, "cause", err)
		},
		GameTime: l.now, Stopwatch: l.options.Stopwatch,
	}
	if l.options.Repeatable {
		host.Cost = l.price
	}
	l.queue = arrival.New[arrivalKey, waiting](host, arrival.Options{MaxPending: mostPending})
	l.queue.SetLoading(true)
}

// price is somewhat more than a slice usually takes: of something with a baked picture, or of a bare entity.
func (l *link) price(kind arrival.Kind) time.Duration {
	if kinds := l.World.Game.Kinds; int(kind) >= len(kinds) || l.Bakers[&kinds[kind].Declaration] != nil {
		return 150 * time.Microsecond
	}
	return 8 * time.Microsecond
}

// readStream reads a message of spawns or of ground within the arrival budget. Once a drawn frame has read
// as much as it could admit, the rest waits in the connection.
func (l *link) readStream(channel transport.Channel, read func() error) (err error) {
	l.queue.Spend(func() { err = read() })
	if limits := l.options.Settings.Arrival; l.loaded && limits.Enabled && l.reading >= max(limits.MaxPerFrame, leastReading)*spawnWork {
		l.conn.Pause(channel, true)
	}
	return err
}

// resumeStreams begins a drawn frame's reading.
func (l *link) resumeStreams() {
	if l.reading > 0 {
		l.conn.Pause(transport.Spawns, false)
		l.conn.Pause(transport.Ground, false)
	}
	l.reading = 0
}

func (l *link) setBudget(s settings.Arrival) {
	options := l.queue.Options()
	options.Disabled, options.MaxPerFrame, options.Budget, options.MaxDeferredLoads = !s.Enabled, s.MaxPerFrame, s.Budget, s.MaxDeferredLoads
	l.queue.SetOptions(options)
}

func (l *link) distanceFromAnchor(parent arrivalKey, position [2]float64) float64 {
	frame, focus := l.World.Frame(parent.Entity), l.World.Scene.Focus
	if frame == nil || focus == nil || focus.In() == nil {
		return math.Inf(1)
	}
	anchor, known := l.anchors[frame]
	if !known {
		anchor = frames.ConvertPoint(focus.State().Point(), focus.In(), frame)
		l.anchors[frame] = anchor
	}
	return fmath.Len(fmath.Sub(anchor, position))
}

func (l *link) admitArrivals() {
	clear(l.anchors)
	l.showEffects()
	for len(l.despawned) > 0 && float64(l.despawned[0].Tick) <= l.plan.Remote {
		l.queue.Spend(func() { l.remove(l.despawned[0].ID) })
	}
	for _, gone := range slices.Clone(l.dissolving) {
		if e := l.shown(gone.ID); e == nil || !e.Simulated {
			l.remove(gone.ID)
		}
	}
	l.require(l.World.Scene.Self.Pawn)
	l.require(l.watching)
	l.queue.Pump()
	l.resumeStreams()
	l.finishLoading()
}

// require admits an entity now, with the frames around it, and reports whether it is in the world.
func (l *link) require(id world.ID) bool {
	if l.queue.Value(entityKey(id)) != nil {
		_ = l.queue.Require(entityKey(id)) // the queue reports a failure itself
	}
	return id == 0 || l.shown(id) != nil
}

// takeUpdates takes the server's word on entities, be they admitted or still waiting.
func (l *link) takeUpdates(updates []world.Update) {
	var now []world.Update
	for _, u := range updates {
		switch w := l.queue.Value(entityKey(u.ID)); {
		case w == nil || w.added:
			if l.require(u.In) {
				now = append(now, u)
			}
		case u.Tick > w.Tick:
			l.World.Game.Apply(&w.Record, u)
			l.queue.Move(entityKey(u.ID), entityKey(u.In), u.State.Point())
		}
	}
	if len(now) > 0 {
		l.emit(journal.Event{Updates: now})
	}
}

// gone keeps what was despawned until the picture reaches that tick, so that a shot is seen to arrive.
func (l *link) gone(gone wire.Gone) {
	if e := l.shown(gone.ID); e != nil && e.Frame != nil && e.Simulated && gone.Tick != 0 {
		l.dissolving = append(l.dissolving, gone)
		return
	}
	if e := l.shown(gone.ID); e != nil && e.Frame == nil && e.Replica.Ahead == nil && float64(gone.Tick) > l.plan.Remote {
		l.despawned = append(l.despawned, gone)
		return
	}
	l.remove(gone.ID)
}

// dissolve removes the predicted carriers that had gone by a tick, as the prediction goes back to that. Their riders
// then step out in the same drawn frame, and nothing is left for them to run into.
func (l *link) dissolve(tick uint64) {
	var due []world.ID
	for _, gone := range l.dissolving {
		if gone.Tick <= tick {
			due = append(due, gone.ID)
		}
	}
	for _, m := range l.newest.members { // a snapshot may overtake the stream
		e := l.shown(m.ID())
		if m.Role() == world.Missing && l.newest.tick == tick && e != nil && e.Frame != nil && l.predictor.guesses[e.ID] == nil {
			due = append(due, e.ID)
		}
	}
	for _, id := range due {
		l.remove(id)
		l.emit(journal.Event{Drop: &id})
	}
}

// remove takes an entity out of the picture at once, and leaves its teardown to the budget.
func (l *link) remove(id world.ID) {
	l.despawned = slices.DeleteFunc(l.despawned, func(gone wire.Gone) bool { return gone.ID == id })
	l.dissolving = slices.DeleteFunc(l.dissolving, func(gone wire.Gone) bool { return gone.ID == id })
	l.queue.Cancel(entityKey(id))
	e := l.present(id)
	if e != nil || l.predictor.guesses[id] != nil {
		l.emit(journal.Event{Hide: &id})
	}
	if e != nil {
		l.queue.Remove(entityKey(id), arrival.Kind(e.Kind.Index), func() {
			l.emit(journal.Event{Drop: &id})
			l.World.ECS.Flush()
		})
	}
}

// confirm reports whether a spawn is of something that the prediction has spawned already.
func (l *link) confirm(spawn *world.Record) bool {
	g := l.predictor.guesses[spawn.ID]
	if g == nil || g.confirmed || g.record.Kind != spawn.Kind || g.died == 0 && l.present(spawn.ID) == nil ||
		!bytes.Equal(g.record.Data, spawn.Data) {
		return false
	}
	l.emit(journal.Event{Confirm: new(spawn.Update)})
	return true
}

func (l *link) offerEntity(spawn world.Record) error {
	kinds := l.World.Game.Kinds
	if spawn.ID == 0 || spawn.Kind < 0 || spawn.Kind >= len(kinds) {
		return errors.New("a spawn is out of range")
	}
	l.spawnsRead, l.reading = l.spawnsRead+1, l.reading+spawnWork-1
	if l.confirm(&spawn) {
		return nil
	}
	l.remove(spawn.ID)
	a := &admission{link: l, id: spawn.ID}
	o := offer{
		Key: entityKey(spawn.ID), Parent: entityKey(spawn.In), Kind: arrival.Kind(spawn.Kind),
		Position: spawn.State.Point(), Value: waiting{Record: spawn}, Admit: a.slice,
	}
	if kind := &kinds[spawn.Kind].Declaration; kind.Prepares() || l.Bakers[kind] != nil {
		data := spawn.Data
		o.Prepare = func([]byte) (err error) {
			a.prepared, err = l.prepare(kind, world.Cell{}, data)
			return err
		}
		o.Done = a.done
	}
	l.queue.Offer(o)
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
	if a.confirm(&w.Record) {
		return true, nil
	}
	add := journal.Add{Record: w.Record, Hidden: a.prepared.picture != nil}
	a.note(journal.Event{Add: &add})
	a.entity, err = a.add(&add, a.prepared)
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
func (l *link) awaited() int {
	return l.queue.Stats().Pending + max(int(int32(l.header.Spawns-l.spawnsRead)), 0) + max(int(int32(l.header.Blobs-l.blobsRead)), 0)
}

func (l *link) finishLoading() {
	if l.loaded || l.header.Tick == 0 {
		return
	}
	// A player who joins in flight is sent more all the time, so only the first total counts.
	if total := int(l.header.Spawns + l.header.Blobs); l.total == 0 || total < l.total {
		l.total = total
	}
	stats := l.queue.Stats()
	whole, thin := stats.Offered-stats.Pending >= l.total, stats.Pending == 0 && l.now()-l.helloAt > loadingTime+2*l.roundTrip
	if (whole || thin) && !l.pluginsAwaited && (len(l.World.Predicted) > 0 || l.header.Pawn == 0) {
		l.loaded, l.loadedAt = true, l.now()
		l.queue.SetLoading(false)
	}
}

func (l *link) inPlay() bool { return l.loaded && l.now()-l.loadedAt >= graceTime }
