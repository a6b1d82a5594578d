package view

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/terrain"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// Small views all about an asteroid would show a piece of crust that its deferred bounds leave out.
func TestDeferredDetailDrawsAsBakedDetailDoes(t *testing.T) {
	atlas := render.NewAtlas()
	set, err := art.Paint(atlas)
	if err != nil {
		t.Fatal(err)
	}
	field, err := terrain.NewField(terrain.Planet{}, []terrain.Asteroid{{Centre: mgl64.Vec2{20, 50}, Radius: 25, Seed: 3}})
	if err != nil {
		t.Fatal(err)
	}
	s, world := &scene{kit: &kit{art: set}}, frames.NewWorld(frames.Options{Renders: true})
	rig := anchor.New(world, anchor.Settings{})
	view := render.NewView(atlas, rig)
	// seen returns the corners of the triangles that reach into a view of 4 m.
	seen := func(mesh *render.Mesh, at mgl64.Vec2) (corners []ebiten.Vertex) {
		const size = 80 // px
		if mesh == nil {
			return nil
		}
		rig.SetContent(anchor.Anchor{Frame: world.Root(), Pose: poseAt(at, 0)})
		view.Begin(render.Camera{Zoom: 20, Viewport: render.Rect{W: size, H: size}})
		view.In(world.Root(), 0).Mesh(frames.Pose{}, mesh, render.White())
		return slices.DeleteFunc(view.AppendTriangles(nil, 0), func(v ebiten.Vertex) bool {
			return min(v.DstX, v.DstY) < 1.37 || max(v.DstX, v.DstY) > size-1.37
		})
	}
	alike := func(a, b ebiten.Vertex) bool {
		return math.Hypot(float64(a.DstX-b.DstX), float64(a.DstY-b.DstY)) < 0.01 && a.ColorR == b.ColorR
	}
	total := 0
	for _, key := range field.AppendChunks(nil, mgl64.Vec2{-100, -100}, mgl64.Vec2{200, 200}) {
		chunk := field.Generate(key)
		late, ground := s.bakeGround(key, chunk, nil), terrain.Build(chunk)
		if len(ground.Mesh.Indices) > 0 && late.buildDetail == nil {
			t.Fatalf("the detail of chunk %v is not deferred", key)
		}
		early := s.newSurface(key, &ground, nil, false)
		for _, pair := range [][2]*render.Mesh{
			{late.body, groundBody(set, key, ground.Mesh)}, {late.barren.flora, early.flora}, {late.barren.fringe, early.fringe},
		} {
			for i := range 20 * 20 {
				at := mgl64.Vec2{float64(i%20)*3.7 - 5, float64(i/20)*3.7 - 5}
				got, want := seen(pair[0], at), seen(pair[1], at)
				if !slices.EqualFunc(got, want, alike) {
					t.Fatalf("chunk %v shows %d corners at %v, which differ from the %d of its baked picture", key, len(got), at, len(want))
				}
				total += len(want)
			}
		}
	}
	if total < 1000 {
		t.Errorf("only %d corners were compared", total)
	}
}

func TestACoarseAsteroidKeepsItsArea(t *testing.T) {
	area := func(a, b, c ebiten.Vertex) float64 {
		return float64((b.DstY-a.DstY)*(c.DstX-a.DstX)-(b.DstX-a.DstX)*(c.DstY-a.DstY)) / 2
	}
	world := frames.NewWorld(frames.Options{Renders: true})
	rig := anchor.New(world, anchor.Settings{})
	rig.SetContent(anchor.Anchor{Frame: world.Root()})
	view := render.NewView(render.NewAtlas(), rig)
	for seed := range uint64(40) {
		// Half of them lie across a corner of four chunks.
		asteroid := terrain.Asteroid{Centre: mgl64.Vec2{float64(seed%2)*30 + 1, float64(seed%2)*30 - 2}, Radius: 4 + float64(seed*seed)/40, Seed: seed}
		field, err := terrain.NewField(terrain.Planet{}, []terrain.Asteroid{asteroid})
		if err != nil {
			t.Fatal(err)
		}
		view.Begin(render.Camera{Zoom: 1, Viewport: render.Rect{W: 400, H: 400}})
		var whole, coarse float64 // m²
		for _, key := range field.AppendChunks(nil, mgl64.Vec2{-200, -200}, mgl64.Vec2{200, 200}) {
			mesh := field.Generate(key).Mesh()
			corner := func(i uint16) ebiten.Vertex {
				return ebiten.Vertex{DstX: mesh.Vertices[i].X, DstY: -mesh.Vertices[i].Y}
			}
			for triangle := range slices.Chunk(mesh.Indices, 3) {
				whole += area(corner(triangle[0]), corner(triangle[1]), corner(triangle[2]))
			}
			if body := coarseBody(mesh); body != nil {
				view.In(world.Root(), 0).Mesh(poseAt(key.Corner(), 0), body, render.White())
			}
		}
		for triangle := range slices.Chunk(view.AppendTriangles(nil, 0), 3) {
			coarse += area(triangle[0], triangle[1], triangle[2])
		}
		if share := coarse / whole; !(share > 0.9 && share < 1.03) {
			t.Errorf("an asteroid of %.1f m keeps %.2f of its area", asteroid.Radius, share)
		}
	}
}
