package world

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/physics"
)

// An entity's record is a run of sections, each a heading and then its words. Spawning, snapshots, rewinding,
// recordings, saves and the inspector all walk the same list, so a section that is declared is served by them all.

// Sharing says how a section reaches clients.
type Sharing uint8

// The ways of sharing.
const (
	Private      Sharing = iota // it is only saved
	Once                        // it is sent with the spawn, and does not change
	Interpolated                // its changes are sent, and only the server makes them
	Predicted                   // a client's rules may change it too, and go back if the server disagrees
	Simulated                   // as Predicted, but it is sent only to clients that simulate the entity
)

// Span is the sections that are shared from Least to Most well.
type Span struct{ Least, Most Sharing }

// The spans that the engine works with.
var (
	Nothing    = Span{Simulated, Private}
	Everything = Span{Private, Simulated}
	AtSpawn    = Span{Once, Predicted}
	Changing   = Span{Interpolated, Predicted}
	Exactly    = Span{Interpolated, Simulated}
	Rewound    = Span{Predicted, Simulated}
)

// Only returns the span of one way of sharing.
func Only(sharing Sharing) Span { return Span{sharing, sharing} }

func (s Span) holds(sharing Sharing) bool { return sharing >= s.Least && sharing <= s.Most }

// The numbers of the engine's sections. They are stored. A component's is its index plus one.
const (
	controlSection = 0
	// addedSections is the low 16 bits of an added component's number, and a key from 1 to maxSectionKey is the rest.
	addedSections   = 1<<16 - 1
	jointSection    = addedSections - 1
	kindSection     = addedSections - 2
	shapeSection    = addedSections - 3
	boundsSection   = addedSections - 4
	gravitySection  = addedSections - 5
	driveSection    = addedSections - 6
	memorySection   = addedSections - 7
	inertialSection = addedSections - 9

	// ReferenceSection is left for the wire, where it stands for a section that travels apart.
	ReferenceSection = addedSections - 8
)

// Section is one declared part of a record.
type Section struct {
	Declaration
	Number  int
	Sharing Sharing

	store  store
	secret Secrets // the one that keeps it from some viewers, or none
}

// store is where entities keep a section's values.
type store interface {
	// append appends an entity's words, and reports whether it has the section.
	append(dst []uint64, e *Entity) ([]uint64, bool)
	// load gives an entity the value that a codec reads from some words.
	load(e *Entity, words []uint64, reader *codec.Codec) error
	// clear leaves an entity without the section.
	clear(e *Entity) error
}

// declareSection adds one of the engine's own sections, whose words are those of a T.
func declareSection[T any](g *Game, name string, number int, sharing Sharing, kept store) {
	s := &Section{Number: number, Sharing: sharing, store: kept}
	g.Declare(&s.Declaration, SortSection, name, reflect.TypeFor[T]())
	s.Codec = s.Codec.Finite()
	g.Sections = append(g.Sections, s)
}

// declareSections lists the sections in the order in which they are loaded: each may build on those before it.
func (g *Game) declareSections() {
	declareSection[revision](g, "kind", kindSection, Predicted, kindStore{})
	declareSection[reshaping](g, "shapes", shapeSection, Predicted, shapeStore{})
	declareSection[region](g, "bounds", boundsSection, Predicted, boundsStore{})
	declareSection[physics.Gravity](g, "gravity", gravitySection, Predicted, gravityStore{})
	declareSection[bool](g, "inertial", inertialSection, Predicted, inertialStore{})
	declareSection[struct{}](g, "control", controlSection, Predicted, controlStore{})
	declareSection[[]physics.JointDef](g, "joints", jointSection, Predicted, jointStore{})
	declareSection[drive](g, "drive", driveSection, Simulated, driveStore{})
	declareSection[memory](g, "memory", memorySection, Private, memoryStore{})
	for _, c := range g.Components {
		g.Sections = append(g.Sections, &c.Section)
	}
}

// Section returns the game's section with a number, or nil.
func (g *Game) Section(number int) *Section {
	if number >= 1 && number <= len(g.Components) {
		return &g.Components[number-1].Section
	}
	return sectionAmong(g.Sections, number)
}

