package tree

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/orrery/orrery/physics/internal/geom"
)

func TestAgreesWithAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Vec { return geom.Vec{X: random.Float64() * 100, Y: random.Float64() * 100} }
	var tree Tree
	boxes := map[int32]geom.Box{}
	matching := func(match func(*geom.Box) bool) (items []int32) {
		for item, box := range boxes {
			if match(&box) {
				items = append(items, item)
			}
		}
		slices.Sort(items)
		return items
	}
	for step := range 60000 {
		// It fills and drains by turns, down to nothing.
		item, draining := random.Int32N(1000), step/15000%2 == 1
		if _, ok := boxes[item]; ok {
			tree.Remove(item)
			delete(boxes, item)
		}
		if !draining {
			boxes[item] = geom.Around(point(), 0.2/(random.Float64()+0.005))
			tree.Insert(item, boxes[item])
		}
		if step%100 != 0 {
			continue
		}
		delta := point().Sub(point()).Scale(0.01)
		tree.Move(delta)
		for item, box := range boxes {
			boxes[item] = box.Move(delta)
		}
		query, from, way := geom.Around(point(), 5), point(), point().Sub(point())
		inBox := tree.AppendInBox(nil, query)
		var onRay []int32
		tree.Raycast(from, way, func(item int32) float64 {
			onRay = append(onRay, item)
			return 1
		})
		slices.Sort(inBox)
		slices.Sort(onRay)
		if !slices.Equal(inBox, matching(query.Overlaps)) || !slices.Equal(onRay, matching(func(b *geom.Box) bool { return b.Crosses(from, way) })) {
			t.Fatalf("step %d: a query differs from the list's answer", step)
		}
	}
}

func TestStaysShallow(t *testing.T) {
	for name, pitch := range map[string]float64{"in a row": 1, "all in one place": 0} {
		var tree Tree
		for item := range int32(50000) {
			tree.Insert(item, geom.Around(geom.Vec{X: float64(item) * pitch}, 0.5))
		}
		// A split leaves at least 4 in a node, and 4⁸ is over 50,000.
		if height := tree.at(tree.root).height; height > 7 {
			t.Errorf("%s: the height is %d", name, height)
		}
	}
}
