package scenario

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/textfile"
)

// table is the part of the file that a thing came from: it knows the lines, and which keys were left out.
type table = *textfile.Value

// checker keeps the first fault, so that each rule reads as one line.
type checker struct {
	err     error
	frames  frameTree
	markers map[string]table
	spawns  map[string]table
	totals  map[string]int
	names
	folder    string // of the file
	pictures  []Picture
	toolWorks []Work // of the tool
}

func (c *checker) failf(at table, format string, args ...any) {
	if c.err == nil {
		c.err = at.Errorf(format, args...)
	}
}

// each checks the things of one [[key]], up to the first fault.
func each[T any](c *checker, root table, key string, things []T, check func(*T, table)) {
	for i, t := range root.Get(key).Each() {
		if c.err != nil {
			return
		}
		c.ranges(t)
		check(&things[i], t)
	}
}

// ranges checks the keys that mean the same in every table.
func (c *checker) ranges(t table) {
	for _, key := range [...]struct {
		name string
		most float64
	}{
		{"position", maxDistance}, {"spread", maxDistance}, {"radius", maxDistance}, {"reach", maxDistance}, {"size", maxDistance}, {"sky", maxDistance},
		{"velocity", maxSpeed}, {"speed", maxSpeed}, {"spin", maxSpin}, {"orbit", maxSpin}, {"angle", maxAngle},
	} {
		c.magnitude(t, key.name, key.most)
	}
}

// magnitude checks a number, or each of a list.
func (c *checker) magnitude(t table, key string, most float64) {
	value := t.Get(key)
	if value == nil {
		return
	}
	for _, number := range append([]table{value}, value.Items...) {
		if math.Abs(number.Number()) > most {
			c.failf(t.At(key), "%s is beyond the limit of %g, with %g", key, most, number.Number())
		}
	}
}

// orDefault sets a field whose key was left out, which is not the same as a key set to zero.
func orDefault[T any](t table, key string, field *T, value T) {
	if t.Get(key) == nil {
		*field = value
	}
}

func (c *checker) need(t table, key string) {
	if t.Get(key) == nil {
		c.failf(t, "this %s needs the key %q", strings.ToLower(t.Key), key)
	}
}

func (c *checker) between(t table, key string, value, low, high float64) {
	if value < low || value > high {
		c.failf(t.At(key), "%s must be from %g to %g, not %g", key, low, high, value)
	}
}

func (c *checker) positive(t table, key string, value float64) {
	if value <= 0 {
		c.failf(t.At(key), "%s must be more than 0, not %g", key, value)
	}
}

func (c *checker) notNegative(t table, key string, value float64) {
	if value < 0 {
		c.failf(t.At(key), "%s must be 0 or more, not %g", key, value)
	}
}

// tally counts things against a limit on their total.
func (c *checker) tally(t table, what string, count, limit int) {
	if count > limit-c.totals[what] {
		c.failf(t.At("count"), "the scenario has more than the limit of %d %s", limit, what)
		return
	}
	c.totals[what] += count
}

// label tidies a name that may be empty.
func (c *checker) label(t table, name *string) {
	*name = strings.TrimSpace(*name)
	if utf8.RuneCountInString(*name) > MaxNameLength {
		c.failf(t.At("name"), "the name is longer than the limit of %d characters", MaxNameLength)
	}
	if strings.ContainsFunc(*name, unicode.IsControl) {
		c.failf(t.At("name"), "the name %s holds a control character", textfile.Quote(*name))
	}
}

// name tidies a name that must be given.
func (c *checker) name(t table, name *string) {
	c.need(t, "name")
	c.label(t, name)
	if *name == "" {
		c.failf(t.At("name"), "the name is empty")
	}
}

func (c *checker) unique(t table, name string, taken map[string]table) {
	if other, found := taken[name]; found {
		first, second := other.At("name"), t.At("name")
		if first.Line > second.Line {
			first, second = second, first
		}
		c.failf(second, "the name %s is repeated; it was first used on line %d", textfile.Quote(name), first.Line)
	}
	taken[name] = t
}

// oneOf checks a word from a fixed list, in any letter case.
func oneOf[T ~string](c *checker, t table, key string, word *T, known []T) {
	typed := string(*word)
	*word = T(strings.ToLower(strings.TrimSpace(typed)))
	if slices.Contains(known, *word) {
		return
	}
	words := make([]string, len(known))
	for i := range known {
		words[i] = string(known[i])
	}
	c.failf(t.At(key), "%s cannot be %s%s", key, textfile.Quote(typed), textfile.Choices(typed, words))
}

// scatter checks that the copies of a thing of that size fit in their spread.
func (c *checker) scatter(t table, s *Scatter, size float64, what string, limit int) {
	orDefault(t, "count", &s.Count, 1)
	if s.Count < 1 {
		c.failf(t.At("count"), "count must be 1 or more, not %d", s.Count)
	}
	c.tally(t, what, s.Count, limit)
	c.notNegative(t, "spread", min(s.Spread[0], s.Spread[1]))
	if c.err != nil || s.Count == 1 {
		return
	}
	if t.Get("spread") == nil {
		c.failf(t.At("count"), "a count over 1 needs spread = [width, height]")
	}
	if room := slots(s.Spread[0], size) * slots(s.Spread[1], size); room < float64(s.Count) {
		c.failf(t.At("spread"), "a spread of %g by %g has room for %.0f things %g m wide, not %d",
			s.Spread[0], s.Spread[1], room, size, s.Count)
	}
}
