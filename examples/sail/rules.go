package main

import (
	"cmp"
	"slices"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
)

func init() {
	game.OnStart(start)
	game.OnJoin(join)
	game.OnLeave(leave)
	game.OnCrossing(func(e *sim.Entity, _, _ *frames.Frame) frames.Verdict {
		if sailors.Data(e) == nil {
			return frames.Veto // balls fly over decks
		}
		return frames.Allow
	})
	game.Predicted(systems.Tick, "crew", "walks, swims, steers and fires", work)
	game.Predicted(systems.Tick, "sailing", "drives each boat by its sail and rudder", sail)
	game.Predicted(systems.PostTick, "shots", "finds what balls hit", hit)
	game.Authority(systems.PostTick, "plunder", "gives a boarder another boat's chest, and clears boats whose sailors have gone", plunder)
}

func start(w *sim.World) error {
	_, err := boats.Spawn(w, Flag{Name: hulk, Color: 0x444b55}, place(vec{60, 14}))
	for i := range 24 {
		_, failed := barrels.Spawn(w, struct{}{}, place(fmath.Rotate(vec{float64(18 + 3*i), 0}, 2.4*float64(i))))
		err = cmp.Or(err, failed)
	}
	for _, island := range [][3]float64{{8, 24, 8}, {-30, 8, 6}, {105, -40, 16}, {-60, 70, 14}, {70, 85, 11}, {-75, -55, 12}} {
		_, failed := islands.Spawn(w, island[2], place(vec{island[0], island[1]}))
		err = cmp.Or(err, failed)
	}
	return err
}

func join(p *sim.Player) error {
	w, berth := p.World(), vec{}
	for len(w.Root().AppendInBox(nil, frames.Local(berth.Sub(vec{7, 3})), frames.Local(berth.Add(vec{7, 3})), hulls|flotsam|land)) > 0 {
		berth[1] -= 9
	}
	flag := Flag{Name: p.Name(), Color: [...]uint32{0xe4572e, 0xf3c623, 0x9d6bdc, 0x49c46b, 0xff8fc0}[len(*scores.Get(w))%5]}
	boat, err := boats.Spawn(w, Flag{Name: p.Name() + "'s boat", Color: flag.Color}, place(berth))
	if err != nil {
		return err
	}
	flag.Boat = boat.ID()
	sailor, err := sailors.Spawn(w, flag, sim.Place{In: boat.Frame()})
	if err != nil {
		return err
	}
	award(w, p.Name(), 0)
	return p.Control(sailor)
}

// leave furls the sail of a player whose sailor and boat now wait for them.
func leave(p *sim.Player) {
	riggings.Set(p.World().Entity(sailors.Data(p.Entity()).Boat), Rigging{})
}

func work(w *sim.World) {
	for boat := range boats.Each(w) {
		if driver := w.Entity(boat.Driver()); driver == nil || steered(driver) != boat {
			boat.SetDriver(nil)
			riggings.Get(boat).Rudder = 0
		}
	}
	for sailor := range sailors.Each(w) {
		in, boat, motion, fuse := controls.Of(sailor), w.Owner(sailor.In()), sailor.Motion(), fuses.Get(sailor)
		if in.Use && steered(sailor) != nil {
			boat.SetDriver(nil)
		} else if in.Use && near(sailor, wheel) != nil && boat.Driver() == 0 {
			boat.SetDriver(sailor)
		}
		motion.Velocity = fmath.Scale(frames.ConvertDirection(fmath.Limit(in.Move, 1), w.Root(), sailor.In()), 4)
		if rigging := riggings.Get(steered(sailor)); rigging != nil {
			rigging.Sail = fmath.Clamp(rigging.Sail+float64(in.Move[1]*w.Delta()), 0, 1)
			rigging.Rudder = fmath.Clamp(-in.Move[0], -1, 1)
			motion.Velocity = fmath.Scale(fmath.Sub(wheel, sailor.State().Point()), 8)
		}
		sailor.SetMotion(motion)
		if *fuse = max(*fuse-1, 0); bool(in.Fire) && boat != nil && *fuse == 0 {
			*fuse = 70
			fire(sailor, boat, 1)
			fire(sailor, boat, -1)
		}
	}
}

// fire's ball is on its player's screen in the tick of the key.
func fire(sailor, boat *sim.Entity, side float64) {
	muzzle := frames.Convert(frames.State{Pose: at(vec{0, 2.8 * side}, 0), Velocity: vec{0, 26 * side}}, boat.Frame(), boat.In())
	if ball, err := balls.SpawnBy(sailor, Flag{Name: sailor.Name(), Boat: boat.ID()}, sim.Place{State: muzzle}); err == nil {
		puffs.Fire(ball, 0xf4f4ec)
	}
}

func sail(w *sim.World) {
	for boat, rigging := range riggings.Each(w) {
		motion := boat.Motion()
		bow := fmath.Rotate(vec{1, 0}, motion.Angle)
		wanted := fmath.Scale(bow, rigging.Sail*(7+float64(3*fmath.Dot(bow, wind))))
		motion.Velocity = fmath.AddScaled(motion.Velocity, fmath.Sub(wanted, motion.Velocity), 1.2*w.Delta())
		motion.Spin += float64((rigging.Rudder - motion.Spin) * 3 * w.Delta())
		boat.SetMotion(motion)
	}
}

func hit(w *sim.World) {
	for ball := range balls.Each(w) {
		flag, fuse, color := balls.Data(ball), fuses.Get(ball), uint32(0xd8f4ff)
		*fuse--
		for _, body := range w.Root().AppendAtPoint(nil, ball.State().Point(), hulls|flotsam) {
			if target := w.Of(body.Key()); target.ID() != flag.Boat {
				*fuse, color = 0, 0xffa53a
				award(w, flag.Name, 1)
				sink(target)
			}
		}
		if *fuse <= 0 {
			puffs.Fire(ball, color)
			ball.Despawn()
		}
	}
}

// sink has the server replace a barrel with one somewhere else.
func sink(e *sim.Entity) {
	if barrels.Data(e) != nil && e.World().Server() {
		_, _ = barrels.Spawn(e.World(), struct{}{}, place(fmath.Rotate(vec(e.State().Point()), 2))) // it built once already
		e.Despawn()
	}
}

func plunder(w *sim.World) {
	crewed := map[sim.ID]bool{}
	for sailor := range sailors.Each(w) {
		crewed[sailors.Data(sailor).Boat] = true
		if boat := near(sailor, chest); rich(boat) && boat.ID() != sailors.Data(sailor).Boat {
			chests.Set(boat, w.Tick()+uint64(45/w.Delta()))
			puffs.Fire(sailor, 0xffd700)
			award(w, sailor.Name(), 5)
		}
	}
	for boat := range boats.Each(w) {
		if !crewed[boat.ID()] && boat.Name() != hulk {
			boat.Despawn()
		}
	}
}

func award(w *sim.World, name string, points int) {
	list := append(slices.Clone(*scores.Get(w)), Score{Name: name})
	i := slices.IndexFunc(list, func(s Score) bool { return s.Name == name })
	list[i].Points += points
	scores.Set(w, list[:max(len(list)-1, i+1)]) // a client's call does nothing
}
