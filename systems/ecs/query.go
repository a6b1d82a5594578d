package ecs

import "iter"

// Chunk1 is up to [ChunkSize] entities and one component of each. Its slices are equally long.
type Chunk1[A any] struct {
	IDs []ID
	A   []A
}

// Chunk2 is up to [ChunkSize] entities and two components of each. Its slices are equally long.
type Chunk2[A, B any] struct {
	IDs []ID
	A   []A
	B   []B
}

// Chunk3 is up to [ChunkSize] entities and three components of each. Its slices are equally long.
type Chunk3[A, B, C any] struct {
	IDs []ID
	A   []A
	B   []B
	C   []C
}

// Query1 yields every entity that has the component, a chunk at a time.
func Query1[A any](a *Component[A]) iter.Seq[Chunk1[A]] {
	return func(yield func(Chunk1[A]) bool) {
		version := a.world.version
		for _, t := range a.tables {
			as := a.column(t)
			for i := range t.ids.chunkCount() {
				if !yield(Chunk1[A]{t.ids.chunk(i), as.chunk(i)}) {
					return
				}
				a.world.checkUnflushed(version)
			}
		}
	}
}

// Query2 yields every entity that has both components, a chunk at a time.
func Query2[A, B any](a *Component[A], b *Component[B]) iter.Seq[Chunk2[A, B]] {
	return func(yield func(Chunk2[A, B]) bool) {
		a.world.checkSame(b.world)
		version := a.world.version
		for _, t := range a.tables {
			as, bs := a.column(t), b.column(t)
			if bs == nil {
				continue
			}
			for i := range t.ids.chunkCount() {
				if !yield(Chunk2[A, B]{t.ids.chunk(i), as.chunk(i), bs.chunk(i)}) {
					return
				}
				a.world.checkUnflushed(version)
			}
		}
	}
}

// Query3 yields every entity that has all three components, a chunk at a time.
func Query3[A, B, C any](a *Component[A], b *Component[B], c *Component[C]) iter.Seq[Chunk3[A, B, C]] {
	return func(yield func(Chunk3[A, B, C]) bool) {
		a.world.checkSame(b.world)
		a.world.checkSame(c.world)
		version := a.world.version
		for _, t := range a.tables {
			as, bs, cs := a.column(t), b.column(t), c.column(t)
			if bs == nil || cs == nil {
				continue
			}
			for i := range t.ids.chunkCount() {
				if !yield(Chunk3[A, B, C]{t.ids.chunk(i), as.chunk(i), bs.chunk(i), cs.chunk(i)}) {
					return
				}
				a.world.checkUnflushed(version)
			}
		}
	}
}

func (w *World) checkUnflushed(version uint64) {
	if w.version != version {
		panic("ecs: Flush called in the middle of a query")
	}
}

func (w *World) checkSame(other *World) {
	if w != other {
		panic("ecs: a query's components belong to different worlds")
	}
}
