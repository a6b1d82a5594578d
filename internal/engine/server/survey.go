package server

import (
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
)

const (
	// surveySide is the side, in metres, of the squares in which a frame's outline is looked at. One more is taken all round.
	surveySide = 24.0
	// surveyEvery is how soon a square is looked at again, for what has been built or dug.
	surveyEvery = 10 * time.Second
	// The most that one tick spends on outlines. What is left is taken up a second later.
	surveysPerTick = 4
	surveyPoints   = 40_000
)

// survey remembers which outlines a recording has.
type survey struct {
	squares map[square]uint64 // the tick of the last look
	parts   map[part]uint64   // the hash of the lines

	looks, points int // in this tick
}

type square struct {
	frame world.ID
	x, y  float64
}

type part struct {
	frame world.ID
	key   uint64
}

// notePositions gives each player's once a second, in a tick of their own.
func (book *notebook) notePositions() {
	second := max(book.ticksIn(time.Second), 1)
	book.eachPlaying(func(p *player) {
		e := p.Entity()
		if (book.tick+uint64(p.number))%second != 0 || e == nil || e.In() == nil {
			return
		}
		notes := book.notes()
		notes.Positions = append(notes.Positions, book.positionOf(p.number, e.In(), e.State().Point()))
		if vehicle := book.World.Owner(e.In()); vehicle != nil && vehicle.Movable() && vehicle.In() != nil {
			notes.Rides = append(notes.Rides, book.positionOf(p.number, vehicle.In(), vehicle.State().Point()))
		}
	})
}

// positionOf also sees to it that the recording has the outline around there.
func (book *notebook) positionOf(player int, in *frames.Frame, point frames.Local) journal.Position {
	book.surveyAround(in, point)
	return journal.Position{Player: player, Frame: book.World.FrameID(in), X: centimetres(point[0]), Y: centimetres(point[1])}
}

// centimetres rounds a length in metres, so that it packs well.
func centimetres(metres float64) float64 { return math.Round(metres*100) / 100 }

func (book *notebook) surveyAround(in *frames.Frame, point frames.Local) {
	const maxRemembered = 1 << 16 // a fast ship leaves a square behind each second
	v := &book.survey
	if v.squares == nil || len(v.squares)+len(v.parts) > maxRemembered {
		v.squares, v.parts = map[square]uint64{}, map[part]uint64{}
	}
	here := square{book.World.FrameID(in), math.Floor(point[0] / surveySide), math.Floor(point[1] / surveySide)}
	last, seen := v.squares[here]
	if seen && book.tick-last < book.ticksIn(surveyEvery) {
		return
	}
	book.noteOutline(in, 0, edgeOf(in.Bounds()))
	if v.looks >= surveysPerTick {
		return
	}
	v.looks++
	low := frames.Local{(here.x - 1) * surveySide, (here.y - 1) * surveySide}
	high := fmath.Add(low, frames.Local{3 * surveySide, 3 * surveySide})
	if carrier := in.Carrier(); carrier != nil {
		book.noteOutline(in, uint64(carrier.Key()), linesOf(carrier, frames.Convert(carrier.State(), carrier.Frame(), in).Pose))
	}
	for _, body := range in.AppendInBox(nil, low, high, physics.All) {
		if v.points > surveyPoints {
			return
		}
		// What comes and goes is no part of the place.
		if e := book.World.Of(body.Key()); body.Frame() == in && (e == nil || !e.Movable() && e.Script == nil) {
			book.noteOutline(in, uint64(body.Key()), linesOf(body, body.State().Pose))
		}
	}
	v.squares[here] = book.tick
}

func (book *notebook) noteOutline(in *frames.Frame, key uint64, lines []journal.Line) {
	v, id := &book.survey, book.World.FrameID(in)
	hash, points := uint64(1), 0
	for _, line := range lines {
		points += len(line.Points)
		for _, point := range line.Points {
			hash = journal.Mix(hash, math.Float64bits(point[0]), math.Float64bits(point[1]))
		}
	}
	if v.parts[part{id, key}] == hash {
		return
	}
	v.parts[part{id, key}] = hash
	v.points += points
	outline := journal.Outline{Frame: id, Part: key, Lines: lines}
	if owner := book.World.Owner(in); owner != nil && key == 0 {
		outline.Name = owner.Name
		if outline.Name == "" {
			outline.Name = owner.Kind.Name
		}
	}
	notes := book.notes()
	notes.Outlines = append(notes.Outlines, outline)
}

func edgeOf(bounds frames.Bounds) []journal.Line {
	if bounds.IsZero() {
		return nil
	}
	corners := bounds.AppendCorners(nil)
	if len(corners) == 0 {
		for _, sign := range [...]mgl64.Vec2{{-1, -1}, {1, -1}, {1, 1}, {-1, 1}} {
			corners = append(corners, fmath.Add(bounds.Centre, frames.Local{sign[0] * bounds.HalfSize[0], sign[1] * bounds.HalfSize[1]}))
		}
	}
	edge := journal.Line{Closed: true, Radius: bounds.Radius}
	for _, corner := range corners {
		edge.Points = append(edge.Points, corner)
	}
	return []journal.Line{edge}
}

func linesOf(body *frames.Body, pose frames.Pose) (lines []journal.Line) {
	for _, shape := range body.AppendShapes(nil) {
		if shape.Sensor {
			continue
		}
		line, points := journal.Line{Closed: shape.Geometry != physics.Chain, Radius: shape.Radius}, shape.Points
		if !line.Closed {
			points = points[1 : len(points)-1] // the ends only tell of the neighbours
		}
		for _, point := range points {
			at := pose.Compose(frames.Pose{Position: frames.Local(point)}).Point()
			// Adding zero makes -0 and 0 one number, for the hash.
			line.Points = append(line.Points, [2]float64{centimetres(at[0]) + 0, centimetres(at[1]) + 0})
		}
		lines = append(lines, line)
	}
	return lines
}
