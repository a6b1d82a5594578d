package world

import (
	"fmt"
	"iter"
	"math"
	"reflect"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/net/replica"
)

// An entity's shared state is a run of sections, each a heading and then its words. Section 0 is the
// engine's: the driver, the next spawn's id and the input. The others are components, by index plus one.
const controlSection = 0

// Heading returns the word that starts a section.
func Heading(section, length int) uint64 { return uint64(length)<<16 | uint64(section) }

func (c *Component) section() int { return c.Index + 1 }

// Sections yields each section's number and words. It ends at one that is cut short.
func Sections(state []uint64) iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		for len(state) > 0 && state[0]>>16 < uint64(len(state)) {
			end := 1 + state[0]>>16
			if !yield(int(uint16(state[0])), state[1:end]) {
				return
			}
			state = state[end:]
		}
	}
}

func findSection(state []uint64, wanted int) (words []uint64, found bool) {
	for section, words := range Sections(state) {
		if section == wanted {
			return words, true
		}
	}
	return nil, false
}

// AppendShared appends the sections of an entity's state that are shared at least so well.
func (e *Entity) AppendShared(dst []uint64, least Sharing) []uint64 {
	if e.Driver != 0 || e.NextSpawn != 0 {
		dst = append(dst, Heading(controlSection, 2+len(e.Input)), uint64(e.Driver), uint64(e.NextSpawn))
		dst = append(dst, e.Input...)
	}
	if len(e.Joints) > 0 {
		start := len(dst)
		dst = jointLists.AppendWords(append(dst, 0), reflect.ValueOf(&e.Joints))
		dst[start] = Heading(JointSection, len(dst)-start-1)
	}
	for _, c := range e.World.Game.Components {
		if c.Sharing < least {
			continue
		}
		value := c.Value(e)
		if !value.IsValid() {
			continue
		}
		start := len(dst)
		dst = c.Codec.AppendWords(append(dst, 0), value)
		dst[start] = Heading(c.section(), len(dst)-start-1)
	}
	if e.mix != 0 {
		dst = e.appendPluginShared(dst, least)
	}
	return dst
}

// Load undoes AppendShared, for the components that are shared from least to most well.
func (e *Entity) Load(state []uint64, least, most Sharing) error {
	w := e.World
	if most == Predicted {
		e.loadControl(state)
		if err := e.loadJoints(state); err != nil {
			return fmt.Errorf("its joints: %w", err)
		}
	}
	reshaped := e.loadPluginShared(state, least, most)
	for _, c := range w.Game.Components {
		if c.Sharing < least || c.Sharing > most {
			continue
		}
		words, found := findSection(state, c.section())
		value := c.Value(e)
		had := value.IsValid()
		reshaped = reshaped || had != found
		if !found {
			if had {
				w.columns[c.Index].Remove(e.Handle)
			}
			continue
		}
		if !had {
			value = reflect.New(c.Codec.Type)
		}
		if err := c.Codec.ReadWords(words, value); err != nil {
			return fmt.Errorf("%s: %w", c, err)
		}
		if !had {
			w.columns[c.Index].add(e.Handle, value)
		}
	}
	if reshaped {
		w.ECS.Flush()
	}
	for _, c := range w.Game.Components {
		if c.OnLoad != nil && c.Sharing >= least && c.Sharing <= most && c.Value(e).IsValid() {
			c.OnLoad(e)
		}
	}
	return nil
}

func (e *Entity) loadControl(state []uint64) {
	words, _ := findSection(state, controlSection)
	if len(words) < 2 {
		words = []uint64{0, 0}
	}
	e.Driver, e.NextSpawn = ID(words[0]), ID(words[1])
	e.ResetInput(words[2:])
}

// DriverIn returns the driver that a shared state names.
func DriverIn(state []uint64) ID {
	if words, _ := findSection(state, controlSection); len(words) > 0 {
		return ID(words[0])
	}
	return 0
}

