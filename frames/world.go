package frames

import (
	"cmp"
	"runtime"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/internal/table"
	"github.com/orrery/orrery/physics"
)

// MaxDepth is how deep frames nest below the root.
const MaxDepth = 32

// Options sets up a World. The zero value is a server's world with the defaults.
type Options struct {
	// Engine makes each frame's scene. Nil means the built-in solver.
	Engine physics.Engine
	// Renders says that frames have render poses. Without it, every frame is
	// always at its simulation pose.
	Renders bool
	// PoolSize is how many emptied scenes are kept for reuse: 8 if zero, and
	// none if negative.
	PoolSize int
	// ShiftThreshold is how far the mean of a frame's moving bodies gets from
	// its floating origin before Recentre shifts it: 2,048 m if zero.
	ShiftThreshold float64
	// ShiftStep is the grid that Recentre shifts to: 1,024 m if zero.
	ShiftStep float64
	// Hysteresis is how far outside its frame's bounds a body gets before it
	// leaves: 0.25 m if zero.
	Hysteresis float64
	// Workers is the most goroutines that step scenes at once. The result is the same
	// for any number. If zero, the built-in solver has one a core, and any other engine one.
	Workers int
}

// World is a tree of frames and the bodies in them.
type World struct {
	options Options
	root    *Frame
	bodies  table.Table[physics.Key, *Body]
	joints  map[physics.Key]*Joint
	pool    []physics.Scene
	policy  Policy
	now, dt float64 // s
	steps   uint64
	builds  [8]*build // the last of one shape that differed
	lastKey uint32
	drawing bool

	created   listeners[*Frame]
	releasing listeners[*Frame]
	shifted   listeners[Shift]
	crossed   listeners[Crossing]

	guard func(Edit) error

	unchecked []*Body  // to be looked at by the next Cross, moving or not
	spanning  []*Joint // between bodies that share no scene
	supports  []support
	recalled  []*Body // sleepers whose supports are to be found again
	runaways  []Runaway
	sensors   sensors

	// Of the last step.
	stepped  []*zone
	restless []*Frame // those that moved, or in which a body did
	near     []*Body  // those that are watched
	broken   []*Joint
	cluster  cluster

	// Reused memory.
	queue           []*Frame
	crossers, found []*Body
	pairs           []pair
	keys            []physics.Key
	corners         [4]mgl64.Vec2
	memory          physics.Memory
}

// NewWorld returns a world that holds only the root.
func NewWorld(options Options) *World {
	if options.Engine == nil {
		options.Engine = physics.Builtin{}
	}
	options.PoolSize = cmp.Or(options.PoolSize, 8)
	options.ShiftThreshold = cmp.Or(options.ShiftThreshold, 2048)
	options.ShiftStep = cmp.Or(options.ShiftStep, 1024)
	options.Hysteresis = cmp.Or(options.Hysteresis, 0.25)
	if _, builtin := options.Engine.(physics.Builtin); builtin {
		options.Workers = cmp.Or(options.Workers, runtime.GOMAXPROCS(0))
	}
	w := &World{options: options, joints: map[physics.Key]*Joint{}}
	w.sensors.overlapping, w.sensors.struck = map[*Body]struct{}{}, map[*Body]float64{}
	w.root = w.newFrame("root")
	return w
}

func (w *World) newFrame(name string) *Frame {
	f := &Frame{world: w, name: name}
	f.home, f.zones = zone{frame: f, scene: w.takeScene()}, []*zone{&f.home}
	return f
}

// Root returns the space around all frames.
func (w *World) Root() *Frame { return w.root }

// Renders reports whether frames have render poses.
func (w *World) Renders() bool { return w.options.Renders }

// Body returns the body with a key, or nil.
func (w *World) Body(key physics.Key) *Body { return w.bodies.Get(key) }

// AppendFrames appends the root and every frame, each before those inside it.
func (w *World) AppendFrames(dst []*Frame) []*Frame { return w.root.appendTree(dst) }

// PooledScenes returns how many emptied scenes wait for reuse.
func (w *World) PooledScenes() int { return len(w.pool) }

// DrainPool lets go of the scenes that wait for reuse.
func (w *World) DrainPool() { w.pool = nil }

func (w *World) takeScene() physics.Scene {
	last := len(w.pool) - 1
	if last < 0 {
		return w.options.Engine.NewScene()
	}
	scene := w.pool[last]
	w.pool[last], w.pool = nil, w.pool[:last]
	return scene
}

func (w *World) returnScene(scene physics.Scene) {
	scene.Clear()
	if len(w.pool) < w.options.PoolSize {
		w.pool = append(w.pool, scene)
	}
}

// freeKey counts down from the largest key that fits 32 bits, as an id on the
// wire does, away from the keys that callers choose.
func (w *World) freeKey() physics.Key {
	for {
		w.lastKey--
		if key := physics.Key(w.lastKey); key != 0 && w.bodies.Get(key) == nil {
			return key
		}
	}
}
