package rules

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
)

// tetherKey is that of a pawn's one joint.
const tetherKey = 1

// Motor names a joint that a button reverses.
type Motor struct {
	Entity sim.ID
	Key    physics.Key
}

// rigging is the joints that an entity began with.
var rigging = sim.NewComponent[[]physics.JointDef](Game, "rigging")

func (p *populator) body(name string) *sim.Entity {
	if id := cmp.Or(p.props[name], p.platforms[name]); id != 0 {
		return p.world.Entity(id)
	}
	return p.world.Owner(p.named[name])
}

func (p *populator) addJoint(j *scenario.Joint) error {
	e, to, def := p.body(j.Body), p.body(j.To), j.Def()
	def.Key, def.A = physics.Key(len(e.Joints())+1), physics.Key(to.ID())
	// It is at rest as the file has the two turned.
	def.Angle = frames.Convert(e.State(), e.In(), to.In()).Angle - to.State().Angle
	if err := e.Join(def); err != nil {
		return fmt.Errorf("the %s of %q: %w", j.Kind, j.Body, err)
	}
	p.motors[j.Name] = Motor{e.ID(), def.Key}
	rigging.Set(e, e.Joints())
	return nil
}

func (m Motor) def(w *sim.World) (def physics.JointDef, found bool) {
	e := w.Entity(m.Entity)
	if e == nil {
		return def, false
	}
	i := slices.IndexFunc(e.Joints(), func(def physics.JointDef) bool { return def.Key == m.Key })
	if i < 0 {
		return def, false
	}
	return e.Joints()[i], true
}

func (m Motor) reverse(w *sim.World) {
	if def, found := m.def(w); found {
		def.MotorSpeed = -def.MotorSpeed
		_ = w.Entity(m.Entity).Join(def) // a client may lack the other body
	}
}

// Tethered reports whether a pawn is clipped on to a line.
func Tethered(pawn *sim.Entity) bool { return len(pawn.Joints()) > 0 }

// clipOn ties a pawn to the top of a tether's post.
func (b *Button) clipOn(pawn *sim.Entity) {
	top := fmath.Add(b.Position, mgl64.Vec2{0, ButtonHeight})
	// An engine that lacks joints leaves the pawn free.
	_ = pawn.Join(physics.JointDef{Key: tetherKey, Kind: physics.Rope, A: physics.Key(cmp.Or(b.On, b.In)), AnchorA: top, Length: b.Tether, Collide: true})
}
