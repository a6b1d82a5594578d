package game

import "github.com/orrery/orrery/frames"

// Witness hears what plugins do to the simulation, and between which rules,
// so that a recording can repeat it without them.
type Witness interface {
	BeforeRule()
	Pushed(e *Entity)
	GravitySet(frame *frames.Frame)
	Judged(e *Entity, verdict frames.Verdict)
}

type noWitness struct{}

func (noWitness) BeforeRule()                    {}
func (noWitness) Pushed(*Entity)                 {}
func (noWitness) GravitySet(*frames.Frame)       {}
func (noWitness) Judged(*Entity, frames.Verdict) {}
