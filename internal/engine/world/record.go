package world

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/physics"
)

// Record is all that there is to an entity. It is what a client is sent, what a recording and a save hold,
// and what is kept of an entity that is out of the world. It is stored by field name.
type Record struct {
	Update
	Kind int
	Data []byte
	// UnderWay says that it has come into sight, and not into being, so it may be drawn on its way there.
	UnderWay bool
}

// Update is the part of a Record that changes.
type Update struct {
	ID        ID
	Tick      uint64
	In        ID
	State     frames.State
	Teleports uint8
	Coasts    bool     // it goes on with this velocity and spin until the next update
	Sections  []uint64 `was:"Shared"`
}

// Record returns the entity as it is now, with the sections of a span.
func (e *Entity) Record(span Span) Record {
	return Record{Update: e.Update(span), Kind: e.Kind.Index, Data: e.Kind.Codec.Append(nil, e.Data)}
}

// Update returns the entity's present state, unrounded, with the sections of a span.
func (e *Entity) Update(span Span) Update {
	w := e.World
	u := Update{ID: e.ID, Tick: w.Step.Tick, In: w.FrameID(e.In()), Teleports: e.Teleports, Sections: e.AppendSections(nil, span)}
	u.Coasts = e.Coasts()
	if e.Script == nil {
		u.State = e.State()
	}
	return u
}

// Apply brings a record up to date. An update leaves out what is sent only once.
func (g *Game) Apply(r *Record, u Update) {
	u.Sections = g.AppendSpan(slices.Clip(u.Sections), r.Sections, Only(Once))
	r.Update = u
}

// In a snapshot, a record is a heading with the entity's kind, then its sections, and then its motion.
func (e *Entity) appendRecordStart(dst []uint64, span Span) []uint64 {
	start := len(dst)
	dst = e.AppendSections(append(dst, 0), span)
	dst[start] = Heading(e.Kind.Index, len(dst)-start-1)
	return dst
}

// SplitRecord returns the parts of a snapshot's record.
func SplitRecord(words []uint64) (kind int, sections, motion []uint64, err error) {
	for kind, sections := range Sections(words) {
		return kind, sections, words[1+len(sections):], nil
	}
	return 0, nil, nil, replica.ErrBadRecord
}

// SectionsOf returns the sections of a snapshot's record. A malformed one has none.
func SectionsOf(record []uint64) []uint64 {
	_, sections, _, _ := SplitRecord(record)
	return sections
}

// Rewrite appends a snapshot's record, with its sections as edit appends them. The two must not share memory.
func Rewrite(dst, words []uint64, edit func(dst, sections []uint64) []uint64) []uint64 {
	kind, sections, motion, _ := SplitRecord(words) // a malformed one comes out with no motion
	start := len(dst)
	dst = edit(append(dst, 0), sections)
	dst[start] = Heading(kind, len(dst)-start-1)
	return append(dst, motion...)
}

const farOut, fineSteps = 1 << 39, 1 << 13 // m, and to a metre

// AppendCoarse appends the snapshot's record of an entity that a client only draws.
func (e *Entity) AppendCoarse(dst []uint64) []uint64 {
	coarse := replica.Coarse{Frame: replica.ID(e.World.FrameID(e.In())), Reach: e.Reach, Teleports: e.Teleports}
	if e.Script == nil {
		coarse.State = e.State()
		if e.Coasts() {
			coarse.State = frames.State{Pose: e.Published.Coast.from.Pose}
		}
		// So far out that one float64 is coarser than a record, what it lacks travels beside it.
		for i, point := range coarse.Point() {
			if math.Abs(point) > farOut {
				lacking := coarse.From(frames.Pose{Position: coarse.Point()})[i]
				coarse.Extra[i] = uint64(int64(math.Round(lacking * fineSteps)))
			}
		}
	}
	dst = coarse.AppendWords(e.appendRecordStart(dst, Changing))
	if e.Coasts() {
		dst = e.Published.Coast.appendWords(dst)
	}
	return dst
}

// ReadUpdate decodes a snapshot's record.
func (w *World) ReadUpdate(record replica.Record, tick uint64) (Update, error) {
	_, sections, motion, err := SplitRecord(record.Words)
	if err != nil {
		return Update{}, err
	}
	u := Update{ID: ID(record.ID), Tick: tick}
	for number, words := range Sections(sections) {
		if number != driveSection {
			u.Sections = AppendSection(slices.Grow(u.Sections, len(sections)-len(u.Sections)), number, words)
		}
	}
	if record.Exact {
		exact, err := replica.ReadExact(physics.Key(u.ID), motion)
		u.In, u.Teleports = ID(exact.Frame), exact.Teleports
		u.State = exact.Local()
		return u, err
	}
	var coast []uint64
	if len(motion) == replica.CoarseWords+coastWords {
		motion, coast = motion[:replica.CoarseWords], motion[replica.CoarseWords:]
	}
	coarse, err := replica.ReadCoarse(motion)
	u.In, u.Teleports = ID(coarse.Frame), coarse.Teleports
	u.State = coarse.State
	u.State.Fine = mgl64.Vec2{float64(int64(coarse.Extra[0])) / fineSteps, float64(int64(coarse.Extra[1])) / fineSteps}
	if err == nil && coast != nil {
		err = u.coastOn(coast, w.Step.Delta)
	}
	return u, err
}
