// Package format1 turns recordings of format 1 into journals.
//
// Those hold the messages that a client received, and left the rest to rules that have since changed. So
// this package runs no rule: it draws what the client predicted where the server's later snapshots have it.
// Its types describe stored bytes, field by field, and must not change.
package format1

import (
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
)

// Game is the name of the only one that format 1 could record.
const Game = "orrery"

type measures struct {
	Step                                                          time.Duration
	Ticks                                                         int64
	Interval, Cost, Admit, RoundTrip, Jitter, Silence, ServerTick int32
	Backlog, Slip, Shake                                          int32
	Snapshots, Lost                                               uint16
	Corrections, LateInputs, Resyncs, Crossings, Failures         uint16
	Loading                                                       bool
}

// ReadMeasures decodes the first part of a block of frames.
func ReadMeasures(data []byte) (list []journal.Measures, err error) {
	c := cursor{data: data}
	var last journal.Measures
	size := func(value int32) uint32 { return uint32(max(value, 0)) }
	micros := func(value int32) wire.Micros { return wire.Micros(size(value)) }
	for _, m := range take(&c, measureLists) {
		last = journal.Measures{
			At: last.At + m.Step, Tick: last.Tick + uint64(m.Ticks), Interval: micros(m.Interval), Cost: micros(m.Cost), Admit: micros(m.Admit),
			RoundTrip: micros(m.RoundTrip), Jitter: micros(m.Jitter), Silence: micros(m.Silence), ServerTick: micros(m.ServerTick),
			Backlog: size(m.Backlog), Slip: size(m.Slip), Shake: size(m.Shake), Snapshots: m.Snapshots, Lost: m.Lost,
			Corrections: m.Corrections, LateInputs: m.LateInputs, Resyncs: m.Resyncs, Crossings: m.Crossings, Failures: m.Failures, Loading: m.Loading,
		}
		list = append(list, last)
	}
	return list, c.err
}

// A script is a plan and then events, each its kind and what is named beside that.
const (
	gotMessage    = iota // message
	drained              //
	newInput             // number
	tickHash             // number
	beganArrival         // key
	endedArrival         // key
	failedArrival        // key
	toreDown             // key
	newSettings          // words
	newSwitches          // words
	newWatch             // number
	gameEnded            // bytes
	pluginPush           // command
	pluginGravity        // command
	pluginVerdict        // command
)

type plan struct {
	Now            time.Duration
	First          uint64
	Count          int
	Resync         bool
	Render, Remote float64
}

// The channels of messages.
const (
	datagrams = iota
	control
	spawns
	ground
)

type message struct {
	Channel uint8
	At      time.Duration
	Data    []byte
}

type command struct {
	Rules   uint64
	Entity  world.ID
	Verdict uint8
	Values  []float64
}

// key names an entity or, with a Chunk, some of its frame's ground.
type key struct {
	Entity world.ID
	Chunk  *struct{ X, Y int64 }
}

func (k key) blob() world.BlobKey { return world.BlobKey{Frame: k.Entity, Cell: world.Cell(*k.Chunk)} }

// change is an item of a keyframe: a chunk's bytes, or an entity's definition and state. With neither it has gone.
type change struct {
	Key         key
	Body, State []byte
}

type definition struct {
	Kind       uint8
	Prop, Name string
	Size       float64
	Inertial   bool
	Detail     []byte // JSON
}

type state struct {
	Tick           uint64
	Extra          [2]uint64
	In             world.ID
	Teleports      uint8
	Position, Fine [2]float64
	Angle          float64
	Velocity       [2]float64
	Spin           float64
}

func (s state) sample() sample {
	pose := frames.Pose{Position: s.Position, Fine: s.Fine, Angle: s.Angle}
	return sample{s.Tick, s.In, frames.State{Pose: pose, Velocity: s.Velocity, Spin: s.Spin}, s.Extra, s.Teleports}
}

type exact struct {
	Body     world.ID
	Words    []uint64
	Impulses []struct {
		Other, Piece, OtherPiece, Feature uint64
		Normal, Tangent                   float64
	}
}

type head struct {
	Plan                      plan
	Settings, Off             []string
	Notices, Header, Receiver []byte
	Watching                  world.ID
	Input                     uint64
	Loaded                    bool
	LoadedAt                  time.Duration
	Read                      [3]uint32
	Total                     int
	Crossings                 int
	Corrections, Resyncs      int
	Frames                    []struct {
		ID      world.ID
		Heard   bool
		Numbers [8]float64
	}
	Predicted, Stations []exact
	Pending             []struct {
		Tick   uint64
		Bodies []exact
	}
	Past []struct {
		Tick, Input       uint64
		HasInput, Guessed bool
		Bodies            []exact
	}
	Waiting []change
}

// header starts a snapshot.
type header struct {
	Tick   uint64
	Others [8]uint64
	Early  int64
}

// spawn follows an id and a kind on the spawn stream, unless the kind says that the entity has gone.
type spawn struct {
	Prop     uint8
	Inertial bool
	Tick     uint64
	Words    []int64
	Size     uint64 // a float's bits
	Name     string
	Detail   []byte
}

type chunkKey struct {
	Frame world.ID
	X, Y  int64
}

var (
	measureLists = codec.Of[[]measures]()
	numbers      = codec.Of[uint64]()
	byteRuns     = codec.Of[[]byte]()
	wordLists    = codec.Of[[]string]()
	plans        = codec.Of[plan]()
	messages     = codec.Of[message]()
	commands     = codec.Of[command]()
	keys         = codec.Of[key]()
	changes      = codec.Of[change]()
	definitions  = codec.Of[definition]()
	states       = codec.Of[state]()
	heads        = codec.Of[head]()
	headers      = codec.Of[header]()
	spawnItems   = codec.Of[spawn]()
	chunkKeys    = codec.Of[chunkKey]()
)

// cursor is what is left to read. After a fault nothing is.
type cursor struct {
	data []byte
	err  error
}

func take[T any](c *cursor, from codec.Typed[T]) (value T) {
	if c.err == nil {
		c.data, c.err = from.Take(c.data, &value)
	}
	return value
}
