package rules

import (
	"github.com/orrery/orrery/sim"
)

// What the host can tune.
var (
	Walking   = sim.NewTunable(Game, "walk_speed", "How fast a pawn walks", WalkSpeed, sim.Range{Min: 1, Max: 15, Unit: "m/s"})
	running   = sim.NewTunable(Game, "run_speed", "How fast a pawn runs", 8, sim.Range{Min: 1, Max: 20, Unit: "m/s"})
	jumping   = sim.NewTunable(Game, "jump_speed", "How fast a pawn leaves the ground", 5.4, sim.Range{Min: 1, Max: 15, Unit: "m/s"})
	jetting   = sim.NewTunable(Game, "jet_thrust", "The push of a pawn's jetpack", 18, sim.Range{Min: 2, Max: 50, Unit: "m/s²"})
	Thrusting = sim.NewTunable(Game, "ship_thrust", "The push of a ship's engines, without boost", 14, sim.Range{Min: 2, Max: 50, Unit: "m/s²"})
)

// What a playtest's report tells of.
var (
	mission = sim.NewMission(Game, "goal")

	jumps        = sim.NewEvent(Game, "jumped")
	pickUps      = sim.NewEvent(Game, "picked up")
	sittings     = sim.NewEvent(Game, "took the pilot's seat")
	touchdowns   = sim.NewEvent(Game, "touched down")
	hardLandings = sim.NewEvent(Game, "landed too hard")
	timeouts     = sim.NewEvent(Game, "ran out of time")
	blockings    = sim.NewEvent(Game, "found the tool blocked")
	jobsDone     = [...]*sim.Event{
		Digging: sim.NewEvent(Game, "dug"),
		Filling: sim.NewEvent(Game, "filled"),
		Cutting: sim.NewEvent(Game, "cut"),
		Framing: sim.NewEvent(Game, "built a room"),
		Plating: sim.NewEvent(Game, "plated"),
		Welding: sim.NewEvent(Game, "welded"),
	}

	missionListed = sim.NewLocal[bool](Game)
)

// FullBoost returns the most that a ship's engines give along one of its axes, in m/s².
func FullBoost(w *sim.World) float64 { return Thrusting.Get(w) * ShipBoost }

// listMission tells the report of the goals that the players have before them. A saved world may have some behind it.
func listMission(w *sim.World, score *Score) {
	listed := missionListed.Of(w)
	if *listed && score.Started != 0 {
		return
	}
	*listed = true
	var steps []string
	for i, goal := range Brief.Get(w).Goals {
		if i >= len(score.Done) || score.Done[i] == 0 {
			steps = append(steps, goal.Text)
		}
	}
	mission.SetSteps(w, steps...)
}
