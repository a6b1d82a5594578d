package anchor

import (
	"fmt"
	"maps"

	"github.com/orrery/orrery/frames"
)

// Anchor is a pose that the world is drawn about. Its y axis is up on the screen.
type Anchor struct {
	Frame *frames.Frame
	Pose  frames.Pose
}

func (a Anchor) usable() bool { return a.Frame != nil && !a.Frame.Gone() }

// Rig holds the render anchor and the render origins of one view of a world.
// Rigs are cheap, and independent of each other.
type Rig struct {
	// Settings may be changed at any time, and take effect at the next Look or Pose.
	Settings Settings

	world             *frames.World
	content, explicit Anchor

	scaled     Settings
	looks      uint64
	poser      *Rig       // whose bases it reads: itself, unless it is a twin
	posedAbout Anchor     // in the last Pose
	readsBases bool       // in this look
	eye        *Placement // of the anchor's own frame
	placements map[*frames.Frame]*Placement
	snaps      int
	all        []*frames.Frame
}

// New returns a rig that is anchored at the root's origin.
func New(world *frames.World, settings Settings) *Rig {
	r := &Rig{Settings: settings, world: world, placements: map[*frames.Frame]*Placement{}}
	r.poser = r
	r.Look(64)
	return r
}

// Twin returns a rig that takes its places from the bases that this one writes, to draw the
// same picture with other settings. Give both the same anchor.
func (r *Rig) Twin(settings Settings) *Rig {
	twin := New(r.world, settings)
	twin.poser = r
	return twin
}

// SetContent sets the anchor that applies while there is no explicit one.
func (r *Rig) SetContent(a Anchor) { r.content = a }

// SetExplicit sets an anchor that overrides the content anchor. The zero Anchor clears it.
func (r *Rig) SetExplicit(a Anchor) { r.explicit = a }

// Anchor returns the explicit anchor, or else the content anchor, or else the
// root's origin. An anchor whose frame has gone counts as not set.
func (r *Rig) Anchor() Anchor {
	switch {
	case r.explicit.usable():
		return r.explicit
	case r.content.usable():
		return r.content
	}
	return Anchor{Frame: r.world.Root()}
}

// Look takes the anchor and the frames' places afresh, at a zoom in px/m. It changes
// nothing in the world, and places a frame only once it is asked for.
//
// A rig that has posed the world about its present anchor takes each place from the frame's
// base, so what is drawn and picked is what Pose wrote. That is right only for frames that
// are not simulating or held. Any other rig works the places out from the shown poses.
func (r *Rig) Look(zoom float64) { r.look(zoom, r.poser.posedAbout == r.Anchor()) }

func (r *Rig) look(zoom float64, fromBases bool) {
	r.scaled, r.readsBases = r.Settings.atZoom(zoom), fromBases
	r.looks++
	if r.looks%256 == 0 {
		maps.DeleteFunc(r.placements, func(f *frames.Frame, _ *Placement) bool { return f.Gone() })
	}
	a := r.Anchor()
	if a.Frame.World() != r.world {
		panic(fmt.Sprintf("anchor: the anchor's frame %q is in another world", a.Frame.Name()))
	}
	r.eye = r.placeOutwards(a.Frame, a.Pose)
	if !r.scaled.Mode.UsesOrigins() {
		r.eye.findInRoot()
	}
}

// Pose is Look, and then gives every frame its render pose, outermost first. A
// frame that is simulating or held stays where it is. Render poses are in
// frame-local coordinates, so they hold true through a shift of a floating origin.
func (r *Rig) Pose(zoom float64) {
	r.look(zoom, false)
	r.posedAbout = r.Anchor()
	r.all = r.world.AppendFrames(r.all[:0])
	for _, f := range r.all {
		f.SetRenderBase(r.Placement(f).Base())
	}
	clear(r.all)
}

// Draw calls draw with the world's frames in their drawing stance, and ends
// that stance even if draw panics.
func (r *Rig) Draw(draw func()) {
	r.world.BeginDrawing()
	defer r.world.EndDrawing()
	draw()
}

// Placement returns where a frame stands as of the last Look or Pose.
// The next of those overwrites it.
func (r *Rig) Placement(f *frames.Frame) *Placement {
	p := r.entry(f)
	if p.look != r.looks {
		if f.Parent() == nil {
			panic(fmt.Sprintf("anchor: frame %q has gone, or is in another world", f.Name()))
		}
		parent := r.Placement(f.Parent())
		p.set(f, parent, f.Shown().Relative(parent.eye))
		p.drift = parent.driftOf(f.Shown())
	}
	return p
}

// Scaled returns the settings in force: with defaults filled in, and lengths at the present zoom.
func (r *Rig) Scaled() Settings { return r.scaled }

// Snaps returns how often any frame's render origin has moved.
func (r *Rig) Snaps() int { return r.snaps }

// placeOutwards places the frames that hold the anchor, each from the one inside it.
func (r *Rig) placeOutwards(f *frames.Frame, eye frames.Pose) *Placement {
	var parent *Placement
	if f.Parent() != nil {
		parent = r.placeOutwards(f.Parent(), f.Shown().Compose(eye))
	}
	p := r.entry(f)
	p.set(f, parent, eye)
	return p
}

func (r *Rig) entry(f *frames.Frame) *Placement {
	p := r.placements[f]
	if p == nil {
		p = &Placement{rig: r}
		r.placements[f] = p
	}
	return p
}
