package main

import (
	"math"

	"github.com/orrery/orrery/play"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/sound"
	"github.com/orrery/orrery/sound/synth"
)

// These are made from formulas, so the game has no files. To use a recording, see sound.Load.
var (
	// A blast of noise over a deep tone that falls, and the rumble that it leaves.
	cannonSound = synth.Mix(
		synth.Noise(1).LowPass(2500).Envelope(0.002, 0.05),
		synth.Sweep(160, 45, 0.05).Envelope(0.003, 0.18),
		synth.Noise(2).LowPass(220).Envelope(0.02, 0.35).Gain(5),
	).Once(1.5).Volume(0.5).Range(200)

	splashSound = synth.Mix(
		synth.Sweep(180, 520, 0.05).Envelope(0.004, 0.04).Gain(0.4),
		synth.Noise(3).BandPass(1700, 0.8).LowPass(6000).Envelope(0.03, 0.16).Gain(2),
	).Once(0.8).Volume(0.35).Range(90)

	splinterSound = synth.Mix(
		synth.Sweep(260, 130, 0.03).Envelope(0.002, 0.06),
		synth.Noise(4).BandPass(1400, 1).LowPass(5000).Tremolo(43, 0.9).Envelope(0.002, 0.09).Gain(4),
	).Once(0.5).Volume(0.55).Range(110)

	bumpSound = synth.Mix(
		synth.Sweep(110, 55, 0.05).Envelope(0.004, 0.15),
		synth.Noise(5).BandPass(330, 2).LowPass(2000).Tremolo(27, 0.8).Envelope(0.01, 0.2).Gain(7),
	).Once(0.9).Volume(0.8).Range(90)

	coinSound = synth.Mix(chime(1319), chime(1760).Delay(0.08), chime(2637).Delay(0.16)).Once(0.8).Volume(0.3)

	// Loops.
	swellSound = synth.Noise(6).LowPass(600).Tremolo(0.25, 0.65).Loop(4).Volume(0.09)
	wakeSound  = synth.Noise(7).BandPass(900, 0.6).LowPass(4000).Tremolo(1.5, 0.3).Loop(2).Volume(0.2).Range(70)
	creakSound = synth.Noise(8).BandPass(380, 14).Tremolo(21, 1).Loop(1).Volume(0.1).Range(25)
	stepsSound = synth.Mix(step(170), step(150).Delay(0.26)).Loop(0.52).Volume(0.25).Range(25)
	swimSound  = synth.Noise(9).BandPass(1300, 1).LowPass(4000).Tremolo(2, 0.9).Loop(1).Volume(0.18).Range(25)
)

func chime(hertz float64) synth.Wave { return synth.Sine(hertz).Envelope(0.002, 0.12) }

func step(hertz float64) synth.Wave {
	return synth.Mix(synth.Sine(hertz), synth.Noise(10).BandPass(700, 1).LowPass(3000).Gain(3)).Envelope(0.002, 0.022).Delay(0.08)
}

// playSounds runs once a drawn frame. A loop plays for as long as it is asked for, so there is nothing to stop, and no state to keep.
func playSounds(c *play.Client) {
	play.PlayEffect(c, puffs, puffSound)
	play.PlayEffect(c, bumps, func(impulse float64) sound.Sound {
		const hardest = 30000 // N s: a boat at full speed into an island
		return bumpSound.Volume(math.Sqrt(min(impulse/hardest, 1)))
	})
	c.Loop(swellSound)
	for boat := range boats.All(c.World()) {
		playBoat(c, boat)
	}
	for sailor := range sailors.All(c.World()) {
		playSailor(c, sailor)
	}
}

func puffSound(color uint32) sound.Sound {
	switch color {
	case puffSmoke:
		return cannonSound
	case puffHit:
		return splinterSound
	case puffGold:
		return coinSound
	}
	return splashSound
}

func playBoat(c *play.Client, boat *sim.Entity) {
	_, state := boat.Drawn()
	pace := state.Velocity.Len() / (beamSpeed.Get(boat.World()) + windSpeed)
	c.LoopOn(boat, wakeSound.Volume(pace).Pitch(0.7+0.5*pace))

	rigging, _ := riggings.Drawn(boat)
	c.LoopOn(boat, creakSound.Volume(math.Abs(rigging.Rudder)))
}

func playSailor(c *play.Client, sailor *sim.Entity) {
	// The velocity is in the sailor's frame, so one who stands on a moving deck has none.
	in, state := sailor.Drawn()
	switch {
	case state.Velocity.Len() < walkSpeed.Get(sailor.World())/4:
	case in == c.World().Root():
		c.LoopOn(sailor, swimSound)
	default:
		c.LoopOn(sailor, stepsSound)
	}
}
