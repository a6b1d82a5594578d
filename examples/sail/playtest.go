package main

import "github.com/orrery/orrery/sim"

// The host can change these with --set game.sail_speed=12, or with a slider in the lab or the console.
var (
	beamSpeed   = sim.NewTunable(game, "sail_speed", "A boat's speed under full sail, with the wind abeam", 7, sim.Range{Min: 3, Max: 20, Unit: "m/s"})
	walkSpeed   = sim.NewTunable(game, "walk_speed", "How fast a sailor walks and swims", 4, sim.Range{Min: 1, Max: 10, Unit: "m/s"})
	muzzleSpeed = sim.NewTunable(game, "shot_speed", "How fast a ball leaves the gun", 26, sim.Range{Min: 10, Max: 60, Unit: "m/s"})
)

// A playtest's report counts these, and shows where they happened.
var (
	broadsides  = sim.NewEvent(game, "fired a broadside")
	hits        = sim.NewEvent(game, "hit a boat")
	sinkings    = sim.NewEvent(game, "sank a barrel")
	plunderings = sim.NewEvent(game, "plundered")
)

// It also says how many players got to each of these, and how long that took.
var (
	tookTheHelm = sim.NewGoal(game, "Take the helm")
	scoredAHit  = sim.NewGoal(game, "Score a hit")
	tookAChest  = sim.NewGoal(game, "Take a chest")
)