// Section is Game.Section, and also finds those of the components that have been added here.
func (w *World) Section(number int) *Section {
	if s := w.Game.Section(number); s != nil {
		return s
	}
	return sectionAmong(w.sections[len(w.Game.Sections):], number)
}

func sectionAmong(sections []*Section, number int) *Section {
	for _, s := range sections {
		if s.Number == number {
			return s
		}
	}
	return nil
}

// A heading holds, from its lowest bit: 16 bits of the section's number, 24 of its length in words, and 24 more of its number.
const (
	maxSectionLength = 1<<24 - 1
	maxSectionKey    = 1<<24 - 1
)

// Heading returns the word that starts a section.
func Heading(section, length int) uint64 {
	return uint64(section>>16)<<40 | uint64(length)<<16 | uint64(uint16(section))
}

// AppendSection appends a section's heading and words.
func AppendSection(dst []uint64, number int, words []uint64) []uint64 {
	dst = append(dst, Heading(number, len(words)))
	return append(dst, words...)
}

// Sections yields each section's number and words. It ends at one that is cut short.
func Sections(run []uint64) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		for len(run) > 0 {
			number := int(run[0]>>40)<<16 | int(uint16(run[0]))
			end := 1 + int(run[0]>>16&maxSectionLength)
			if end > len(run) || !yield(number, run[1:end]) {
				return
			}
			run = run[end:]
		}
	}
}

func findSection(run []uint64, wanted int) (words []uint64, found bool) {
	for number, words := range Sections(run) {
		if number == wanted {
			return words, true
		}
	}
	return nil, false
}

// AppendSections appends those of an entity's sections that a span holds.
func (e *Entity) AppendSections(dst []uint64, span Span) []uint64 {
	for _, s := range e.World.sections {
		if !span.holds(s.Sharing) {
			continue
		}
		start := len(dst)
		longer, has := s.store.append(append(dst, 0), e)
		if !has {
			dst = longer[:start]
			continue
		}
		longer[start] = Heading(s.Number, len(longer)-start-1)
		dst = longer
	}
	return dst
}

// Load undoes AppendSections. Within the span, the entity is left with exactly the sections of the run.
func (e *Entity) Load(run []uint64, span Span) error {
	return e.load(run, span, func(s *Section) (int, *codec.Codec) { return s.Number, s.Codec })
}

// load takes each section from under the number, and with the codec, that a layout gives. With no codec it is left as it is.
func (e *Entity) load(run []uint64, span Span, layout func(*Section) (int, *codec.Codec)) error {
	w := e.World
	defer w.as(loader)()
	for _, s := range w.sections {
		number, reader := layout(s)
		if !span.holds(s.Sharing) || reader == nil {
			continue
		}
		var err error
		if words, found := findSection(run, number); found {
			err = s.store.load(e, words, reader)
		} else {
			err = s.store.clear(e)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", s, err)
		}
	}
	if w.columnsChanged {
		w.columnsChanged = false
		w.ECS.Flush()
	}
	e.runOnLoad(span)
	return nil
}

// AppendSpan appends those of the game's own sections in a run that a span holds.
func (g *Game) AppendSpan(dst, run []uint64, span Span) []uint64 {
	return appendSpan(dst, run, span, g.Section)
}

// AppendSpan is Game.AppendSpan, with the components that have been added here.
func (w *World) AppendSpan(dst, run []uint64, span Span) []uint64 {
	return appendSpan(dst, run, span, w.Section)
}

func appendSpan(dst, run []uint64, span Span, find func(number int) *Section) []uint64 {
	for number, words := range Sections(run) {
		if s := find(number); s != nil && span.holds(s.Sharing) {
			dst = AppendSection(dst, number, words)
		}
	}
	return dst
}

// Read returns a pointer to what some of the section's words hold.
func (s *Section) Read(words []uint64) (reflect.Value, error) {
	value := reflect.New(s.Codec.Type)
	return value, s.Codec.ReadWords(words, value)
}
