package frames

import (
	"fmt"

	"github.com/orrery/orrery/physics"
)

// Carry adds a frame that moves with the body and shares its coordinates. The
// body's colliders are copied into it as a kinematic body, so that walls and
// doors work from both sides and riders never push their carrier. A
// deck has the colliders of FrameDef.Interior instead.
func (b *Body) Carry(def FrameDef) (*Frame, error) {
	b.scene()
	if b.carried != nil {
		return nil, fmt.Errorf("frame %q: body %d carries %q already", def.Name, b.def.Key, b.carried.name)
	}
	f, err := b.frame.newChild(def, b.State())
	if err != nil {
		return nil, err
	}
	shapes := b.def.Shapes
	if def.Deck {
		shapes = def.Interior
	}
	// The copy has its source's key, which is how a hit on it finds the source.
	f.interior, err = f.scene.Add(physics.BodyDef{Key: b.def.Key, Kind: physics.Kinematic, Shapes: shapes})
	if err != nil {
		f.detach()
		f.world.returnScene(f.scene)
		return nil, fmt.Errorf("frame %q: %w", def.Name, err)
	}
	f.carrier, b.carried, f.deck = b, f, def.Deck
	f.world.created.fire(f)
	return f, nil
}

func (b *Body) moveCarried() {
	if b.carried != nil {
		b.carried.state = b.State()
	}
}
