// Package blaster turns any scenario into a shoot-out: aimed shots, grenades, health, respawning and a scoreboard.
//
// Start it on the server alone, with `server --plugin examples/plugins/blaster`. The server sends it to each player.
package blaster

import (
	"errors"
	"image/color"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

const (
	fullHealth  = 100
	shotDamage  = 25
	shotRange   = 60 // m
	shotTicks   = 15 // between two
	blastDamage = 60
	blastRadius = 3.5 // m
	lobSpeed    = 11  // m/s
	lobTicks    = 90
)

var grenade = plugin.Kind{Name: "grenade", Radius: 0.16, Mass: 1, Color: color.RGBA{R: 255, G: 140, B: 60, A: 255}}

// gun is predicted, so a shot shows in the tick of the click.
type gun struct {
	Cooling, Reloading uint8      // ticks until it can shoot, and lob
	Aim                [2]float64 // of the last shot, one metre long
}

// life is the server's to write.
type life struct{ Health int16 }

// fuse is on a grenade, and stays on the server.
type fuse struct {
	Thrower plugin.SharedID
	Ticks   uint8
}

type blaster struct {
	*plugin.Context
	shoot, lob plugin.Button
	poses      plugin.Store[plugin.Motion]
	homes      plugin.Store[plugin.Motion] // where each pawn comes back
	guns       plugin.Store[gun]
	lives      plugin.Store[life]
	fuses      plugin.Store[fuse]
	board
}

// New returns the plugin.
func New() plugin.Plugin {
	b := &blaster{}
	return plugin.Plugin{Name: "Blaster", Version: "1.0", Enable: b.enable, Save: b.saveScores}
}

func (b *blaster) enable(c *plugin.Context) error {
	b.Context = c
	b.loadScores(c.Inherited())
	var errs [11]error
	b.shoot, errs[0] = c.AddAction(plugin.Action{Name: "shoot", Help: "Shoot", Keys: []string{"R"}, Pad: "RT", Click: true})
	b.lob, errs[1] = c.AddAction(plugin.Action{Name: "lob", Help: "Lob a grenade", Keys: []string{"Y"}, Pad: "RB"})
	b.poses, errs[2] = plugin.Open[plugin.Motion](c, "orrery:pose")
	b.homes, errs[3] = plugin.Declare[plugin.Motion](c, "home", plugin.Private)
	b.guns, errs[4] = plugin.Declare[gun](c, "gun", plugin.Predicted)
	b.lives, errs[5] = plugin.Declare[life](c, "life", plugin.Replicated)
	b.fuses, errs[6] = plugin.Declare[fuse](c, "fuse", plugin.Private)
	_, errs[7] = c.Insert(systems.Before("orrery:physics"), systems.System{Name: "fire", Description: "shoots and lobs", Predicted: true, Run: b.fire})
	if c.Side() == plugin.Server {
		_, errs[8] = c.Add(systems.System{Name: "arm", Description: "gives new players a gun", Phase: systems.PreTick, Run: b.arm})
		_, errs[9] = c.Add(systems.System{Name: "burst", Description: "sets grenades off", Phase: systems.PostTick, Run: b.burst})
	} else {
		_, errs[8] = c.Add(systems.System{Name: "draw", Description: "draws beams, health and the scores", Phase: systems.PostTick, Run: b.draw})
	}
	errs[10] = b.openBoard()
	return errors.Join(errs[:]...)
}

func (b *blaster) arm(systems.Step) {
	for _, p := range b.Players() {
		_, armed := b.guns.Get(p.Pawn)
		if pose, there := b.poses.Get(p.Pawn); there && !armed {
			b.guns.Set(p.Pawn, gun{})
			b.lives.Set(p.Pawn, life{fullHealth})
			b.homes.Set(p.Pawn, pose)
			b.score(p.Name, "")
		}
	}
}

func (b *blaster) fire(systems.Step) {
	for pawn, was := range b.guns.Each() {
		g := was
		g.Cooling, g.Reloading = max(g.Cooling, 1)-1, max(g.Reloading, 1)-1
		if g.Cooling == 0 && (b.shoot.Held(pawn) || b.shoot.Pressed(pawn)) {
			g.Cooling, g.Aim = shotTicks, fmath.Unit(b.Aim(pawn))
			b.land(pawn, g)
		}
		if g.Reloading == 0 && b.lob.Pressed(pawn) {
			g.Reloading = lobTicks
			b.throw(pawn)
		}
		if g != was {
			b.guns.Set(pawn, g)
		}
	}
}

// trace follows a gun's beam through the world as its player saw it.
func (b *blaster) trace(pawn ecs.ID, g gun) (hit ecs.ID, way [2]float64) {
	pose, _ := b.poses.Get(pawn)
	way = fmath.Scale(g.Aim, shotRange)
	if struck, found := b.Cast(pawn, pose.Position, fmath.Add(pose.Position, way)); found {
		return struck.Entity, fmath.Sub(struck.Point, pose.Position)
	}
	return 0, way
}

func (b *blaster) land(pawn ecs.ID, g gun) {
	if b.Side() == plugin.Server {
		hit, _ := b.trace(pawn, g)
		b.hurt(hit, pawn, shotDamage)
	}
}

func (b *blaster) throw(pawn ecs.ID) {
	const armsLength, fuseTicks = 1.1, 120 // m
	at, _ := b.poses.Get(pawn)
	way := fmath.Unit(b.Aim(pawn))
	at.Position, at.Velocity = fmath.AddScaled(at.Position, way, armsLength), fmath.AddScaled(at.Velocity, way, lobSpeed)
	if thrown, err := b.CreateBy(pawn, grenade, at); err == nil && b.Side() == plugin.Server {
		b.fuses.Set(thrown, fuse{b.Inspect(pawn).ID, fuseTicks})
	}
}

// burst sets a grenade off when it hits something, or its fuse ends.
func (b *blaster) burst(systems.Step) {
	struck := map[ecs.ID]bool{}
	for _, hit := range b.Hits() {
		struck[hit.A], struck[hit.B] = true, true
	}
	for id, f := range b.fuses.Each() {
		if f.Ticks > 0 && !struck[id] {
			b.fuses.Set(id, fuse{f.Thrower, f.Ticks - 1})
			continue
		}
		at, _ := b.poses.Get(id)
		b.Despawn(id)
		_ = b.blasts.Send(at) // it is small
		for _, pawn := range b.around(at) {
			b.hurt(pawn, b.Find(f.Thrower), blastDamage)
		}
	}
}

// around returns the pawns within a blast, in any frame.
func (b *blaster) around(blast plugin.Motion) (pawns []ecs.ID) {
	for chunk := range plugin.Join(b.lives.View, b.poses.View) {
		for i, pawn := range chunk.IDs {
			if pose, _ := b.Convert(chunk.B[i], blast.Frame); fmath.Len(fmath.Sub(pose.Position, blast.Position)) < blastRadius {
				pawns = append(pawns, pawn)
			}
		}
	}
	return pawns
}

func (b *blaster) hurt(pawn, by ecs.ID, damage int16) {
	l, alive := b.lives.Get(pawn)
	if !alive {
		return
	}
	l.Health -= damage
	if l.Health <= 0 {
		l.Health = fullHealth
		home, _ := b.homes.Get(pawn)
		b.poses.Set(pawn, home)
		b.score(b.nameOf(by), b.nameOf(pawn))
	}
	b.lives.Set(pawn, l)
}

func (b *blaster) nameOf(pawn ecs.ID) string {
	for _, p := range b.Players() {
		if p.Pawn == pawn {
			return p.Name
		}
	}
	return ""
}
