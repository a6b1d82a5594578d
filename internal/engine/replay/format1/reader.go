package format1

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/prediction"
)

// Reader follows one stay in one world.
type Reader struct {
	welcome   *wire.Welcome
	snapshots snapshots
	heard     uint64 // the tick of the newest snapshot
	watching  world.ID
	entities  map[world.ID]*entity
	chunks    map[world.BlobKey][]byte // those that wait

	events    []journal.Event // of the next frame
	key       bool            // they build a whole world
	gauges    journal.Gauges
	predicted []*entity
	err       error

	painter
}

// NewReader starts from the two parts of a keyframe that stands alone.
func NewReader(stored, inventory []byte) (*Reader, error) {
	r := &Reader{entities: map[world.ID]*entity{}, chunks: map[world.BlobKey][]byte{}}
	c := cursor{data: stored}
	h := take(&c, heads)
	if c.err != nil {
		return nil, c.err
	}
	r.setSettings(h.Settings)
	r.readNotice(h.Notices)
	if r.welcome == nil {
		return r, r.err
	}
	r.key = true
	r.gauges.Crossings = h.Crossings
	r.gauges.Corrections = h.Corrections
	r.gauges.Resyncs = h.Resyncs
	r.heard = take(&cursor{data: h.Header}, headers).Tick
	r.fail(r.snapshots.load(h.Receiver))
	r.watch(h.Watching)
	for c := (cursor{data: inventory}); len(c.data) > 0; r.fail(c.err) {
		r.offerStored(take(&c, changes))
	}
	r.fail(r.CatchUp(inventory))
	for _, waiting := range h.Waiting {
		r.offerStored(waiting)
	}
	for _, past := range h.Past {
		r.predictStored(past.Tick, past.Bodies)
	}
	r.predictStored(h.Plan.First+uint64(h.Plan.Count)-1, h.Predicted)
	return r, r.err
}

func (r *Reader) predictStored(tick uint64, bodies []exact) {
	r.predicted = nil
	for _, body := range bodies {
		s, err := exactSample(tick, body.Words)
		if e := r.entities[body.Body]; e != nil && err == nil {
			r.predict(e, s)
		}
	}
}

// CatchUp admits whatever a keyframe lists and no event did, since the client had needed it at once.
func (r *Reader) CatchUp(inventory []byte) error {
	c := cursor{data: inventory}
	for len(c.data) > 0 {
		if item := take(&c, changes); item.Body != nil {
			r.admitKey(item.Key)
		}
	}
	return c.err
}

func (r *Reader) fail(err error) { r.err = cmp.Or(r.err, err) }

func (r *Reader) emit(event journal.Event) { r.events = append(r.events, event) }

// Read takes one drawn frame from the front of a block's scripts, and returns the rest.
func (r *Reader) Read(scripts []byte, m *journal.Measures) (rest []byte, err error) {
	outer := cursor{data: scripts}
	c := cursor{data: take(&outer, byteRuns)}
	p := take(&c, plans)
	for len(c.data) > 0 && r.err == nil {
		r.readEvent(&c)
	}
	if err := cmp.Or(outer.err, c.err, r.err); err != nil {
		return nil, err
	}
	if r.welcome != nil {
		r.admit(r.welcome.Pawn)
		r.admit(r.watching)
	}
	if p.Resync {
		r.predicted = nil
	}
	r.measure(p, m)
	steps := prediction.Steps{First: p.First, Count: p.Count, Resync: p.Resync, Render: p.Render}
	frame := &journal.Frame{Plan: journal.Plan{Now: p.Now, Steps: steps, Remote: p.Remote}, Events: r.events, Gauges: r.gauges, Key: r.key}
	r.unpainted = append(r.unpainted, sketch{frame, r.predicted})
	r.events, r.key = nil, false
	return outer.data, nil
}

