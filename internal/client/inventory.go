package client

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/orrery/orrery/internal/replay/coder"
)

// mostItems bounds an Inventory, at several times the largest world.
const mostItems = 4 << 20

// item is an admitted entity's definition and state, or a chunk's bytes.
type item struct{ body, state []byte }

// change puts an item in, or with only a state updates it, or with neither takes it out.
type change struct {
	key arrivalKey
	item
}

func (c *change) code(to *coder.Coder) {
	c.key.code(to)
	to.Bytes(&c.body)
	to.Bytes(&c.state)
	to.Require(c.key.Entity != 0)
}

// Inventory is the large part of a keyframe: all that a client has admitted.
// It is built from the client's changes, on any goroutine, so a keyframe never
// has the client walk its world. The zero value is empty.
type Inventory struct {
	// Partial says that it stands for changes to another, and so remembers what was taken out.
	Partial bool
	items   map[arrivalKey]item
}

// Apply takes in changes, from a Recorder or from Append.
func (v *Inventory) Apply(changes []byte) error {
	if v.items == nil {
		v.items = map[arrivalKey]item{}
	}
	r := coder.Reader(changes)
	for r.More() {
		var c change
		c.code(r)
		switch old := v.items[c.key]; {
		case c.body != nil:
			v.items[c.key] = item{bytes.Clone(c.body), bytes.Clone(c.state)}
		case c.state != nil:
			v.items[c.key] = item{old.body, append(old.state[:0], c.state...)}
		case v.Partial:
			v.items[c.key] = item{}
		default:
			delete(v.items, c.key)
		}
		if len(v.items) > mostItems {
			return fmt.Errorf("it holds over %d entities and chunks", mostItems)
		}
	}
	return r.Err()
}

// Append appends the changes that make this inventory.
func (v *Inventory) Append(dst []byte) []byte {
	w := coder.Writer(dst)
	for _, key := range v.keys() {
		(&change{key, v.items[key]}).code(w)
	}
	return w.Data
}

func (v *Inventory) keys() []arrivalKey {
	return slices.SortedFunc(maps.Keys(v.items), func(a, b arrivalKey) int {
		switch {
		case a.Ground == b.Ground:
			return cmp.Or(cmp.Compare(a.Entity, b.Entity), cmp.Compare(a.Chunk.Y, b.Chunk.Y), cmp.Compare(a.Chunk.X, b.Chunk.X))
		case a.Ground:
			return 1
		}
		return -1
	})
}
