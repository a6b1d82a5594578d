package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// Ground is the chunks of planets and asteroids.
var Ground = sim.NewBlobs(Game, "ground", terrain.ChunkSize, func(_ sim.Cell, packed *terrain.Packed) []physics.Shape {
	shapes := terrain.Colliders(packed.Chunk)
	for i := range shapes {
		shapes[i].Category = GroupGround
		shapes[i].Restitution = 0.9
		shapes[i].Depth = solidDepth
	}
	return shapes
})

type ground struct {
	owner sim.ID // of its frame; a saved world makes the frame anew
	field *terrain.Field
}

// grounds is the server's.
var grounds = sim.NewLocal[[]ground](Game)

func fieldOf(w *sim.World, frame *frames.Frame) *terrain.Field {
	for _, g := range *grounds.Of(w) {
		if frameOf(w, g.owner) == frame {
			return g.field
		}
	}
	return nil
}

func streamGround(w *sim.World, s *scenario.Scenario) error {
	asteroids := map[string][]terrain.Asteroid{}
	for _, planet := range s.Planets {
		asteroids[planet.Name] = nil
	}
	for i, a := range s.Asteroids {
		for n, centre := range a.Positions(a.Position, 3*a.Radius, s.Seed+int64(i)) {
			seed := uint64(s.Seed) + uint64(i)<<32 + uint64(n)
			asteroids[a.Frame] = append(asteroids[a.Frame], terrain.Asteroid{Centre: centre, Radius: a.Radius, Seed: seed})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(asteroids)) {
		frame := w.FrameNamed(name)
		var round terrain.Planet
		if planet := PlanetKind.Data(w.Owner(frame)); planet != nil {
			round = planet.Ground
		}
		field, err := terrain.NewField(round, asteroids[name])
		if err != nil {
			return fmt.Errorf("the ground of %q: %w", name, err)
		}
		*grounds.Of(w) = append(*grounds.Of(w), ground{w.Owner(frame).ID(), field})
		chunks, reach := field.AppendChunks, field.Reach()
		if slices.Contains(s.Tool, scenario.Fill) { // the air beside the ground says how a filling meets it
			chunks, reach = field.AppendChunksAround, reach+2*terrain.ChunkSize
		}
		cells := func(low, high mgl64.Vec2) (cells []sim.Cell) {
			for _, key := range chunks(nil, low, high) {
				cells = append(cells, key)
			}
			return cells
		}
		Ground.Stream(w, frame, reach, cells, func(cell sim.Cell) terrain.Packed { return terrain.Pack(field.Generate(cell)) })
	}
	return digCaves(w, s.Caves)
}
