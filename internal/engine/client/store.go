package client

import (
	"bytes"
	"cmp"
	"errors"
	"hash/crc32"
	"reflect"
	"slices"
	"sync"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/prediction"
	"github.com/orrery/orrery/systems"
)

// store is the part of a client that keeps its world as the server has described it.
type store struct {
	*shared

	coasting coasting
}

// prepared is a kind's data or a blob, with all that a worker can make of it.
type prepared struct {
	value   reflect.Value
	picture world.Picture
	shapes  []physics.Shape
	packed  []byte
}

// prepare may run on any goroutine, as may prepareBlob.
func (st *store) prepare(d *world.Declaration, cell world.Cell, data []byte) (p prepared, err error) {
	p.value, err = d.Decode(data)
	if bake := st.Bakers[d]; err == nil && bake != nil {
		p.picture = bake(cell, p.value)
	}
	return p, err
}

// unpacking has room for a usual blob, whose bytes are dropped once it is decoded.
var unpacking = sync.Pool{New: func() any { return new([16 << 10]byte) }}

func (st *store) prepareBlob(sent wire.Blob) (prepared, error) {
	layers := st.World.Game.Layers
	room := unpacking.Get().(*[16 << 10]byte)
	defer unpacking.Put(room)
	plain, err := world.UnpackBlob(room[:], sent.Data)
	if err != nil || sent.Key.Layer < 0 || sent.Key.Layer >= len(layers) {
		return prepared{}, cmp.Or(err, errors.New("a blob is out of range"))
	}
	layer := layers[sent.Key.Layer]
	p, err := st.prepare(&layer.Declaration, sent.Key.Cell, plain)
	p.packed = bytes.Clone(sent.Data)
	if err == nil && layer.Shapes != nil {
		p.shapes = layer.Shapes(sent.Key.Cell, p.value)
	}
	return p, err
}

// present returns an entity that is in the world and not on its way out, or nil.
func (c *shared) present(id world.ID) *world.Entity {
	if e := c.World.Entity(id); e != nil && !e.Replica.Retired {
		return e
	}
	return nil
}

// shown returns an entity that is in the picture, or nil.
func (c *shared) shown(id world.ID) *world.Entity {
	if e := c.World.Entity(id); e != nil && e.Replica.Shown {
		return e
	}
	return nil
}

// add puts an entity in the world as the server last had it, in place of any that has its id.
func (st *store) add(add *journal.Add, ready prepared) (e *world.Entity, err error) {
	w := st.World
	frame := w.Frame(add.In)
	if frame == nil || add.Kind < 0 || add.Kind >= len(w.Game.Kinds) {
		return nil, errors.New("what it is in has no inside, or it is of no known kind")
	}
	kind := w.Game.Kinds[add.Kind]
	if !ready.value.IsValid() {
		ready.value, err = kind.Decode(add.Data)
	}
	if err != nil {
		return nil, err
	}
	st.hide(add.ID)
	st.drop(add.ID)
	e, err = w.Spawn(add.ID, kind, ready.value, world.Birth{In: frame, State: add.State})
	if err != nil {
		return nil, err
	}
	e.Replica, e.Teleports = newReplica(frame, add.Update), add.Teleports
	if ready.picture != nil {
		e.Replica.Picture, e.Replica.Baked = ready.picture, crc32.ChecksumIEEE(add.Data)
	}
	if add.UnderWay {
		e.Replica.Sighted = add.Tick
	}
	if e.Body != nil && e.Script == nil {
		e.Track.Add(prediction.Sample{Tick: add.Tick, Frame: frame, State: carriedOn(e, add.State), Coasts: add.Coasts})
	}
	if err := e.Load(add.Sections, world.AtSpawn); err != nil {
		w.Despawn(e)
		return nil, err
	}
	if last, _ := e.Track.Last(); travels(last) {
		st.placeAfter(e, last)
	}
	if !add.Hidden {
		st.show(e)
	}
	return e, nil
}

// carriedOn returns the state that an entity's track goes on from. A static body stays, whatever velocity it was put down with.
func carriedOn(e *world.Entity, state frames.State) frames.State {
	if !e.Movable() {
		return frames.State{Pose: state.Pose}
	}
	return state
}

func newReplica(in *frames.Frame, latest world.Update) *world.Replica {
	return &world.Replica{
		Drawn: world.Drawn{In: in, State: latest.State}, Latest: latest, Words: []world.SectionsAt{{Tick: latest.Tick, Words: latest.Sections}},
	}
}

func (st *store) show(e *world.Entity) {
	if e == nil || e.Replica.Shown {
		return
	}
	w, r := st.World, e.Replica
	r.Arrived = w.Scene.Now
	w.Scene.Show(e)
	if !e.Loose() || e.Script != nil || !atRest(r.State) {
		st.poser.activate(e)
	}
	w.Events.Arrived.Emit(systems.Arrived{Entity: e.Handle, Frame: systems.FrameID(r.Latest.In)})
}

