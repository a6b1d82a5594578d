// Package paged is a list that grows without copying its items, so that adding
// to a long one never makes a hitch.
package paged

const (
	pageBits = 6
	pageSize = 1 << pageBits
)

// List holds items at fixed addresses. The zero value is empty.
type List[T any] struct {
	pages []*[pageSize]T
	count int32
}

// Len returns the number of items.
func (l *List[T]) Len() int32 { return l.count }

// At returns the item at an index.
func (l *List[T]) At(index int32) *T { return &l.pages[index>>pageBits][index&(pageSize-1)] }

// Grow adds a zero item and returns its index.
func (l *List[T]) Grow() int32 {
	if l.count&(pageSize-1) == 0 {
		l.pages = append(l.pages, new([pageSize]T))
	}
	l.count++
	return l.count - 1
}
