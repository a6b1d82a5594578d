// Package scenario reads the TOML files that describe a world, for play and
// for precision measurement. Lengths are metres, angles radians, times seconds.
package scenario

import "github.com/go-gl/mathgl/mgl64"

// Version is the newest format that this build reads. A file without one is version 1.
const Version = 1

// Scenario is a checked file with its defaults filled in. Frames, planets and
// ships share one set of names, and an empty frame name means the root.
type Scenario struct {
	Version   int        `toml:"version" json:"version"`
	Name      string     `toml:"name" json:"name"`
	Seed      int64      `toml:"seed" json:"seed"`
	Tool      []Work     `toml:"tool" json:"tool,omitempty"` // what pawns' tools do; without any, they have none
	Interest  Interest   `toml:"interest" json:"interest"`
	Camera    *Camera    `toml:"camera" json:"camera,omitempty"`
	Frames    []Frame    `toml:"frame" json:"frame,omitempty"`
	Markers   []Marker   `toml:"marker" json:"marker,omitempty"`
	Stars     []Star     `toml:"star" json:"star,omitempty"`
	Planets   []Planet   `toml:"planet" json:"planet,omitempty"`
	Asteroids []Asteroid `toml:"asteroid" json:"asteroid,omitempty"`
	Ships     []Ship     `toml:"ship" json:"ship,omitempty"`
	Props     []Prop     `toml:"prop" json:"prop,omitempty"`
	Spawns    []Spawn    `toml:"spawn" json:"spawn,omitempty"`
	Route     []Step     `toml:"route" json:"route,omitempty"`

	Rings     []Ring     `toml:"ring" json:"ring,omitempty"`
	Caves     []Cave     `toml:"cave" json:"cave,omitempty"`
	Platforms []Platform `toml:"platform" json:"platform,omitempty"`
	Buttons   []Button   `toml:"button" json:"button,omitempty"`
	Zones     []Zone     `toml:"zone" json:"zone,omitempty"`
	Joints    []Joint    `toml:"joint" json:"joint,omitempty"`
	Tethers   []Tether   `toml:"tether" json:"tether,omitempty"`
	Mission   Mission    `toml:"mission" json:"mission,omitzero"`
	Goals     []Goal     `toml:"goal" json:"goal,omitempty"`
	Pictures  []Picture  `json:"-"`
}

// Motion is a pose at time zero and how it changes, in the enclosing frame.
type Motion struct {
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Velocity mgl64.Vec2 `toml:"velocity" json:"velocity"`
	Angle    float64    `toml:"angle" json:"angle"`
	Spin     float64    `toml:"spin" json:"spin"`
}

// Interest is how far around a player the server sends things.
type Interest struct {
	Radius float64 `toml:"radius" json:"radius"` // entities; 300 by default
	Ground float64 `toml:"ground" json:"ground"` // ground chunks; 200 by default
}

// Camera is the scripted view of a precision case.
type Camera struct {
	Frame string `toml:"frame" json:"frame"`
	Motion
	Zoom float64 `toml:"zoom" json:"zoom"` // px/m; 64 by default
}

// Frame is an empty place that follows a script.
type Frame struct {
	Name   string `toml:"name" json:"name"`
	Parent string `toml:"parent" json:"parent"`
	Motion
	Path
	Orbit   float64    `toml:"orbit" json:"orbit"`     // rad/s at which Position circles the parent's origin
	Radius  float64    `toml:"radius" json:"radius"`   // bodies cross at this distance; zero means never
	Gravity mgl64.Vec2 `toml:"gravity" json:"gravity"` // uniform, m/s²
}

// Marker is a point whose drawn position is measured.
type Marker struct {
	Name  string `toml:"name" json:"name"`
	Frame string `toml:"frame" json:"frame"`
	Motion
}

// Star is a light to look at. Nothing collides with it.
type Star struct {
	Name     string     `toml:"name" json:"name"`
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Radius   float64    `toml:"radius" json:"radius"`
}

// Planet is a scripted frame with round ground and radial gravity.
type Planet struct {
	Name   string `toml:"name" json:"name"`
	Parent string `toml:"parent" json:"parent"`
	Motion
	Orbit   float64 `toml:"orbit" json:"orbit"`
	Radius  float64 `toml:"radius" json:"radius"`   // of the ground
	Gravity float64 `toml:"gravity" json:"gravity"` // m/s² at the surface; 9 by default
	Relief  float64 `toml:"relief" json:"relief"`   // height of the hills
	Plain   float64 `toml:"plain" json:"plain"`     // half-width of the level ground about (0, Radius)
	Sky     float64 `toml:"sky" json:"sky"`         // height at which the sky has faded; zero means airless
	Reach   float64 `toml:"reach" json:"reach"`     // height at which the frame ends; Radius/4 by default
}

// Scatter places copies of a thing on a jittered grid, centred on its position.
type Scatter struct {
	Count  int        `toml:"count" json:"count"`   // 1 by default
	Spread mgl64.Vec2 `toml:"spread" json:"spread"` // the grid's width and height; needed if Count is over 1
}