// AppendPredicted appends those sections of a shared state that a client predicts.
func (g *Game) AppendPredicted(dst, state []uint64) []uint64 {
	for section, words := range Sections(state) {
		if section == controlSection || section == JointSection || section <= len(g.Components) && g.Components[section-1].Sharing == Predicted {
			dst = append(append(dst, Heading(section, len(words))), words...)
		}
	}
	return dst
}

// KeepOnce returns a shared state, with the components that are sent only once taken from an earlier one.
func (g *Game) KeepOnce(state, earlier []uint64) []uint64 {
	for section, words := range Sections(earlier) {
		if section != controlSection && section <= len(g.Components) && g.Components[section-1].Sharing == Once {
			state = append(append(state, Heading(section, len(words))), words...)
		}
	}
	return state
}

// A snapshot's record is a heading with the entity's kind, its shared state, and then its body's words.

func (e *Entity) appendRecordStart(dst []uint64, least Sharing) []uint64 {
	start := len(dst)
	dst = e.AppendShared(append(dst, 0), least)
	dst[start] = Heading(e.Kind.Index, len(dst)-start-1)
	return dst
}

const farOut, fineSteps = 1 << 39, 1 << 13 // m, and to a metre

// AppendCoarse appends the record of an entity that a client only draws.
func (e *Entity) AppendCoarse(dst []uint64) []uint64 {
	coarse := replica.Coarse{Frame: replica.ID(e.World.FrameID(e.In())), Reach: e.Reach, Teleports: e.Teleports}
	if e.Body != nil && e.Script == nil {
		coarse.State = e.Body.State()
		// So far out that one float64 is coarser than a record, what it lacks travels beside it.
		for i, point := range coarse.Point() {
			if math.Abs(point) > farOut {
				coarse.Extra[i] = uint64(int64(math.Round(coarse.From(frames.Pose{Position: coarse.Point()})[i] * fineSteps)))
			}
		}
	}
	return coarse.AppendWords(e.appendRecordStart(dst, Interpolated))
}

// SplitRecord returns the parts of a record.
func SplitRecord(record []uint64) (kind int, state, body []uint64, err error) {
	for kind, state := range Sections(record) {
		return kind, state, record[1+len(state):], nil
	}
	return 0, nil, nil, replica.ErrBadRecord
}

// Update is the server's word on an entity at a tick.
type Update struct {
	ID        ID
	Tick      uint64
	In        ID
	State     frames.State
	Teleports uint8
	Shared    []uint64
}

// Update returns the entity's present state, unrounded, with the components that are shared at least so well.
func (e *Entity) Update(least Sharing) Update {
	w := e.World
	u := Update{ID: e.ID, Tick: w.Step.Tick, In: w.FrameID(e.In()), Teleports: e.Teleports, Shared: e.AppendShared(nil, least)}
	if e.Script == nil {
		u.State = e.State()
	}
	return u
}

// ReadUpdate decodes a snapshot's record.
func ReadUpdate(record replica.Record, tick uint64) (Update, error) {
	_, state, body, err := SplitRecord(record.Words)
	if err != nil {
		return Update{}, err
	}
	u := Update{ID: ID(record.ID), Tick: tick, Shared: slices.Clone(state)}
	if record.Exact {
		exact, err := ReadExact(u.ID, record.Words)
		u.In, u.State, u.Teleports = ID(exact.Frame), exact.Local(), exact.Teleports
		return u, err
	}
	coarse, err := replica.ReadCoarse(body)
	u.In, u.State, u.Teleports = ID(coarse.Frame), coarse.State, coarse.Teleports
	u.State.Fine = mgl64.Vec2{float64(int64(coarse.Extra[0])) / fineSteps, float64(int64(coarse.Extra[1])) / fineSteps}
	return u, err
}

// Spawn is all that a client needs to add an entity.
type Spawn struct {
	Update
	Kind int
	Data []byte
	// UnderWay says that it has come into sight, and not into being, so it may be drawn on its way there.
	UnderWay bool
}

// Describe returns the spawn of the entity as it is now.
func (e *Entity) Describe() Spawn {
	return Spawn{Update: e.Update(Once), Kind: e.Kind.Index, Data: e.Kind.Codec.Append(nil, e.Data)}
}
