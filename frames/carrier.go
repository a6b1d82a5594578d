package frames

import (
	"fmt"
	"slices"

	"github.com/orrery/orrery/physics"
)

// Carry adds a frame that moves with the body and shares its coordinates. The
// body's colliders are copied into it as a kinematic body, so that walls and
// doors work from both sides and riders never push their carrier. A
// deck has the colliders of FrameDef.Interior instead.
func (b *Body) Carry(def FrameDef) (*Frame, error) {
	b.scene()
	if err := b.ask(Membership, "Body.Carry"); err != nil {
		return nil, err
	}
	if b.carried != nil {
		return nil, fmt.Errorf("frame %q: body %d carries %q already", def.Name, b.key, b.carried.name)
	}
	f, err := b.frame.newChild(def, b.State())
	if err != nil {
		return nil, err
	}
	f.carrier = b
	f.deck = def.Deck
	f.deckShapes = slices.Clone(def.Interior)
	f.deckSenses = outlineOf(def.Interior).hasSensor
	f.world.sensors.exist = f.world.sensors.exist || f.deckSenses
	// The copy has its source's key, which is how a hit on it finds the source.
	f.interior, err = f.home.scene.Add(physics.BodyDef{Key: b.key, Kind: physics.Kinematic}.With(f.interiorStructure()))
	if err != nil {
		f.detach()
		f.world.returnScene(f.home.scene)
		f.home.scene = nil
		return nil, fmt.Errorf("frame %q: %w", def.Name, err)
	}
	b.carried = f
	f.fitExtent()
	f.world.created.fire(f)
	return f, nil
}

// fitExtent makes the frame's extent hold its bounds and its carrier's shapes as they are now.
func (f *Frame) fitExtent() {
	f.least = f.reach
	if f.carrier != nil {
		f.least = max(f.reach, f.carrier.reach, outlineOf(f.deckShapes).reach)
	}
	f.cover(f.least)
	f.release()
}

// interiorStructure has a mass that means nothing, since nothing pushes it. That spares weighing the shapes at each edit.
func (f *Frame) interiorStructure() physics.Structure {
	return physics.Structure{Shapes: f.interiorShapes(), Mass: 1, Inertia: 1}
}

func (f *Frame) interiorShapes() []physics.Shape {
	if f.deck {
		return f.deckShapes
	}
	return f.carrier.build.Shapes
}

// carries reports whether a frame is, or lies within, the one that moves with the body.
func (b *Body) carries(f *Frame) bool { return b.carried != nil && b.carried.Contains(f) }

// sharedZone returns the zone whose scene has two bodies, or one and the other's copy. It is nil if none has.
func (b *Body) sharedZone(other *Body) *zone {
	switch {
	case b.zone == other.zone || other.carried != nil && b.zone == &other.carried.home:
		return b.zone
	case b.carried != nil && other.zone == &b.carried.home:
		return other.zone
	}
	return nil
}
