package wire

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/net/replica"
)

const (
	maxName   = 1024
	maxDetail = 1 << 20
	maxWords  = 16
)

var propKinds = [...]scenario.PropKind{"", scenario.Crate, scenario.Ball, scenario.Rock}

// Spawn is one item of the spawn stream, whose messages are runs of them: an
// entity for the client to add or, if Gone, to remove.
type Spawn struct {
	Def   game.Def // without its Detail, which ReadDetail makes
	Gone  bool
	Tick  uint64
	State replica.Coarse

	Detail []byte
}

// AppendGone appends the item that removes an entity.
func AppendGone(dst []byte, id game.ID) []byte {
	return appendNumbers(dst, uint64(id), uint64(game.Kinds))
}

// AppendSpawn appends the item that adds an entity, given the words of its coarse state.
func AppendSpawn(dst []byte, def game.Def, tick uint64, words []uint64) []byte {
	prop := 0
	for i, kind := range propKinds {
		if kind == def.Prop {
			prop = i
		}
	}
	inertial := uint64(0)
	if def.Inertial {
		inertial = 1
	}
	dst = appendNumbers(dst, uint64(def.ID), uint64(def.Kind), uint64(prop), inertial, tick, uint64(len(words)))
	for _, word := range words {
		dst = binary.AppendVarint(dst, int64(word))
	}
	dst = appendBytes(appendNumbers(dst, math.Float64bits(def.Size)), def.Name)
	if def.Detail == nil {
		return appendBytes(dst, "")
	}
	return appendBytes(dst, mustJSON(def.Detail))
}

// ReadSpawn reads the first item of a message, and returns the rest. The item shares no memory with data.
func ReadSpawn(data []byte) (Spawn, []byte, error) {
	r := reader{data: data}
	s := Spawn{Def: game.Def{ID: game.ID(r.uint32()), Kind: game.Kind(r.upTo(uint64(game.Kinds)))}}
	if s.Gone = s.Def.Kind == game.Kinds; s.Gone {
		return s, r.data, r.err()
	}
	s.Def.Prop, s.Def.Inertial, s.Tick = propKinds[r.upTo(uint64(len(propKinds)-1))], r.upTo(1) == 1, r.upTo(maxTick)
	var buffer [maxWords]uint64
	words := buffer[:r.upTo(maxWords)]
	for i := range words {
		words[i] = uint64(r.signed())
	}
	s.Def.Size, s.Def.Name = math.Float64frombits(r.upTo(math.MaxUint64)), string(r.bytes(maxName))
	detail := r.bytes(maxDetail)
	if r.bad || s.Def.ID == 0 || !(s.Def.Size >= 0 && s.Def.Size < 1e30) {
		return Spawn{}, nil, errMalformed
	}
	if len(detail) > 0 {
		s.Detail = bytes.Clone(detail)
	}
	var err error
	s.State, err = replica.ReadCoarse(words)
	return s, r.data, err
}

// ReadDetail decodes a Spawn's Detail. It may run on any goroutine.
func ReadDetail(data []byte) (*game.Detail, error) {
	var d game.Detail
	if err := json.Unmarshal(data, &d); err != nil {
		return nil, err
	}
	m := d.Script
	size := fmath.Len(m.Position) + fmath.Len(m.Velocity) + fmath.Len(d.Gravity)
	for _, v := range [...]float64{m.Angle, m.Spin, m.Orbit, d.Surface, d.Relief, d.Plain, d.Sky, d.Reach, d.Manoeuvre} {
		size += math.Abs(v)
	}
	if !(size < 1e30) {
		return nil, errors.New("an entity's details are out of range")
	}
	return &d, nil
}
