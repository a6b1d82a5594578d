package world

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// structure is kept for an entity once its shapes, bounds or gravity have changed. Its record holds only how those
// differ from what it was built with, so an entity that never changes has no such section.
type structure struct {
	// These are as it was built.
	body     physics.Structure
	bounds   frames.Bounds
	gravity  physics.Gravity
	reach    float64
	inertial bool

	words []uint64 // the section of its shapes, unless stale
	stale bool
}

// keepBuilt comes before any change to an entity's structure.
func (e *Entity) keepBuilt() *structure {
	if e.structure != nil {
		return e.structure
	}
	e.structure = &structure{reach: e.Reach}
	if e.Body != nil {
		e.structure.body, e.structure.inertial = e.Body.Structure(), e.Body.Fictitious()
	}
	if e.Frame != nil {
		e.structure.bounds, e.structure.gravity = e.Frame.Bounds(), e.World.RuledGravity(e.Frame)
	}
	return e.structure
}

// guard is asked by package frames before each change to what the world is made of.
func (gd *Guard) guard(edit frames.Edit) error {
	w := gd.world
	if w.actor == engine {
		return nil
	}
	e := w.owners[edit.Frame]
	if edit.Body != nil {
		e = w.Of(edit.Body.Key())
	}
	switch {
	case edit.Aspect == frames.Membership || edit.Aspect == frames.Nature:
		if w.running == "" { // a tool, which is no part of the game
			return nil
		}
		return gd.refuse(e, edit.Call, "that is no part of a record; spawn, despawn, join and rebuild entities through package sim")
	case edit.Frame == w.Frames.Root():
		w.rootChanged = true
		return nil
	case e == nil && edit.Body != nil && w.actor == game:
		return gd.refuse(nil, edit.Call, "the body is a blob's, and changes only by what follows from a component")
	case e == nil:
		return nil
	}
	return e.allowEdit(edit)
}

func (e *Entity) allowEdit(edit frames.Edit) error {
	w := e.World
	if edit.Aspect == frames.Placement {
		if !e.Simulated && w.actor == game {
			return w.Guard.refuse(e, edit.Call, "a client moves only what it predicts")
		}
		w.Touch(e)
		return nil
	}
	if w.actor == game {
		if !e.Simulated && w.runningRule() == nil {
			return w.Guard.refuse(e, edit.Call, "on a client, only a predicted rule changes that")
		}
		if c := e.builder(); c != nil && (edit.Aspect == frames.Shapes || edit.Aspect == frames.Edge) {
			return w.Guard.refuse(e, edit.Call, fmt.Sprintf("that follows from the %s, so change it within Entity.Derive", c))
		}
		e.willChange()
	}
	s := e.keepBuilt()
	switch edit.Aspect {
	case frames.Shapes:
		s.stale = true
		e.keepShapes()
	case frames.Field:
		delete(w.overridden, e.Frame)
	default:
	}
	w.restructured = append(w.restructured, e)
	return nil
}

// builder returns the component that an entity's shapes, mass and bounds follow from, or nil.
func (e *Entity) builder() *Component {
	for _, c := range e.World.Game.builders {
		if c.Value(e).IsValid() {
			return c
		}
	}
	return nil
}

// Derive runs work that brings an entity's structure in line with the component that builds it.
func (e *Entity) Derive(work func()) {
	defer e.World.as(loader)()
	work()
}

// fitReach comes after a change to an entity's structure.
func (e *Entity) fitReach() {
	switch {
	case e.structure == nil || e.In() == nil:
	case e.Body != nil:
		e.Reach = max(e.structure.reach, e.Body.Reach())
	default:
		e.Reach = max(e.structure.reach, e.Frame.Bounds().Reach())
	}
}

// reshaping is a body's structure, by how it differs from what it was built with.
type reshaping struct {
	Mass, Inertia float64
	Centre        mgl64.Vec2
	Runs          []shapeRun
}

// shapeRun is some new shapes, and then Count of the built ones, From an index on.
type shapeRun struct {
	New         []physics.Shape
	From, Count int
}

var reshapings = codec.Of[reshaping]()

// runsOf describes some shapes by those that were built. Its result follows from the two lists alone.
func runsOf(shapes, built []physics.Shape) []shapeRun {
	const lookAhead = 64 // bounds the time that a new shape costs; one that lies farther on is taken for new
	runs := []shapeRun{{}}
	next := 0
	for i := range shapes {
		run := &runs[len(runs)-1]
		ahead := built[next:min(next+lookAhead, len(built))]
		gap := slices.IndexFunc(ahead, func(old physics.Shape) bool { return old.Equal(&shapes[i]) })
		if gap != 0 && run.Count > 0 {
			runs = append(runs, shapeRun{})
			run = &runs[len(runs)-1]
		}
		if gap < 0 {
			run.New = append(run.New, shapes[i])
			continue
		}
		if run.Count == 0 {
			run.From = next + gap
		}
		run.Count++
		next += gap + 1
	}
	return runs
}

