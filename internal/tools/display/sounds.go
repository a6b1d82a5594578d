package display

import (
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/sound"
)

// maxRequests bounds what a game may ask for in one drawn frame.
const maxRequests = 4096

// pausedAfter is the seconds without game time after which the world's loops stop. The slowest replay moves more often than that.
const pausedAfter = 0.3

// Sounds gathers what a game wants heard. That is placed when the drawn frame is over, and the camera has moved.
type Sounds struct {
	Muffle float64 // of what is not in the listener's frame, from 0 to 1

	requests []Request
	cues     []sound.Cue
	stillFor float64 // real seconds for which the game's time has not moved
	// The firings that have had their turn: all before a time on the scene's clock, and so many at that time.
	heardUntil time.Duration
	heardThen  int
}

// Request is a sound on an entity, or else at a pose in a frame, or else in no place.
type Request struct {
	Sound sound.Sound
	Loop  bool
	On    *world.Entity
	In    *frames.Frame
	At    frames.Pose
}

// Play asks for a sound in this drawn frame.
func (d *Display) Play(request Request) {
	if len(d.Sounds.requests) < maxRequests {
		d.Sounds.requests = append(d.Sounds.requests, request)
	}
}

// UnheardFirings returns the firings since the last drawn frame. In a replay, that can be many of the client's frames, or none.
func (d *Display) UnheardFirings() []world.Firing {
	firings, seenThen := d.World.Scene.Firings, 0
	for i, firing := range firings {
		if firing.At == d.Sounds.heardUntil {
			seenThen++
		}
		if firing.At > d.Sounds.heardUntil || seenThen > d.Sounds.heardThen {
			return firings[i:]
		}
	}
	return nil
}

// DropSounds ends a drawn frame's sounds without playing them.
func (d *Display) DropSounds() {
	s := &d.Sounds
	clear(s.requests)
	s.requests = s.requests[:0]
	if d.World == nil {
		return
	}
	for _, firing := range d.UnheardFirings() {
		if firing.At != s.heardUntil {
			s.heardUntil, s.heardThen = firing.At, 0
		}
		s.heardThen++
	}
}

// TakeCues ends a drawn frame's sounds, and returns them as the listener has them. The slice is good until the next call.
// While the world stands still, its loops are left out.
func (d *Display) TakeCues() []sound.Cue {
	s := &d.Sounds
	s.cues = s.cues[:0]
	s.stillFor += d.Elapsed
	if d.Delta > 0 {
		s.stillFor = 0
	}
	for _, r := range s.requests {
		cue := sound.Cue{Sound: r.Sound, Loop: r.Loop, Located: r.On != nil || r.In != nil}
		found := true
		if r.On != nil {
			cue.Source = uint64(r.On.ID)
			cue.Location, found = d.placeOf(r.On)
		} else if r.In != nil {
			cue.Location, found = d.placeAt(r.In, r.At)
		}
		paused := cue.Loop && cue.Located && s.stillFor > pausedAfter
		if found && !paused {
			s.cues = append(s.cues, cue)
		}
	}
	d.DropSounds()
	return s.cues
}

// Locate returns where the source of one of the cues is now drawn.
func (d *Display) Locate(source uint64) (sound.Location, bool) {
	if d.World == nil {
		return sound.Location{}, false
	}
	return d.placeOf(d.World.Entity(world.ID(source)))
}

// IsDrawn reports whether an entity is in the picture. It may be nil.
func IsDrawn(e *world.Entity) bool {
	return e != nil && e.Replica != nil && e.Replica.Shown && !e.Replica.In.Gone()
}

func (d *Display) placeOf(e *world.Entity) (sound.Location, bool) {
	if !IsDrawn(e) {
		return sound.Location{}, false
	}
	place, found := d.placeAt(e.Replica.In, e.Replica.State.Pose)
	place.Radius = e.Reach
	if e.Frame != nil && e.Frame == d.listenerFrame() { // a ship's own sounds come through its deck
		place.Muffle = 0
	}
	return place, found
}

// placeAt goes through the innermost frame that holds both the pose and the camera, so how far out they are adds no error.
func (d *Display) placeAt(in *frames.Frame, at frames.Pose) (sound.Location, bool) {
	ear := d.Camera.Anchor
	if ear.Frame == nil || ear.Frame.Gone() || in.Gone() || in.World() != ear.Frame.World() {
		return sound.Location{}, false
	}
	seen := ear.Pose.Relative(frames.ConvertShown(at, in, ear.Frame))
	place := sound.Location{Offset: seen.From(frames.Pose{})}
	if in != d.listenerFrame() {
		place.Muffle = d.Sounds.Muffle
	}
	return place, true
}

// listenerFrame is the focus's, even if a game hangs its camera from another.
func (d *Display) listenerFrame() *frames.Frame {
	if focus := d.Focus(); focus != nil {
		return focus.Replica.In
	}
	return d.Camera.Anchor.Frame
}
