package scenario

import (
	"slices"
	"strings"

	"github.com/orrery/orrery/textfile"
)

// frameTree holds the frames, planets and ships of a file by name.
type frameTree struct {
	names   []string
	tables  map[string]table
	parents map[string]string
}

func (c *checker) declare(t table, name string, parent *string) {
	*parent = strings.TrimSpace(*parent)
	c.unique(t, name, c.frames.tables)
	c.frames.names = append(c.frames.names, name)
	c.frames.parents[name] = *parent
}

// inFrame checks the frame key of a thing, once every frame is declared.
func (c *checker) inFrame(t table, name *string) {
	*name = strings.TrimSpace(*name)
	c.declared(t, "frame", *name)
}

func (c *checker) declared(t table, key, name string) {
	if c.err != nil || name == "" || c.frames.tables[name] != nil {
		return
	}
	hint := textfile.Suggest(name, c.frames.names)
	if strings.EqualFold(name, "root") {
		hint = "; for the root, leave the key out"
	}
	c.failf(t.At(key), "unknown %s %s: no frame, planet or ship has that name%s", key, textfile.Quote(name), hint)
}

// nesting checks that every frame leads to the root, within MaxDepth.
func (c *checker) nesting() {
	tree := &c.frames
	for _, name := range tree.names {
		c.declared(tree.tables[name], "parent", tree.parents[name])
	}
	for _, name := range tree.names {
		if c.err != nil {
			return
		}
		depth := 0
		for at := name; at != "" && depth <= MaxDepth; at = tree.parents[at] {
			depth++
		}
		if depth <= MaxDepth {
			continue
		}
		if loop := tree.cycleAbove(name); loop != nil {
			c.failf(tree.tables[loop[0]].At("parent"), "the parents form a cycle: %.400s", strings.Join(loop, " -> "))
		}
		c.failf(tree.tables[name].At("parent"), "%s is nested deeper than the limit of %d frames", textfile.Quote(name), MaxDepth)
	}
}

// cycleAbove returns the loop that a frame's parents run into, ending where it starts, or nil.
func (f *frameTree) cycleAbove(name string) []string {
	var path []string
	seen := map[string]bool{}
	for ; name != ""; name = f.parents[name] {
		path = append(path, name)
		if seen[name] {
			return path[slices.Index(path, name):]
		}
		seen[name] = true
	}
	return nil
}
