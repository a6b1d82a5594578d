package precision

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/textfile"
)

const (
	caseVersion      = 1
	maxDepth         = 32          // frames inside one another
	minZoom, maxZoom = 1e-18, 1e12 // px/m
)

// testCase is the part of a scenario file that is measured. An empty frame name means the root.
type testCase struct {
	Version int      `toml:"version"`
	Name    string   `toml:"name"`
	Camera  *camera  `toml:"camera"`
	Markers []marker `toml:"marker"`
	Frames  []place  `toml:"frame"`
	Planets []place  `toml:"planet"`
	Ships   []place  `toml:"ship"`
}

// Motion is a pose at time zero and how it changes, in the enclosing frame.
type Motion struct {
	Position mgl64.Vec2 `toml:"position"`
	Velocity mgl64.Vec2 `toml:"velocity"`
	Angle    float64    `toml:"angle"`
	Spin     float64    `toml:"spin"`
}

type camera struct {
	Frame string `toml:"frame"`
	Motion
	Zoom float64 `toml:"zoom"` // px/m
}

type marker struct {
	Name  string `toml:"name"`
	Frame string `toml:"frame"`
	Motion
}

// place is a frame that follows a script.
type place struct {
	Name   string `toml:"name"`
	Parent string `toml:"parent"`
	Motion
	Orbit  float64 `toml:"orbit"` // rad/s at which Position circles the parent's origin
	Radius float64 `toml:"radius"`
	Reach  float64 `toml:"reach"` // of a planet, beyond its radius
}

// loadCase reads a built-in case or a file. See Options.Check.
func loadCase(name string, check func(file string) error) (*testCase, error) {
	if data, found := assets.PrecisionCase(strings.ToLower(name)); found {
		return parseCase(name+".toml", data, false)
	}
	data, err := textfile.Read(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `/\.`) {
		err = textfile.Errorf(name, 0, "no such file or built-in case%s", textfile.Choices(name, assets.PrecisionCaseNames()))
	}
	if err == nil && check != nil {
		err = check(name)
	}
	if err != nil {
		return nil, err
	}
	return parseCase(name, data, check != nil)
}

// parseCase passes over the keys that are a game's own, if the game has checked them.
func parseCase(file string, data []byte, checked bool) (*testCase, error) {
	root, err := textfile.Parse(file, data)
	if err != nil {
		return nil, err
	}
	if err := root.CheckVersion(caseVersion); err != nil {
		return nil, err
	}
	if checked {
		keepOnly(root, "name", "camera", "marker", "frame", "planet", "ship")
		for _, t := range placeTables(root) {
			keepOnly(t, "name", "parent", "position", "velocity", "angle", "spin", "orbit", "radius", "reach")
		}
	}
	c := &testCase{Name: strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))}
	if err := textfile.Decode(root, c); err != nil {
		return nil, err
	}
	if c.Camera == nil || len(c.Markers) == 0 {
		return nil, textfile.Errorf(file, 0, "a precision case needs a [camera] and at least one [[marker]]")
	}
	zoom := root.Get("camera").Get("zoom")
	if zoom == nil {
		c.Camera.Zoom = 64
	} else if c.Camera.Zoom < minZoom || c.Camera.Zoom > maxZoom {
		return nil, zoom.Errorf("zoom must be from %g to %g, not %g", minZoom, maxZoom, c.Camera.Zoom)
	}
	for i, t := range root.Get("planet").Each() {
		if t.Get("reach") == nil {
			c.Planets[i].Reach = c.Planets[i].Radius / 4
		}
	}
	c.Frames = slices.Concat(c.Frames, c.Planets, c.Ships)
	c.Planets = nil
	c.Ships = nil
	return c, c.checkNames(root)
}

func placeTables(root *textfile.Value) []*textfile.Value {
	return slices.Concat(root.Get("frame").Each(), root.Get("planet").Each(), root.Get("ship").Each())
}

func keepOnly(table *textfile.Value, keys ...string) {
	table.Items = slices.DeleteFunc(table.Items, func(item *textfile.Value) bool {
		return !slices.ContainsFunc(keys, func(key string) bool { return table.Get(key) == item })
	})
}

// checkNames trims the names, and sees that each is its own and that every frame leads to the root.
func (c *testCase) checkNames(root *textfile.Value) error {
	var first error
	fail := func(at *textfile.Value, format string, args ...any) {
		if first == nil {
			first = at.Errorf(format, args...)
		}
	}
	declare := func(t *textfile.Value, name, in *string, within map[string]string) {
		*name, *in = strings.TrimSpace(*name), strings.TrimSpace(*in)
		if _, taken := within[*name]; taken || *name == "" {
			fail(t.At("name"), "each %s needs a name of its own", strings.ToLower(t.Key))
		}
		within[*name] = *in
	}
	tables := placeTables(root)
	parents := map[string]string{}
	markers := map[string]string{}
	for i, t := range tables {
		declare(t, &c.Frames[i].Name, &c.Frames[i].Parent, parents)
	}
	leadsToRoot := func(at *textfile.Value, name string) {
		var known bool
		for depth := 0; name != ""; depth++ {
			inner := name
			name, known = parents[inner]
			if !known {
				fail(at, "unknown frame %s: no frame that follows a script has that name", textfile.Quote(inner))
			} else if depth == maxDepth {
				fail(at, "the parents of %s form a cycle, or nest deeper than %d frames", textfile.Quote(inner), maxDepth)
				return
			}
		}
	}
	c.Camera.Frame = strings.TrimSpace(c.Camera.Frame)
	leadsToRoot(root.Get("camera").At("frame"), c.Camera.Frame)
	for i, t := range root.Get("marker").Each() {
		declare(t, &c.Markers[i].Name, &c.Markers[i].Frame, markers)
		leadsToRoot(t.At("frame"), c.Markers[i].Frame)
	}
	return first
}
