package server

import "github.com/orrery/orrery/internal/engine/world"

// Trace has what each rule does in later ticks noted in a trace.
func (r *Repeater) Trace(trace *world.Trace) { r.s.World.Trace = trace }
