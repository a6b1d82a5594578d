package textfile

import (
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Limits that keep a hostile file from costing much time or memory.
const (
	maxValues  = 1_000_000
	maxKeys    = 1000 // of one table: the decoder compares each with all before it
	maxNesting = 100  // of tables and lists
)

// place is where in the text a value stands, which the decoder does not tell.
type place struct {
	offset int    // of its key, or of itself in a list
	typed  []byte // of a scalar
	headed bool   // a [header] or [[header]] opens it
	depth  int
	keys   map[string]*place
	items  []*place
}

// locator finds places. It judges no syntax: it stops quietly where the text stops making sense.
type locator struct {
	name     string
	text     []byte
	lineEnds []int
	parser   unstable.Parser
	values   int
	firstOf  map[int]int // for the line of a key that was given before, the line where it was
	overflow error       // the first limit that was passed
}

func locate(name string, text []byte) (*locator, *place) {
	l := &locator{name: name, text: text, firstOf: map[int]int{}}
	for offset, c := range text {
		if c == '\n' {
			l.lineEnds = append(l.lineEnds, offset)
		}
	}
	root := &place{}
	table := root
	l.parser.Reset(text)
	for l.overflow == nil && l.parser.NextExpression() {
		node := l.parser.Expression()
		if node.Kind == unstable.KeyValue {
			l.value(l.key(table, node), node.Value())
			continue
		}
		table = l.key(root, node)
		table.headed = true
		if node.Kind == unstable.ArrayTable {
			table = l.item(table, keyOffset(node))
		}
	}
	return l, root
}

func keyOffset(node *unstable.Node) int {
	parts := node.Key()
	parts.Next()
	return int(parts.Node().Raw.Offset)
}

func (l *locator) line(offset int) int {
	before, _ := slices.BinarySearch(l.lineEnds, offset)
	return before + 1
}

// key follows a dotted key from a table.
func (l *locator) key(at *place, node *unstable.Node) *place {
	for parts := node.Key(); l.overflow == nil && parts.Next(); {
		if len(at.items) > 0 {
			at = at.items[len(at.items)-1]
		}
		key, offset := string(parts.Node().Data), int(parts.Node().Raw.Offset)
		if known := at.keys[key]; known != nil {
			l.firstOf[l.line(offset)] = l.line(known.offset)
			at = known
			continue
		}
		if at.keys == nil {
			at.keys = map[string]*place{}
		}
		at.keys[key] = l.child(at, offset)
		at = at.keys[key]
	}
	return at
}

func (l *locator) value(at *place, node *unstable.Node) {
	if node.Kind != unstable.Array && node.Kind != unstable.InlineTable {
		at.typed = l.parser.Raw(node.Raw)
		return
	}
	for children := node.Children(); l.overflow == nil && children.Next(); {
		child := children.Node()
		if node.Kind == unstable.Array {
			l.value(l.item(at, max(at.offset, int(child.Raw.Offset))), child)
		} else {
			l.value(l.key(at, child), child.Value())
		}
	}
}

func (l *locator) item(list *place, offset int) *place {
	item := l.child(list, offset)
	list.items = append(list.items, item)
	return item
}

func (l *locator) child(parent *place, offset int) *place {
	l.values++
	switch {
	case l.values > maxValues:
		l.overflow = tooManyValues(l.name, l.line(offset))
	case len(parent.keys) >= maxKeys:
		l.overflow = Errorf(l.name, l.line(offset), "a table holds more than the limit of %d keys", maxKeys)
	case parent.depth >= maxNesting:
		l.overflow = Errorf(l.name, l.line(offset), "tables and lists nest deeper than the limit of %d", maxNesting)
	}
	return &place{offset: offset, depth: parent.depth + 1}
}

func tooManyValues(name string, line int) error {
	return Errorf(name, line, "the file holds more than the limit of %d values", maxValues)
}
