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
		shapes[i].Category, shapes[i].Restitution = GroupGround, 0.9
	}
	return shapes
})

// fields is the server's ground, by frame.
var fields = sim.NewLocal[map[*frames.Frame]*terrain.Field](Game)

func streamGround(w *sim.World, s *scenario.Scenario) error {
	*fields.Of(w) = map[*frames.Frame]*terrain.Field{}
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
		(*fields.Of(w))[frame] = field
		cells := func(low, high mgl64.Vec2) (cells []sim.Cell) {
			for _, key := range field.AppendChunks(nil, low, high) {
				cells = append(cells, key)
			}
			return cells
		}
		Ground.Stream(w, frame, cells, func(cell sim.Cell) terrain.Packed { return terrain.Pack(field.Generate(cell)) })
	}
	return nil
}
