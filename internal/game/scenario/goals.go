package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/textfile"
)

// Mission is what holds for all the goals.
type Mission struct {
	AnyOrder bool    `toml:"any_order" json:"any_order"`
	Seconds  float64 `toml:"seconds" json:"seconds"` // the time to beat; zero is none
	Ending   string  `toml:"ending" json:"ending"`   // for the result screen
}

// Task is what a goal asks for.
type Task string

// The tasks, with the fields of Goal that each reads.
const (
	Reach Task = "reach" // a pawn, or Ship, is At a place
	Carry Task = "carry" // Prop is At a place
	Bring Task = "bring" // Prop has been put down At a place
	Sit   Task = "sit"   // in the seat of Ship
	Leave Task = "leave" // a pawn is outside Ship
	Speed Task = "speed" // Ship does Speed m/s
	Spin  Task = "spin"  // Ship turns at Speed rad/s
	Stop  Task = "stop"  // Ship is At a place, at under Speed
	Land  Task = "land"  // Ship touches down At a place, at under Speed

	DigOut       = Task(Dig)   // no ground is left At a zone
	FillIn       = Task(Fill)  // a zone is full of ground
	CutAway      = Task(Cut)   // no tile is left At a zone of a ship
	Patch        = Task(Build) // a zone of a ship is all solid
	Dock    Task = "dock"      // Ship is docked To another, directly or through others
)

// Worked reports whether a task is done with the tool.
func (t Task) Worked() bool { return t == DigOut || t == FillIn || t == CutAway || t == Patch }

// taskKeys gives the keys that each task needs, and those that it may have besides.
var taskKeys = map[Task]struct{ needs, may string }{
	Reach: {"at", "ship"}, Carry: {"at prop", ""}, Bring: {"at prop", ""}, Sit: {"ship", ""}, Leave: {"ship", ""},
	Speed: {"ship speed", ""}, Spin: {"ship speed", ""}, Stop: {"ship at", "speed via"}, Land: {"ship at", "speed via"},
	DigOut: {"at", ""}, FillIn: {"at", ""}, CutAway: {"at", ""}, Patch: {"at", ""}, Dock: {"ship to", ""},
}

// Goal is one thing for the players to do together.
type Goal struct {
	Do       Task     `toml:"do" json:"do"`
	Text     string   `toml:"text" json:"text"`
	At       string   `toml:"at" json:"at"` // a zone or a frame
	Ship     string   `toml:"ship" json:"ship"`
	To       string   `toml:"to" json:"to,omitempty"` // the ship that Ship docks to
	Prop     string   `toml:"prop" json:"prop"`
	Speed    float64  `toml:"speed" json:"speed"`
	Via      []string `toml:"via" json:"via,omitempty"`   // zones through which the hints lead the ship
	Seconds  float64  `toml:"seconds" json:"seconds"`     // the time to beat, from when it is next
	Shortcut bool     `toml:"shortcut" json:"shortcut"`   // it may be done early, and counts for all before it
	Zoom     float64  `toml:"zoom" json:"zoom"`           // px/m that the view goes to; zero is the usual
	Hints    []Hint   `toml:"hint" json:"hint,omitempty"` // the first that applies takes the place of the usual advice
}

// Hint is the designer's own advice towards a goal.
type Hint struct {
	In    string `toml:"in" json:"in"`       // the zone or frame in which it applies; everywhere by default
	Text  string `toml:"text" json:"text"`   // by default, the way to Arrow
	Arrow string `toml:"arrow" json:"arrow"` // a zone to point at
}

// Keys returns the actions that a hint can name in braces.
func Keys() []string {
	return strings.Fields("left right up down jump boost brake use roll_left roll_right travel grab throw cut build restart " +
		"zoom_in zoom_out zoom_reset help menu watch arrivals budget net_graph systems")
}

var keyInText = regexp.MustCompile(`\{[^{}]*\}`)