// update takes the server's word on an entity.
func (st *store) update(u *world.Update) error {
	st.predictor.reviveIfAlive(u)
	e, frame := st.present(u.ID), st.World.Frame(u.In)
	if e == nil || frame == nil || u.Tick <= e.Replica.Latest.Tick {
		return nil
	}
	r := e.Replica
	coasts := u.Coasts || keepsCourse(e, u)
	if last, tracked := e.Track.Last(); e.Body != nil && e.Script == nil {
		if tracked && u.In != r.Latest.In {
			st.noteCrossing(e, u)
		}
		if r.At > float64(last.Tick) && r.Source != world.FromPrediction {
			r.News = max(r.News, world.Extrapolation)
		}
		e.Track.Add(prediction.Sample{Tick: u.Tick, Frame: frame, State: carriedOn(e, u.State), Coasts: coasts, Teleport: u.Teleports != r.Latest.Teleports})
		st.World.Past.Sample(e)
	}
	if !slices.Equal(u.Sections, r.Words[len(r.Words)-1].Words) {
		r.Words = append(r.Words, world.SectionsAt{Tick: u.Tick, Words: u.Sections})
	}
	r.Latest = *u
	r.Latest.Coasts = coasts
	st.poser.activate(e)
	if e.Simulated {
		return e.Load(u.Sections, world.Only(world.Interpolated))
	}
	return st.placeStandIn(e)
}

// noteCrossing counts from the server's word, which no replay can repeat or undo.
func (st *store) noteCrossing(e *world.Entity, u *world.Update) {
	if pawn := st.World.Scene.Self.Pawn; pawn != 0 && (e.ID == pawn || world.DriverIn(u.Sections) == pawn) {
		st.counters.crossings++
	}
	if !e.Simulated {
		st.World.Events.Crossed.Emit(systems.Crossed{Entity: e.Handle, From: systems.FrameID(e.Replica.Latest.In), To: systems.FrameID(u.In)})
	}
}

// placeStandIn puts something that is not predicted, and its static body, where the server last had it.
func (st *store) placeStandIn(e *world.Entity) error {
	if e.In() == nil {
		return nil
	}
	e.Teleports = e.Replica.Latest.Teleports
	if last, tracked := e.Track.Last(); tracked && !last.Frame.Gone() {
		st.placeAfter(e, last)
	}
	loose := e.Loose()
	span := world.Changing
	if st.predictor.writes[e.ID] != nil {
		span = world.Only(world.Interpolated)
	}
	err := e.Load(e.Replica.Latest.Sections, span)
	if loose != e.Loose() {
		st.World.Scene.Moved(e)
	}
	return err
}

func (st *store) put(e *world.Entity, in *frames.Frame, state frames.State) {
	if err := e.Place(in, state); err != nil {
		// Two carriers' updates can come in either order, and for a moment say that each is in the other.
		st.log.Debug("cannot place an entity", "entity", e.ID, "cause", err)
	}
}

// hide takes an entity out of the picture and the prediction, for good.
func (st *store) hide(id world.ID) {
	delete(st.predictor.guesses, id)
	delete(st.tape.wasThere, id)
	e := st.present(id)
	if e == nil {
		return
	}
	if e.Simulated {
		st.predictor.stopPredicting(e)
	}
	st.takeDown(e)
	e.Replica.Retired = true
}

func (st *store) takeDown(e *world.Entity) {
	delete(st.predictor.writes, e.ID)
	st.World.Predicted = slices.DeleteFunc(st.World.Predicted, func(other *world.Entity) bool { return other == e })
	st.World.Scene.Hide(e)
	if r := e.Replica; r.Picture != nil {
		r.Picture.Remove()
		r.Picture = nil
	}
}

// drop removes a hidden entity from the world. Riders that the server has also
// taken away go with it, and any others step out into the enclosing frame.
func (st *store) drop(id world.ID) {
	w := st.World
	e := w.Entity(id)
	if e == nil || !e.Replica.Retired {
		return
	}
	delete(st.predictor.heard, e.Frame)
	if e.Frame != nil && !e.Frame.Gone() && st.activateRiders(e.Frame) {
		w.Despawn(e)
	} else {
		w.Withdraw(e)
	}
}

func (st *store) activateRiders(frame *frames.Frame) (found bool) {
	for _, body := range frame.AppendBodies(nil) {
		if e := st.World.Of(body.Key()); e != nil && !e.Replica.Retired {
			st.poser.activate(e)
			found = true
		}
	}
	for _, child := range frame.AppendChildren(nil) {
		found = st.activateRiders(child) || found
	}
	return found
}

func (st *store) addBlob(key world.BlobKey, ready prepared) (*world.Blob, error) {
	st.dropBlob(key)
	blob, err := st.World.Ground.AddBlob(key, ready.shapes, ready.packed)
	if err != nil {
		return nil, err
	}
	blob.Picture = ready.picture
	return blob, nil
}

func (st *store) dropBlob(key world.BlobKey) {
	if blob := st.World.Ground.Blob(key); blob != nil && blob.Picture != nil {
		blob.Picture.Remove()
		blob.Picture = nil
	}
	st.World.Ground.RemoveBlob(key)
}

// RemovePictures takes down the pictures of a client that is no longer shown.
func (c *Client) RemovePictures() {
	for e := range c.World.All() {
		c.store.takeDown(e)
	}
	for key := range c.World.Ground.Blobs() {
		c.store.dropBlob(key)
	}
}