// Asteroid is a lump of ground that stands still in its frame.
type Asteroid struct {
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Radius   float64    `toml:"radius" json:"radius"`
	Scatter
}

// Ship is a hull of one-metre tiles that carries a frame, whose origin is the
// middle of the grid. Copies after the first are named "Name 2" and so on.
type Ship struct {
	Name   string `toml:"name" json:"name"`
	Parent string `toml:"parent" json:"parent"`
	Motion
	Path              // for a station
	Tiles     string  `toml:"tiles" json:"tiles"`         // rows from the top, one Tile a character
	Gravity   float64 `toml:"gravity" json:"gravity"`     // m/s² towards the deck; 9 by default
	Station   bool    `toml:"station" json:"station"`     // it follows its script, and nothing pushes it
	Manoeuvre float64 `toml:"manoeuvre" json:"manoeuvre"` // m/s² with which it weaves while nobody flies it
	Scatter
}

// Tile is one character of a ship's grid.
type Tile byte

// The tiles. A slope's solid half is the side on which it has solid neighbours.
const (
	Outside   Tile = ' '
	Room      Tile = '.'
	Hull      Tile = '#'
	Window    Tile = 'o' // solid
	Engine    Tile = 'E' // solid
	Leg       Tile = '^' // solid
	Rising    Tile = '/'
	Falling   Tile = '\\'
	Door      Tile = 'D' // a column of these is one door, and a ship has at most MaxDoors
	Port      Tile = 'P' // a door with the outside on one side, at which ships dock
	Scrap     Tile = '%' // solid, and scorched
	Seat      Tile = 'S' // at most one
	CrateSpot Tile = 'c' // room with a loose crate in it
	Lamp      Tile = '*' // room with a lamp in it
)

// MaxDoors is the most doors that one ship has.
const MaxDoors = 8

// PropKind is what a prop is.
type PropKind string

// The kinds of prop.
const (
	Crate PropKind = "crate"
	Ball  PropKind = "ball"
	Rock  PropKind = "rock"
	Plank PropKind = "plank"
)

// Prop is a loose body.
type Prop struct {
	Kind  PropKind `toml:"kind" json:"kind"` // Crate by default
	Frame string   `toml:"frame" json:"frame"`
	Motion
	Size     float64 `toml:"size" json:"size"`         // width; 0.8 by default
	Asleep   bool    `toml:"asleep" json:"asleep"`     // it rests until something touches it
	Inertial bool    `toml:"inertial" json:"inertial"` // it feels its frame's acceleration and turning
	Scatter
	Name    string  `toml:"name" json:"name,omitempty"`
	Mass    float64 `toml:"mass" json:"mass,omitempty"`       // kg; by default it follows from the kind and the size
	Colour  string  `toml:"colour" json:"colour,omitempty"`   // as #rrggbb
	Color   string  `toml:"color" json:"-"`                   // another spelling, which is moved to Colour
	Picture string  `toml:"picture" json:"picture,omitempty"` // the name of one of the scenario's Pictures
}

// Spawn is where pawns appear. Players start at the first, and can travel to the others.
type Spawn struct {
	Name     string     `toml:"name" json:"name"`
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Spread   float64    `toml:"spread" json:"spread"` // width over which later players are placed
}

// Action is what the autopilot does in one step of its route.
type Action string

// The actions, with the fields of Step that each reads.
const (
	Walk   Action = "walk"   // to Position's x in Frame
	Jump   Action = "jump"   // once
	Use    Action = "use"    // the seat or door within reach
	Wait   Action = "wait"   // for Seconds
	Wander Action = "wander" // walk to and fro and jump, for Seconds
	Jet    Action = "jet"    // by jetpack to Position in Frame
	Climb  Action = "climb"  // fly straight up until the ship does Speed
	Roll   Action = "roll"   // spin the ship up to Speed rad/s
	Fly    Action = "fly"    // to Position in Frame, at up to Speed, and stop there level
	Skim   Action = "skim"   // round the planet at Speed and Position's y above the ground, for Seconds
	Travel Action = "travel" // to the next spawn point
	Settle Action = "settle" // wait until everything has arrived
	Grab   Action = "grab"   // pick up the prop within reach, or put it down
	Throw  Action = "throw"  // what is carried, towards Position in Frame
	Touch  Action = "land"   // sink at Speed until the ship touches down
	Labour Action = "work"   // with the tool, until the next goal is done
	Await  Action = "await"  // wait until the pawn is within a metre of Position in Frame
)

// Step is one step of the autopilot's route.
type Step struct {
	Do       Action     `toml:"do" json:"do"`
	Frame    string     `toml:"frame" json:"frame"`
	Position mgl64.Vec2 `toml:"position" json:"position"`
	Speed    float64    `toml:"speed" json:"speed"`
	Seconds  float64    `toml:"seconds" json:"seconds"`
}
