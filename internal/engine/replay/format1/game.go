package format1

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"hash/crc32"
	"reflect"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/world"
)

// The kinds, in the order of their stored numbers and of their declarations.
const (
	kindPlace = iota
	kindPlanet
	kindStar
	kindMarker
	kindShip
	kindProp
	kindPawn
	kindGone
)

// These have the names that the game's declarations and fields had when format 2 began.
type (
	// Motion is where a script starts.
	Motion struct {
		Position, Velocity [2]float64
		Angle, Spin        float64
	}
	script struct {
		Motion
		Orbit float64
	}
	// scenery has the fields of places, planets, stars and markers.
	scenery struct {
		Name              string
		Script            script
		Position, Gravity [2]float64
		Radius            float64
		Ground            struct {
			Radius, Relief, Plain float64
			Seed                  uint64
		}
		Surface, Sky, Reach float64
	}
	design struct {
		Name, Tiles        string
		Gravity, Manoeuvre float64
		Station            *script
	}
	prop struct {
		Kind     string
		Size     float64
		Inertial bool
	}
	figure struct{ Name string }

	held struct {
		X, Y, Roll   int8
		Boost, Brake bool
	}
	pawn struct {
		Held                        held
		FacesLeft, Grounded, Seated bool
		Leap                        uint8
		Jet                         [2]int8
	}
	ship struct {
		Pilot    world.ID
		Controls held
		Flying   bool
		Thrust   [2]int8
		Opening  uint8
		Doors    [8]uint8
	}
	briefing struct {
		Spawns []figure
		Camera *camera
	}
	camera struct {
		Frame string
		Motion
		Zoom float64
	}
	voxels struct {
		Key               world.Cell
		Misses, Materials []byte
	}
)

var (
	sceneries = codec.Of[scenery]()
	designs   = codec.Of[design]()
	props     = codec.Of[prop]()
	figures   = codec.Of[figure]()
	pawns     = codec.Of[pawn]()
	ships     = codec.Of[ship]()
	briefings = codec.Of[briefing]()
	chunks    = codec.Of[voxels]()
)

// The sections of a shared state.
const (
	controlSection = iota
	pawnSection
	shipSection
)

// Declarations returns those that a Reader's journal follows.
func Declarations() (list []world.Declared) {
	add := func(sort world.Sort, c *codec.Codec, names ...string) {
		for _, name := range names {
			list = append(list, world.Declared{Sort: sort, Name: name, Schema: c.Schema})
		}
	}
	add(world.SortKind, sceneries.Codec, "place", "planet", "star", "marker")
	add(world.SortKind, designs.Codec, "ship")
	add(world.SortKind, props.Codec, "prop")
	add(world.SortKind, figures.Codec, "pawn")
	add(world.SortComponent, pawns.Codec, "pawn")
	add(world.SortComponent, ships.Codec, "ship")
	add(world.SortGlobal, briefings.Codec, "briefing")
	add(world.SortBlobs, chunks.Codec, "ground")
	return list
}

// detail is the JSON of a definition.
type detail struct {
	Script                                        script
	Gravity                                       [2]float64
	Surface, Relief, Plain, Sky, Reach, Manoeuvre float64
	Seed                                          int64
	Tiles                                         string
	Station                                       bool
}

// data returns what the entity is built from and, for a station, its script.
func (def *definition) data() (data []byte, station *script, err error) {
	switch def.Kind {
	case kindProp:
		return props.Append(nil, &prop{def.Prop, def.Size, def.Inertial}), nil, nil
	case kindPawn:
		return figures.Append(nil, &figure{def.Name}), nil, nil
	}
	var d detail
	if err := json.Unmarshal(def.Detail, &d); err != nil || def.Kind >= kindGone {
		return nil, nil, errors.New("an entity's details cannot be read")
	}
	if def.Kind == kindShip {
		if d.Station {
			station = &d.Script
		}
		return designs.Append(nil, &design{def.Name, d.Tiles, -d.Gravity[1], d.Manoeuvre, station}), station, nil
	}
	s := scenery{
		Name: def.Name, Script: d.Script, Position: d.Script.Position, Gravity: d.Gravity, Radius: def.Size, Surface: d.Surface, Sky: d.Sky, Reach: d.Reach,
	}
	s.Ground.Radius = def.Size
	s.Ground.Relief = d.Relief
	s.Ground.Plain = d.Plain
	s.Ground.Seed = uint64(d.Seed)
	return sceneries.Append(nil, &s), nil, nil
}

func (s *script) at(seconds float64) frames.State {
	position := fmath.Rotate(frames.Local(s.Position), s.Orbit*seconds)
	state := frames.State{Pose: frames.Pose{Position: position, Angle: s.Angle}, Velocity: s.Velocity, Spin: s.Spin}.After(seconds)
	state.Velocity = fmath.AddScaled(s.Velocity, fmath.Perp(position), s.Orbit)
	return state
}

// shared unpacks the two words that a pawn or a ship had beside its body.
func shared(kind uint8, x [2]uint64) []uint64 {
	controls := held{int8(x[0]), int8(x[0] >> 8), int8(x[0] >> 16), x[0]>>24&1 != 0, x[0]>>25&1 != 0}
	section := func(number int, words ...uint64) []uint64 {
		return append([]uint64{world.Heading(number, len(words))}, words...)
	}
	switch kind {
	case kindPawn:
		p := pawn{controls, x[1]&1 != 0, x[1]&2 != 0, x[1]&4 != 0, uint8(x[1] >> 4 & 15), [2]int8{int8(x[1] >> 12), int8(x[1] >> 20)}}
		// An id for its spawns is what marks an entity as a player's.
		return append(section(controlSection, 0, uint64(world.BlockStart(0))), section(pawnSection, pawns.AppendWords(nil, reflect.ValueOf(&p))...)...)
	case kindShip:
		s := ship{Pilot: world.ID(x[0] >> 32), Controls: controls, Flying: x[0]>>26&1 != 0, Thrust: [2]int8{int8(x[1]), int8(x[1] >> 8)}, Opening: uint8(x[1] >> 16)}
		for i := range s.Doors {
			s.Doors[i] = uint8(x[1] >> (24 + 5*i) & 31)
		}
		return append(section(controlSection, uint64(s.Pilot), 0), section(shipSection, ships.AppendWords(nil, reflect.ValueOf(&s))...)...)
	}
	return nil
}

// chunkSize is the width of a chunk, in metres.
const chunkSize = 64

var inflater = sync.OnceValue(func() *zstd.Decoder {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(1<<20)) // it does not fail with these
	return decoder
})

// blobOf takes a version byte, a key, a zstd frame of three planes, and a checksum. It returns nil if they are damaged.
func blobOf(cell world.Cell, data []byte) []byte {
	const start = 1 + 2*8
	end := len(data) - crc32.Size
	if end < start || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	planes, err := inflater().DecodeAll(data[start:end], nil)
	if err != nil {
		return nil
	}
	third := len(planes) / 3
	return world.PackBlob(chunks.Append(nil, &voxels{cell, planes[:2*third], planes[2*third:]}))
}
