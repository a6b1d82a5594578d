package scenario

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/textfile"
)

// Joint ties a prop or a ship to another, or to a platform. For a hinge, read rad for m and N m for N.
type Joint struct {
	Name      string     `toml:"name" json:"name"`
	Kind      string     `toml:"kind" json:"kind"`
	Body      string     `toml:"body" json:"body"`
	To        string     `toml:"to" json:"to"`
	At        mgl64.Vec2 `toml:"at" json:"at"`       // on Body, in its own coordinates
	ToAt      mgl64.Vec2 `toml:"to_at" json:"to_at"` // on To
	Axis      mgl64.Vec2 `toml:"axis" json:"axis"`   // of a slider, in To's coordinates
	Length    float64    `toml:"length" json:"length"`
	Limits    mgl64.Vec2 `toml:"limits" json:"limits"`
	Stiffness float64    `toml:"stiffness" json:"stiffness"`
	Damping   float64    `toml:"damping" json:"damping"`
	Speed     float64    `toml:"speed" json:"speed"` // of its motor; a button reverses it
	Force     float64    `toml:"force" json:"force"` // of its motor
	Strength  float64    `toml:"strength" json:"strength"`
}

// Tether is a post at which a pawn can clip on to a line.
type Tether struct {
	To       string     `toml:"to" json:"to"`             // a ship or a platform
	Position mgl64.Vec2 `toml:"position" json:"position"` // of the foot of the post, on that
	Length   float64    `toml:"length" json:"length"`     // 15 by default
}

// jointKinds gives each kind, the keys that it needs, and those that it may have besides.
var jointKinds = map[string]struct {
	kind       physics.JointKind
	needs, may string
}{
	"hinge":  {physics.Hinge, "", "limits stiffness damping speed force"},
	"slider": {physics.Slider, "", "axis limits stiffness damping speed force"},
	"rod":    {physics.Rod, "length", ""},
	"rope":   {physics.Rope, "length", "limits speed force"},
	"spring": {physics.Spring, "length stiffness", "limits damping"},
	"weld":   {physics.Weld, "", ""},
}

// Def returns the joint without its key and its bodies.
func (j *Joint) Def() physics.JointDef {
	return physics.JointDef{
		Kind: jointKinds[j.Kind].kind, AnchorA: j.ToAt, AnchorB: j.At, Axis: j.Axis, Length: j.Length,
		Limited: j.Limits != mgl64.Vec2{}, Min: j.Limits[0], Max: j.Limits[1], Stiffness: j.Stiffness, Damping: j.Damping,
		MotorSpeed: j.Speed, MotorForce: j.Force, BreakForce: j.Strength,
	}
}

// body checks a key that names a prop, a ship or a platform.
func (c *checker) body(t table, key string, name *string) {
	c.need(t, key)
	*name = strings.TrimSpace(*name)
	prop, other := c.props[*name] != nil, c.ships[*name] != nil || c.platforms[*name] != nil
	switch {
	case prop && other:
		c.failf(t.At(key), "%s is a prop, and also a ship or a platform: rename one", textfile.Quote(*name))
	case !prop && !other && c.err == nil:
		names := slices.Concat(slices.Sorted(maps.Keys(c.props)), slices.Sorted(maps.Keys(c.ships)), slices.Sorted(maps.Keys(c.platforms)))
		c.unknown(t, key, *name, "prop, ship or platform", names)
	}
}

func (c *checker) joint(j *Joint, t table) {
	c.tally(t, "joints", 1, MaxPlatforms)
	c.label(t, &j.Name)
	c.need(t, "kind")
	oneOf(c, t, "kind", &j.Kind, slices.Sorted(maps.Keys(jointKinds)))
	for key := range strings.FieldsSeq("axis length limits stiffness damping speed force") {
		switch keys := jointKinds[j.Kind]; {
		case strings.Contains(keys.needs, key):
			c.need(t, key)
		case t.Get(key) != nil && !strings.Contains(keys.may, key):
			c.failf(t.At(key), "a %s has no use for %s", j.Kind, key)
		}
	}
	c.body(t, "body", &j.Body)
	c.body(t, "to", &j.To)
	if ship := c.ships[j.Body]; c.platforms[j.Body] != nil || ship != nil && ship.Station || j.Body == j.To {
		c.failf(t.At("body"), "body must be a prop or a ship that can be moved, and another than to")
	}
	c.tally(t.At("body"), "joints with the body "+textfile.Quote(j.Body), 1, MaxJoints)
	if j.Kind == "slider" {
		orDefault(t, "axis", &j.Axis, mgl64.Vec2{1, 0})
	}
	if j.Speed != 0 {
		c.need(t, "force")
	}
	c.between(t, "at", fmath.Len(j.At), 0, maxProp)
	c.between(t, "to_at", fmath.Len(j.ToAt), 0, maxProp)
	c.between(t, "length", j.Length, 0, maxLine)
	c.between(t, "limits", max(math.Abs(j.Limits[0]), math.Abs(j.Limits[1])), 0, maxLine)
	c.between(t, "speed", j.Speed, -maxPace, maxPace)
	for _, key := range [...]struct {
		name  string
		value float64
	}{{"stiffness", j.Stiffness}, {"damping", j.Damping}, {"force", j.Force}, {"strength", j.Strength}} {
		c.between(t, key.name, key.value, 0, maxForce)
	}
	def := j.Def()
	def.Key, def.A, def.B = 1, 1, 2
	if err := def.Validate(); err != nil {
		c.failf(t, "this %s cannot be: %s", j.Kind, strings.TrimPrefix(err.Error(), "joint 1: "))
	}
	if j.Name != "" {
		c.place(t, j.Name)
		c.joints[j.Name] = j
	}
}

func (c *checker) tether(tether *Tether, t table) {
	orDefault(t, "length", &tether.Length, 15)
	c.tally(t, "buttons", 1, MaxMachines)
	c.body(t, "to", &tether.To)
	if c.props[tether.To] != nil {
		c.failf(t.At("to"), "a tether is on a ship or a platform, and %s is a prop", textfile.Quote(tether.To))
	}
	c.between(t, "position", fmath.Len(tether.Position), 0, maxProp)
	c.between(t, "length", tether.Length, 2, maxLine)
}