type shapeStore struct{}

func (shapeStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	s := e.structure
	if s == nil || e.Body == nil || e.builder() != nil {
		return dst, false
	}
	words := e.shapeWords()
	return append(dst, words...), len(words) > 0
}

func (e *Entity) shapeWords() []uint64 {
	s := e.structure
	if !s.stale {
		return s.words
	}
	s.stale, s.words = false, s.words[:0]
	if now := e.Body.Structure(); !now.Equal(s.body) {
		changed := reshaping{now.Mass, now.Inertia, now.Centre, runsOf(now.Shapes, s.body.Shapes)}
		s.words = reshapings.AppendWords(s.words, reflect.ValueOf(&changed))
	}
	return s.words
}

func (shapeStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	if e.Body == nil {
		return errors.New("the entity has no body")
	}
	built := e.keepBuilt().body.Shapes
	if slices.Equal(words, e.shapeWords()) {
		return nil
	}
	var changed reshaping
	if err := reader.ReadWords(words, reflect.ValueOf(&changed)); err != nil {
		return err
	}
	now := physics.Structure{Mass: changed.Mass, Inertia: changed.Inertia, Centre: changed.Centre}
	next := 0
	for _, run := range changed.Runs {
		now.Shapes = append(now.Shapes, run.New...)
		if run.Count == 0 {
			continue
		}
		if run.From < next || run.Count < 0 || run.From > len(built) || run.Count > len(built)-run.From {
			return errors.New("it names shapes that the entity is not built with")
		}
		next = run.From + run.Count
		now.Shapes = append(now.Shapes, built[run.From:next]...)
	}
	return e.Body.SetStructure(now)
}

func (shapeStore) clear(e *Entity) error {
	if e.structure == nil || e.Body == nil || e.builder() != nil {
		return nil
	}
	return e.Body.SetStructure(e.structure.body)
}

// region is a frame's bounds, with the corners of a polygon spelt out.
type region struct {
	Centre   frames.Local
	HalfSize mgl64.Vec2
	Radius   float64
	Corners  []frames.Local
}

var regions = codec.Of[region]()

type boundsStore struct{}

func (boundsStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.structure == nil || e.Frame == nil || e.Frame.Bounds() == e.structure.bounds || e.builder() != nil {
		return dst, false
	}
	b := e.Frame.Bounds()
	return regions.AppendWords(dst, reflect.ValueOf(&region{b.Centre, b.HalfSize, b.Radius, b.AppendCorners(nil)})), true
}

func (boundsStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	if e.Frame == nil {
		return errNoFrame
	}
	var r region
	if err := reader.ReadWords(words, reflect.ValueOf(&r)); err != nil {
		return err
	}
	var corners []mgl64.Vec2
	for _, corner := range r.Corners {
		corners = append(corners, mgl64.Vec2(corner))
	}
	bounds := frames.PolygonBounds(corners...)
	bounds.Centre, bounds.HalfSize = r.Centre, r.HalfSize
	bounds.Radius = r.Radius
	return e.Frame.SetBounds(bounds)
}

func (boundsStore) clear(e *Entity) error {
	if e.structure == nil || e.Frame == nil || e.builder() != nil {
		return nil
	}
	return e.Frame.SetBounds(e.structure.bounds)
}

var errNoFrame = errors.New("the entity has no frame")

// inertialStore is the section of a body that feels fictitious forces and was built not to, or the other way round.
type inertialStore struct{}

var flags = codec.Of[bool]()

func (inertialStore) append(dst []uint64, e *Entity) ([]uint64, bool) {
	if e.structure == nil || e.Body == nil || e.Body.Fictitious() == e.structure.inertial {
		return dst, false
	}
	return flags.AppendWords(dst, reflect.ValueOf(new(e.Body.Fictitious()))), true
}

func (inertialStore) load(e *Entity, words []uint64, reader *codec.Codec) error {
	var feels bool
	err := reader.ReadWords(words, reflect.ValueOf(&feels))
	if err == nil && e.Body != nil {
		e.Body.FeelFictitious(feels)
	}
	return err
}

func (inertialStore) clear(e *Entity) error {
	if e.structure != nil && e.Body != nil {
		e.Body.FeelFictitious(e.structure.inertial)
	}
	return nil
}
