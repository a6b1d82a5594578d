package world

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"github.com/orrery/orrery/physics"
)

// DeclareGlobal adds a value that a world has one of.
func (g *Game) DeclareGlobal(name string, t reflect.Type) *Declaration {
	d := &Declaration{}
	g.Declare(d, SortGlobal, name, t)
	g.Globals = append(g.Globals, d)
	return d
}

// EncodeGlobal returns a global as clients are sent it.
func (w *World) EncodeGlobal(global *Declaration) []byte {
	value := w.Globals[global.Index]
	if global.ServerOnly {
		value = reflect.New(global.Codec.Type)
	}
	return global.Codec.Append(nil, value)
}

// LoadGlobal undoes EncodeGlobal.
func (w *World) LoadGlobal(index int, data []byte) error {
	if index < 0 || index >= len(w.Globals) {
		return errors.New("a global is out of range")
	}
	global := w.Game.Globals[index]
	value, err := global.Decode(data)
	if err != nil {
		return err
	}
	w.Globals[index] = value
	if global == w.Game.rootGravity {
		return w.loadRoot()
	}
	return nil
}

// The root has no entity, so its gravity is a global.
func (g *Game) declareRoot() {
	g.rootGravity = g.DeclareGlobal("root-gravity", reflect.TypeFor[physics.Gravity]())
	g.rootGravity.Codec = g.rootGravity.Codec.Finite()
}

func (w *World) rootGravity() *physics.Gravity {
	gravity, _ := reflect.TypeAssert[*physics.Gravity](w.Globals[w.Game.rootGravity.Index])
	return gravity
}

// publishRoot copies what a server's rule has done to the root into its global.
func (w *World) publishRoot() {
	if w.rootChanged && !w.Client {
		*w.rootGravity() = w.Frames.Root().Gravity()
		w.Side.GlobalSet(w.Game.rootGravity)
	}
	w.rootChanged = false
}

// loadRoot undoes publishRoot.
func (w *World) loadRoot() error {
	defer w.as(engine)()
	return w.Frames.Root().SetGravity(*w.rootGravity())
}

// zeroValues gives the world its globals and locals as they are at first.
func (w *World) zeroValues() {
	w.Globals, w.Locals = nil, nil
	for _, global := range w.Game.Globals {
		w.Globals = append(w.Globals, reflect.New(global.Codec.Type))
	}
	for _, local := range w.Game.Locals {
		w.Locals = append(w.Locals, reflect.New(local))
	}
}

// Clear despawns all that a server's world holds.
func (w *World) Clear() {
	for _, key := range slices.SortedFunc(maps.Keys(w.Ground.blobs), BlobKey.Compare) {
		w.Ground.RemoveBlob(key)
	}
	w.despawnAll(slices.Collect(w.All()))
	w.despawning = nil
	w.ECS.Flush()
}

// Reset is Clear, and forgets the globals, timers, locals and blobs too. The plugins stay.
func (w *World) Reset() {
	w.Clear()
	before := w.Globals
	w.zeroValues()
	// These are the host's, and no part of the game so far.
	roster := w.Game.ForPlugins.Roster.Index
	w.Globals[roster] = before[roster]
	for _, t := range w.Game.Tunables {
		w.Globals[t.global.Index] = before[t.global.Index]
	}
	w.Sources, w.Before = nil, nil
	w.Resumed, w.Restarting = false, false
	must(w.loadRoot())
	for _, global := range w.Game.Globals {
		w.Side.GlobalSet(global)
	}
}
