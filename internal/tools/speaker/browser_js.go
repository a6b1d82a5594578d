package speaker

import (
	"math"
	"syscall/js"
	"time"
	"unsafe"

	"github.com/orrery/orrery/sound"
)

// The page has one thread, so the mix is queued in each drawn frame, far enough ahead to last until the next.
// These are in seconds.
const (
	spareLead   = 0.035 // beyond the longest recent frame
	longestLead = 0.5
	leadMemory  = 4 // for which a long frame is remembered
	// Each piece is followed by a tail that fades out. The next piece takes its place if it comes in time,
	// so a late frame or a hidden tab ends the sound without a click.
	tailSeconds = 0.005
)

// gestures are the events in which some browser lets a page start to play.
func gestures() []string { return []string{"keydown", "mousedown", "pointerup", "touchend"} }

// Speaker is the page's audio.
type Speaker struct {
	mixer   *sound.Mixer
	context js.Value // undefined until the first gesture
	wake    js.Func

	longest float64  // of the recent drawn frames, in seconds
	queued  int64    // the frame of the context's clock up to which the mix has been queued
	last    js.Value // the node of the last piece
	mixed   []float32
	channel []float32
}

// New returns a speaker that starts with the player's first key, click or tap.
func New(_ string, mixer *sound.Mixer) *Speaker {
	s := &Speaker{mixer: mixer}
	// It goes on listening, since a phone suspends the page's audio for a call or a locked screen.
	s.wake = js.FuncOf(func(js.Value, []js.Value) any {
		s.resume()
		return nil
	})
	for _, gesture := range gestures() {
		js.Global().Call("addEventListener", gesture, s.wake, true)
	}
	// The click that started the game counts too, except in WebKit.
	if activation := js.Global().Get("navigator").Get("userActivation"); activation.Truthy() && activation.Get("hasBeenActive").Bool() {
		s.resume()
	}
	return s
}

func (s *Speaker) resume() {
	defer func() { _ = recover() }() // a browser without audio throws, and the game goes on in silence
	if s.context.IsUndefined() {
		s.context = js.Global().Get("AudioContext").New(map[string]any{"sampleRate": sound.Rate, "latencyHint": "interactive"})
	}
	if !s.Listening() {
		s.context.Call("resume")
	}
}

// Listening reports whether the mixer is being read.
func (s *Speaker) Listening() bool {
	return !s.context.IsUndefined() && s.context.Get("state").String() == "running"
}

// Update is for each drawn frame, after the mixer's, with the time since the last.
func (s *Speaker) Update(elapsed time.Duration) error {
	if !s.Listening() {
		return nil
	}
	seconds := elapsed.Seconds()
	if seconds < longestLead { // no queue would have covered a longer pause, such as a hidden tab's
		s.longest = max(s.longest*math.Exp(-seconds/leadMemory), seconds)
	}
	now := s.context.Get("currentTime").Float()
	// The audio thread works ahead of the time that the page sees.
	soonest := frameAt(now + spareLead/3)
	late := s.queued < soonest
	if late {
		s.queued = soonest
	}
	frames := int(frameAt(now+min(1.25*s.longest+spareLead, longestLead)) - s.queued)
	if frames < int(frameAt(tailSeconds)) {
		return nil
	}
	s.mixed = append(s.mixed[:0], make([]float32, 2*frames)...)
	s.mixer.Read(s.mixed)
	if !late && s.last.Truthy() {
		s.last.Call("stop", timeOf(s.queued))
	}
	s.last = js.Undefined()
	if !silent(s.mixed) {
		s.queue(late)
	}
	s.queued += int64(frames)
	return nil
}

func frameAt(seconds float64) int64 { return int64(seconds * sound.Rate) }
func timeOf(frame int64) float64    { return float64(frame) / sound.Rate }

func silent(samples []float32) bool {
	for _, sample := range samples {
		if sample != 0 {
			return false
		}
	}
	return true
}

// queue has what was just mixed played after the rest. It fades in if there was a gap.
func (s *Speaker) queue(afterGap bool) {
	frames, tail := len(s.mixed)/2, int(frameAt(tailSeconds))
	buffer := s.context.Call("createBuffer", 2, frames+tail, sound.Rate)
	for side := range 2 {
		s.channel = s.channel[:0]
		for i := range frames {
			sample := s.mixed[2*i+side]
			if afterGap && i < tail {
				sample *= float32(i) / float32(tail)
			}
			s.channel = append(s.channel, sample)
		}
		for i := range tail {
			s.channel = append(s.channel, s.channel[frames-1]*float32(tail-i)/float32(tail))
		}
		floats := buffer.Call("getChannelData", side)
		bytes := js.Global().Get("Uint8Array").New(floats.Get("buffer"), floats.Get("byteOffset"), floats.Get("byteLength"))
		js.CopyBytesToJS(bytes, unsafe.Slice((*byte)(unsafe.Pointer(&s.channel[0])), 4*len(s.channel)))
	}
	s.last = s.context.Call("createBufferSource")
	s.last.Set("buffer", buffer)
	s.last.Call("connect", s.context.Get("destination"))
	s.last.Call("start", timeOf(s.queued))
}

// Close stops the sound.
func (s *Speaker) Close() {
	for _, gesture := range gestures() {
		js.Global().Call("removeEventListener", gesture, s.wake, true)
	}
	s.wake.Release()
	if !s.context.IsUndefined() {
		s.context.Call("close")
	}
}
