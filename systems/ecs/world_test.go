package ecs_test

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/orrery/orrery/systems/ecs"
)

// model is the world as maps, with its changes buffered as closures.
type model struct {
	alive   map[ecs.ID]bool
	values  [3]map[ecs.ID]uint32
	pending []func()
}

func (m *model) check(t *testing.T, w *ecs.World, c [3]*ecs.Component[uint32], everMade []ecs.ID) {
	t.Helper()
	for _, id := range everMade {
		if w.Alive(id) != m.alive[id] {
			t.Fatalf("%v: alive is %t", id, w.Alive(id))
		}
		want, has := m.values[0][id]
		got, raw := c[0].Get(id), w.Bytes("test:0", id)
		if has != (got != nil) || has != (raw != nil) || has && (*got != want || binary.NativeEndian.Uint32(raw) != want) {
			t.Fatalf("%v: got %v and %v, want %d (%t)", id, got, raw, want, has)
		}
	}
	var got, want [4]map[ecs.ID][3]uint32
	for i := range got {
		got[i], want[i] = map[ecs.ID][3]uint32{}, map[ecs.ID][3]uint32{}
	}
	for id, a := range m.values[0] {
		want[0][id] = [3]uint32{a}
		if b, ok := m.values[1][id]; ok {
			want[1][id], want[3][id] = [3]uint32{a, b}, [3]uint32{a, b}
			if c, ok := m.values[2][id]; ok {
				want[2][id] = [3]uint32{a, b, c}
			}
		}
	}
	for chunk := range ecs.Query1(c[0]) {
		for i, id := range chunk.IDs {
			got[0][id] = [3]uint32{chunk.A[i]}
		}
	}
	for chunk := range ecs.Query2(c[0], c[1]) {
		for i, id := range chunk.IDs {
			got[1][id] = [3]uint32{chunk.A[i], chunk.B[i]}
		}
	}
	for chunk := range ecs.Query3(c[0], c[1], c[2]) {
		for i, id := range chunk.IDs {
			got[2][id] = [3]uint32{chunk.A[i], chunk.B[i], chunk.C[i]}
		}
	}
	for ids, columns := range w.Scan("test:0", "test:1") {
		for i, id := range ids {
			got[3][id] = [3]uint32{binary.NativeEndian.Uint32(columns[0][4*i:]), binary.NativeEndian.Uint32(columns[1][4*i:])}
		}
	}
	for i := range got {
		if !maps.Equal(got[i], want[i]) {
			t.Fatalf("query %d differs: it has %d entities, want %d", i, len(got[i]), len(want[i]))
		}
	}
	if w.Len() != len(m.alive) || c[1].Len() != len(m.values[1]) {
		t.Fatalf("counts are %d and %d, want %d and %d", w.Len(), c[1].Len(), len(m.alive), len(m.values[1]))
	}
}

func TestWorldAgreesWithMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	w, m := ecs.NewWorld(), &model{alive: map[ecs.ID]bool{}}
	var c [3]*ecs.Component[uint32]
	for i := range c {
		c[i], m.values[i] = ecs.Register[uint32](w, fmt.Sprint("test:", i)), map[ecs.ID]uint32{}
	}
	made, peak := []ecs.ID{0, 1 << 40}, 0
	for round := range 24 {
		growing := round/6%2 == 0
		var latest ecs.ID
		for range 8000 {
			if random.IntN(3) == 0 {
				latest = made[random.IntN(len(made))]
			}
			id, k, value := latest, random.IntN(3), random.Uint32()
			switch n := random.IntN(20); {
			case n == 0 || n < 4 && growing:
				id = w.Create()
				made, latest = append(made, id), id
				m.pending = append(m.pending, func() { m.alive[id] = true })
			case n == 4 || n < 14 && !growing:
				w.Destroy(id)
				m.pending = append(m.pending, func() {
					delete(m.alive, id)
					for _, values := range m.values {
						delete(values, id)
					}
				})
			case n < 18:
				c[k].Set(id, value)
				m.pending = append(m.pending, func() {
					if m.alive[id] {
						m.values[k][id] = value
					}
				})
			default:
				c[k].Remove(id)
				m.pending = append(m.pending, func() { delete(m.values[k], id) })
			}
		}
		m.check(t, w, c, made)
		w.Flush()
		for _, change := range m.pending {
			change()
		}
		m.pending, peak = nil, max(peak, w.Len())
		m.check(t, w, c, made)
	}
	if peak < 8*ecs.ChunkSize {
		t.Fatalf("%d entities are too few to take a table past one chunk", peak)
	}
}

func TestGrowthMovesNothingAndChurnAllocatesNothing(t *testing.T) {
	w := ecs.NewWorld()
	name := ecs.Register[string](w, "test:name")
	first := w.Create()
	name.Set(first, "first")
	w.Flush()
	before := name.Get(first)
	for range 10 * ecs.ChunkSize {
		name.Set(w.Create(), "")
	}
	w.Flush()
	if name.Get(first) != before {
		t.Error("growth moved a component")
	}
	seen := 0
	allocations := testing.AllocsPerRun(10, func() {
		id := w.Create()
		name.Set(id, "brief")
		w.Flush()
		for chunk := range ecs.Query2(name, name) {
			seen += len(chunk.IDs)
		}
		w.Destroy(id)
		w.Flush()
	})
	if allocations != 0 || seen != 11*(10*ecs.ChunkSize+2) {
		t.Errorf("%v allocations, %d entities seen", allocations, seen)
	}
}

func TestLayout(t *testing.T) {
	type plain struct {
		A uint8
		B [2]float32
	}
	if got, want := ecs.LayoutOf[plain](), (ecs.Layout{Size: 12, Shape: "{0:uint8 4:[2]float32}"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
	if ecs.LayoutOf[struct{ A [1]*int }]().Plain() || ecs.LayoutOf[string]().Plain() || !ecs.LayoutOf[struct{}]().Plain() {
		t.Error("wrong about which types are plain")
	}
}

func TestMisusePanicsWithTheRule(t *testing.T) {
	w := ecs.NewWorld()
	name := ecs.Register[string](w, "test:name")
	name.Set(w.Create(), "")
	w.Flush()
	for says, misuse := range map[string]func(){
		"namespace:name": func() { ecs.Register[int](w, "bare") },
		"twice":          func() { ecs.Register[int](w, "test:name") },
		"not a plain":    func() { w.Scan("test:name") },
		"different worlds": func() {
			ecs.Query2(name, ecs.Register[int](ecs.NewWorld(), "a:b"))(nil)
		},
		"middle of a query": func() {
			for range ecs.Query1(name) {
				w.Create()
				w.Flush()
			}
		},
	} {
		t.Run(says, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, says) {
					t.Errorf("panic: %s", got)
				}
			}()
			misuse()
		})
	}
}
