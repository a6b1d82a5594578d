package textfile

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/unicode/norm"
)

// Parse reads TOML in UTF-8 or UTF-16, with any line ends, and returns its top table.
// The name is for error messages.
func Parse(name string, data []byte) (*Value, error) {
	text, err := plainText(name, data)
	if err != nil {
		return nil, err
	}
	// The parser takes in a whole list before any of it can be counted.
	if bytes.Count(text, []byte(",")) > MaxValues {
		return nil, Errorf(name, 0, "the file holds more than the limit of %d values", MaxValues)
	}
	// The library's decoder keeps no lines, so the tree is built from its parser.
	b := builder{name: name, text: text}
	for offset, c := range text {
		if c == '\n' {
			b.lineEnds = append(b.lineEnds, offset)
		}
	}
	b.parser.Reset(text)
	root := &Value{Kind: Table, Line: 1, file: name}
	table := root
	for b.parser.NextExpression() {
		if node := b.parser.Expression(); node.Kind == unstable.KeyValue {
			err = b.assign(table, node, 0)
		} else {
			table, err = b.header(root, node)
		}
		if err != nil {
			return nil, err
		}
	}
	if fault, ok := errors.AsType[*unstable.ParserError](b.parser.Error()); ok {
		return nil, b.syntaxError(fault)
	} else if err := b.parser.Error(); err != nil {
		return nil, &Error{File: name, Cause: err}
	}
	return root, nil
}

type builder struct {
	name     string
	text     []byte
	lineEnds []int
	parser   unstable.Parser
	values   int
}

func (b *builder) line(offset int) int {
	before, _ := slices.BinarySearch(b.lineEnds, offset)
	return before + 1
}

// add appends a new value to a table or a list.
func (b *builder) add(parent *Value, key string, line int) (*Value, error) {
	if b.values++; b.values > MaxValues {
		return nil, Errorf(b.name, line, "the file holds more than the limit of %d values", MaxValues)
	}
	value := &Value{Kind: Table, Key: key, Line: line, file: b.name}
	parent.Items = append(parent.Items, value)
	if parent.Kind == Table {
		if parent.byKey == nil {
			parent.byKey = map[string]*Value{}
		}
		parent.byKey[Fold(key)] = value
	}
	return value, nil
}

// descend follows all but the last part of a dotted key, and returns that last part.
func (b *builder) descend(table *Value, node *unstable.Node) (parent *Value, key string, line int, err error) {
	parts := node.Key()
	for depth := 1; parts.Next(); depth++ {
		key, line = string(parts.Node().Data), b.line(int(parts.Node().Raw.Offset))
		if parts.IsLast() {
			break
		}
		if depth >= MaxNesting {
			return nil, "", 0, b.tooDeep(line)
		}
		next := table.Get(key)
		switch {
		case next == nil:
			if next, err = b.add(table, key, line); err != nil {
				return nil, "", 0, err
			}
		case next.Kind == List && next.headed:
			next = next.Items[len(next.Items)-1]
		case next.Kind != Table:
			return nil, "", 0, b.repeated(key, line, next)
		}
		table = next
	}
	return table, key, line, nil
}

// header returns the table that a [header] or [[header]] opens.
func (b *builder) header(root *Value, node *unstable.Node) (*Value, error) {
	parent, key, line, err := b.descend(root, node)
	if err != nil {
		return nil, err
	}
	many := node.Kind == unstable.ArrayTable
	value := parent.Get(key)
	switch {
	case value == nil:
		if value, err = b.add(parent, key, line); err != nil {
			return nil, err
		}
	case many && value.Kind == List && value.headed:
	case !many && value.Kind == Table && !value.headed:
	case value.headed:
		return nil, Errorf(b.name, line, "the table %s was already opened on line %d; where several are allowed, each has [[double brackets]]", Quote(key), value.Line)
	default:
		return nil, b.repeated(key, line, value)
	}
	value.headed = true
	if !many {
		return value, nil
	}
	value.Kind = List
	return b.add(value, key, line)
}

func (b *builder) assign(table *Value, node *unstable.Node, depth int) error {
	parent, key, line, err := b.descend(table, node)
	if err != nil {
		return err
	}
	if first := parent.Get(key); first != nil {
		return b.repeated(key, line, first)
	}
	value, err := b.add(parent, key, line)
	if err != nil {
		return err
	}
	return b.fill(value, node.Value(), depth)
}

func (b *builder) fill(value *Value, node *unstable.Node, depth int) error {
	if depth > MaxNesting {
		return b.tooDeep(value.Line)
	}
	switch node.Kind {
	case unstable.InlineTable:
		for entries := node.Children(); entries.Next(); {
			if err := b.assign(value, entries.Node(), depth+1); err != nil {
				return err
			}
		}
	case unstable.Array:
		value.Kind = List
		return b.fillList(value, node, depth)
	case unstable.String:
		value.Kind, value.Text, value.Raw = String, norm.NFC.String(string(node.Data)), string(b.parser.Raw(node.Raw))
	case unstable.Integer, unstable.Float:
		value.Kind, value.Text = Number, string(node.Data)
	case unstable.Bool:
		value.Kind, value.Text = Bool, string(node.Data)
	default:
		value.Kind, value.Text = Date, string(node.Data)
	}
	return nil
}

func (b *builder) fillList(list *Value, node *unstable.Node, depth int) error {
	for items := node.Children(); items.Next(); {
		line := max(list.Line, b.line(int(items.Node().Raw.Offset)))
		item, err := b.add(list, list.Key, line)
		if err != nil {
			return err
		}
		if err := b.fill(item, items.Node(), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (b *builder) repeated(key string, line int, first *Value) error {
	return Errorf(b.name, line, "the key %s is repeated; it was first given on line %d", Quote(key), first.Line)
}

func (b *builder) tooDeep(line int) error {
	return Errorf(b.name, line, "tables and lists nest deeper than the limit of %d", MaxNesting)
}