// text tidies words for the player, and checks the keys that they name.
func (c *checker) text(t table, key string, text *string) {
	*text = strings.Join(strings.Fields(*text), " ")
	if utf8.RuneCountInString(*text) > MaxTextLength || strings.ContainsFunc(*text, unicode.IsControl) {
		c.failf(t.At(key), "%s must be at most %d characters, with no control character", key, MaxTextLength)
	}
	*text = keyInText.ReplaceAllStringFunc(*text, func(typed string) string {
		action := strings.ToLower(strings.Trim(typed, "{ }"))
		if !slices.Contains(Keys(), action) {
			c.failf(t.At(key), "%s is not an action that has a key%s", typed, textfile.Choices(action, Keys()))
		}
		return "{" + action + "}"
	})
}

func (c *checker) mission(s *Scenario, t table) {
	if t != nil && len(s.Goals) == 0 {
		c.failf(t, "a mission needs at least one [[goal]]")
	}
	if t != nil {
		c.between(t, "seconds", s.Mission.Seconds, 0, maxSeconds)
		c.text(t, "ending", &s.Mission.Ending)
	}
}

func (c *checker) goal(g *Goal, t table) {
	c.tally(t, "goals", 1, MaxGoals)
	c.need(t, "do")
	c.need(t, "text")
	oneOf(c, t, "do", &g.Do, slices.Sorted(maps.Keys(taskKeys)))
	for _, key := range [...]string{"at", "ship", "to", "prop", "speed", "via"} {
		switch keys := taskKeys[g.Do]; {
		case strings.Contains(keys.needs, key):
			c.need(t, key)
		case t.Get(key) != nil && !strings.Contains(keys.may, key):
			c.failf(t.At(key), "a goal to %s has no use for %s", g.Do, key)
		}
	}
	c.text(t, "text", &g.Text)
	c.area(t, "at", &g.At)
	known(c, t, "ship", &g.Ship, "ship", c.ships)
	known(c, t, "prop", &g.Prop, "prop", c.props)
	if ship := c.ships[g.Ship]; ship != nil && g.Do != Leave {
		towed := g.Do != Sit && ship.has(Port)
		if ship.Station || !ship.has(Seat) && !towed {
			c.failf(t.At("ship"), "nobody can fly %s: it must have a seat (%c), and be no station", textfile.Quote(g.Ship), Seat)
		}
	}
	if g.Do == Dock {
		c.dockGoal(g, t)
	}
	if g.Do.Worked() {
		c.workGoal(g, t)
	}
	if g.Do == Stop || g.Do == Land {
		orDefault(t, "speed", &g.Speed, map[Task]float64{Stop: 0.5, Land: 3}[g.Do])
	}
	if t.Get("speed") != nil {
		c.positive(t, "speed", g.Speed)
	}
	if t.Get("zoom") != nil {
		c.between(t, "zoom", g.Zoom, minZoom, maxZoom)
	}
	c.between(t, "seconds", g.Seconds, 0, maxSeconds)
	c.tally(t, "hints and ways", len(g.Via)+len(g.Hints), MaxMachines)
	for i := range g.Via {
		known(c, t, "via", &g.Via[i], "zone", c.zones)
	}
	each(c, t, "hint", g.Hints, c.hint)
}

func (c *checker) hint(h *Hint, t table) {
	if t.Get("arrow") == nil {
		c.need(t, "text")
	}
	c.text(t, "text", &h.Text)
	c.area(t, "in", &h.In)
	known(c, t, "arrow", &h.Arrow, "zone", c.zones)
}

// area checks a key that names a zone or a frame.
func (c *checker) area(t table, key string, name *string) {
	*name = strings.TrimSpace(*name)
	if t.Get(key) != nil && c.zones[*name] == nil && c.frames.tables[*name] == nil {
		c.unknown(t, key, *name, "zone or frame", slices.Concat(slices.Sorted(maps.Keys(c.zones)), c.frames.names))
	}
}