func (r *Reader) readEvent(c *cursor) {
	switch take(c, numbers) {
	case gotMessage:
		r.readMessage(take(c, messages))
	case drained:
	case newInput, tickHash:
		take(c, numbers)
	case beganArrival, toreDown:
		take(c, keys)
	case endedArrival:
		r.admitKey(take(c, keys))
	case failedArrival:
		r.remove(take(c, keys))
	case newSettings:
		r.setSettings(take(c, wordLists))
	case newSwitches:
		take(c, wordLists)
	case newWatch:
		r.watch(world.ID(take(c, numbers)))
	case gameEnded:
		r.emit(journal.Event{Ended: new(string(take(c, byteRuns)))})
	case pluginPush, pluginGravity, pluginVerdict:
		take(c, commands)
	default:
		r.fail(codec.ErrMalformed)
	}
}

func (r *Reader) watch(id world.ID) {
	r.watching = id
	r.emit(journal.Event{Watch: &id})
}

func (r *Reader) setSettings(changes []string) { r.emit(journal.Event{Settings: &changes}) }

// readMessage passes over what cannot be read: the client could not either, and an event says that its game ended.
func (r *Reader) readMessage(m message) {
	switch c := (cursor{data: m.Data}); m.Channel {
	case control:
		r.readNotice(m.Data)
	case spawns:
		r.readSpawns(&c)
	case ground:
		at := take(&c, chunkKeys)
		k := key{at.Frame, &struct{ X, Y int64 }{at.X, at.Y}}
		r.remove(k)
		r.offerStored(change{Key: k, Body: c.data})
	case datagrams:
		tick := take(&c, headers).Tick
		if r.welcome != nil && c.err == nil {
			r.readSnapshot(tick, c.data)
		}
	}
}

func (r *Reader) readNotice(data []byte) {
	var notice struct {
		Welcome *struct {
			Tick                   uint64
			Rate                   int
			Pawn                   world.ID
			Name, Scenario, Engine string
			Spawns                 []string
			Camera                 *camera
		}
		Players []wire.Player
		Altered *[]string
	}
	if json.Unmarshal(data, &notice) != nil {
		return
	}
	if w := notice.Welcome; w != nil && r.welcome == nil {
		brief := briefing{Camera: w.Camera}
		for _, name := range w.Spawns {
			brief.Spawns = append(brief.Spawns, figure{name})
		}
		r.welcome = &wire.Welcome{
			Tick: w.Tick, Rate: w.Rate, Name: w.Name, Pawn: w.Pawn, Scenario: w.Scenario, Engine: w.Engine, Globals: [][]byte{briefings.Append(nil, &brief)},
		}
		r.fail(r.welcome.Check())
		r.emit(journal.Event{Welcome: r.welcome})
	}
	if notice.Players != nil {
		r.emit(journal.Event{Players: &notice.Players})
	}
	if notice.Altered != nil {
		r.emit(journal.Event{Altered: notice.Altered})
	}
}

func (r *Reader) measure(p plan, m *journal.Measures) {
	g := &r.gauges
	g.RoundTrip = m.RoundTrip.Duration()
	g.Jitter = m.Jitter.Duration()
	g.Silence = m.Silence.Duration()
	g.ServerTick = m.ServerTick.Duration()
	g.FrameTime = m.Cost.Duration()
	g.Slip = float64(m.Slip) / 1e6
	g.Loading = m.Loading
	g.Progress = 1
	g.Awaited = int(m.Backlog)
	g.Predicted = len(r.predicted)
	g.Snapshots, g.Lost, g.Corrections = g.Snapshots+int(m.Snapshots), g.Lost+int(m.Lost), g.Corrections+int(m.Corrections)
	g.LateInputs, g.Resyncs, g.Crossings = g.LateInputs+int(m.LateInputs), g.Resyncs+int(m.Resyncs), g.Crossings+int(m.Crossings)
	g.Loss = float64(g.Lost) / float64(max(g.Lost+g.Snapshots, 1))
	g.Arrivals.Pending = g.Awaited
	g.Arrivals.Offered = g.Arrivals.Admitted + g.Awaited
	if r.welcome != nil {
		g.Delay = time.Duration((p.Render - p.Remote) * float64(time.Second) / float64(r.welcome.Rate))
	}
}
