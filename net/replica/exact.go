package replica

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
)

const (
	exactWords   = 12
	impulseWords = 5
	// overlapMark, in an entry's second word, says that it is an overlap with a sensor and no impulse.
	overlapMark = 1 << 63
	// maxEntries is how many impulses and overlaps a snapshot's record has room for.
	maxEntries = (maxWords - exactWords) / impulseWords
)

// Exact is the state of an entity that a client predicts, to the bit: the
// server's floating origin, and the body's memory in that scene.
type Exact struct {
	Frame  ID
	Origin frames.Local
	physics.Memory
	Teleports uint8
	// Barred is a frame whose edge the server last kept it from crossing, or
	// zero. The client has no copy of the server's policy, and predicts the same.
	Barred ID
}

// Local returns the body's state in its frame's own coordinates.
func (e *Exact) Local() frames.State {
	pose := frames.Pose{Position: e.Origin, Angle: e.Angle}.Moved(e.Position)
	return frames.State{Pose: pose, Velocity: e.Velocity, Spin: e.Spin}
}

// AppendWords appends the state as a record's words. Memory.Body is left out, and so is what
// a snapshot has no room for: of over 48 impulses and overlaps, the last impulses go first.
func (e *Exact) AppendWords(dst []uint64) []uint64 { return e.appendWords(dst, maxEntries) }

// AppendAllWords is AppendWords with nothing left out, for a file.
func (e *Exact) AppendAllWords(dst []uint64) []uint64 { return e.appendWords(dst, math.MaxInt) }

func (e *Exact) appendWords(dst []uint64, room int) []uint64 {
	flags := uint64(e.QuietSteps) | uint64(e.Teleports)<<16 | uint64(e.Barred)<<32
	if e.Asleep {
		flags |= 1 << 24
	}
	// Stored recordings have two more words here.
	dst = append(dst, uint64(e.Frame), flags, 0, 0)
	for _, v := range [...]float64{e.Origin[0], e.Origin[1], e.Position[0], e.Position[1], e.Angle, e.Velocity[0], e.Velocity[1], e.Spin} {
		dst = append(dst, math.Float64bits(v))
	}
	overlaps := e.Overlaps[:min(len(e.Overlaps), room)]
	for _, i := range e.Impulses[:min(len(e.Impulses), room-len(overlaps))] {
		dst = append(dst, uint64(i.Other), uint64(i.Piece)<<16|uint64(i.Feature), uint64(i.OtherPiece), math.Float64bits(i.Normal), math.Float64bits(i.Tangent))
	}
	for _, o := range overlaps {
		dst = append(dst, uint64(o.Other), overlapMark|uint64(o.Shape), uint64(o.OtherShape), 0, 0)
	}
	return dst
}

// ReadExact undoes AppendWords, for the body with a key.
func ReadExact(body physics.Key, words []uint64) (Exact, error) {
	if len(words) < exactWords || (len(words)-exactWords)%impulseWords != 0 || words[0] > math.MaxUint32 {
		return Exact{}, ErrBadRecord
	}
	ok := true
	float := func(word uint64) float64 {
		value := math.Float64frombits(word)
		ok = ok && sane(value)
		return value
	}
	flags := words[1]
	e := Exact{Frame: ID(words[0]), Teleports: uint8(flags >> 16), Barred: ID(flags >> 32)}
	e.Origin = frames.Local{float(words[4]), float(words[5])}
	e.Memory = physics.Memory{Body: body, Asleep: flags>>24&1 != 0, QuietSteps: uint16(flags), State: physics.State{
		Position: mgl64.Vec2{float(words[6]), float(words[7])}, Angle: float(words[8]),
		Velocity: mgl64.Vec2{float(words[9]), float(words[10])}, Spin: float(words[11]),
	}}
	for rest := words[exactWords:]; len(rest) > 0; rest = rest[impulseWords:] {
		if rest[1]&overlapMark != 0 {
			e.Overlaps = append(e.Overlaps, physics.Overlap{Other: physics.Key(rest[0]), Shape: int(rest[1] & math.MaxInt32), OtherShape: int(rest[2] & math.MaxInt32)})
			continue
		}
		e.Impulses = append(e.Impulses, physics.Impulse{
			Other: physics.Key(rest[0]), Piece: uint32(rest[1] >> 16), Feature: uint16(rest[1]), OtherPiece: uint32(rest[2]),
			Normal: float(rest[3]), Tangent: float(rest[4]),
		})
	}
	if !ok {
		return Exact{}, ErrBadRecord
	}
	return e, nil
}

// Touches reports whether an Exact's words hold an impulse with another body. Of two that touch, only one's do.
func Touches(words []uint64, other physics.Key) bool {
	for i := exactWords; i+impulseWords <= len(words); i += impulseWords {
		if physics.Key(words[i]) == other && words[i+1]&overlapMark == 0 {
			return true
		}
	}
	return false
}
