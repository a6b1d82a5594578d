// Package sounds has the built-in game's sounds. Each is made from its formula when it is first heard.
package sounds

import (
	"math"

	"github.com/orrery/orrery/sound/synth"
)

// knock is a struck body: a tick of noise, and some tones that die away, the higher ones sooner.
func knock(seed uint64, decay float64, hertz ...float64) synth.Wave {
	parts := []synth.Wave{synth.Noise(seed).BandPass(6*hertz[0], 0.7).LowPass(5000).Envelope(0.001, 0.012).Gain(2)}
	for i, tone := range hertz {
		share := 1 / (1 + 0.6*float64(i))
		parts = append(parts, synth.Sine(tone).Envelope(0.002, decay*share).Gain(share))
	}
	return synth.Mix(parts...)
}

func thump(hertz, decay float64) synth.Wave {
	return synth.Sweep(2*hertz, hertz, decay/3).Envelope(0.003, decay)
}

func gravel(seed uint64, hertz, decay float64) synth.Wave {
	return synth.Noise(seed).BandPass(hertz, 0.9).LowPass(3*hertz).Tremolo(47, 0.7).Tremolo(71, 0.5).Envelope(0.004, decay)
}

func bell(hertz float64) synth.Wave {
	return synth.Mix(synth.Sine(hertz).Envelope(0.004, 0.22), synth.Sine(2*hertz).Envelope(0.004, 0.09).Gain(0.3))
}

// A pawn's.
var (
	StepOnSoil = synth.Mix(gravel(1, 900, 0.035).Gain(3), thump(85, 0.025).Gain(0.6)).Once(0.2).Volume(0.2).Range(25)
	StepOnDeck = synth.Mix(knock(2, 0.035, 190, 433, 790), thump(95, 0.02)).Once(0.2).Volume(0.16).Range(25)
	Jump       = synth.Mix(gravel(3, 700, 0.03), synth.Noise(4).BandPass(1200, 1.5).Envelope(0.04, 0.05).Gain(0.6)).Once(0.3).Volume(0.16).Range(25)
	Jetpack    = synth.Mix(synth.Noise(5).BandPass(1100, 0.8).LowPass(4500), synth.Noise(6).LowPass(260).Gain(2.5)).Loop(1.3).Volume(0.34).Range(40)
	Grab       = knock(7, 0.02, 420, 950).Once(0.12).Volume(0.14).Range(20)
	Throw      = synth.Noise(8).BandPass(800, 2).LowPass(3000).Envelope(0.05, 0.05).Once(0.3).Volume(0.2).Range(20)
)

// A ship's.
var (
	Engine = synth.Mix(
		synth.Noise(10).LowPass(150).Gain(7), synth.Noise(11).BandPass(420, 0.8).LowPass(2500).Tremolo(23, 0.3).Gain(1.2),
		synth.Sine(55).Gain(0.35), synth.Sine(110).Gain(0.18), synth.Sine(165).Gain(0.08),
	).Loop(2).Volume(0.6).Range(250)
	Verniers = synth.Noise(12).BandPass(2200, 1.2).LowPass(6000).Loop(0.9).Volume(0.1).Range(80)
	// Hum is the air plant, heard aboard.
	Hum = synth.Mix(synth.Sine(100).Gain(0.3), synth.Sine(201).Gain(0.1), synth.Noise(13).LowPass(400).Gain(2)).Loop(2).Volume(0.035)

	DoorSlide = synth.Mix(synth.Noise(14).BandPass(2600, 0.9).LowPass(6000).Envelope(0.015, 0.1).Gain(2), synth.Sweep(130, 240, 0.2).Envelope(0.08, 0.3).Gain(0.4)).
			Once(0.6).Volume(0.24).Range(35)
	DoorStop = synth.Mix(knock(15, 0.07, 140, 327, 585), thump(65, 0.05)).Once(0.35).Volume(0.3).Range(35)
)

// What things sound like when they are struck, at a size of a metre.
var (
	Wood   = knock(20, 0.045, 165, 298, 470, 745).Once(0.25).Volume(0.7).Range(45)
	Rubber = synth.Sweep(260, 120, 0.025).Envelope(0.002, 0.05).Once(0.25).Volume(0.6).Range(40)
	Stone  = synth.Mix(gravel(21, 1300, 0.04).Gain(4), thump(80, 0.05)).Once(0.3).Volume(0.7).Range(50)
	Suit   = synth.Mix(gravel(22, 600, 0.04).Gain(3), thump(70, 0.045)).Once(0.3).Volume(0.5).Range(30)
	Metal  = synth.Mix(knock(23, 0.4, 92, 217, 349, 563, 877), thump(48, 0.16).Gain(2), gravel(24, 400, 0.15).Gain(6)).Once(1.6).Volume(0.9).Range(200)
)

// The tools'.
var (
	// Build is a tile being bolted on.
	Build = synth.Mix(knock(30, 0.015, 900, 1710).Gain(0.5), knock(31, 0.015, 980, 1830).Gain(0.5).Delay(0.05), knock(32, 0.09, 245, 602, 1010).Delay(0.11)).
		Once(0.5).Volume(0.36).Range(35)
	// Cut is a tile coming away under the torch.
	Cut = synth.Mix(torch.Envelope(0.01, 0.12).Gain(2), knock(33, 0.12, 310, 845, 1460).Gain(0.5).Delay(0.1)).Once(0.6).Volume(0.36).Range(40)
	// Torch is a loop, for as long as it burns.
	Torch = torch.Loop(1).Volume(0.2).Range(35)
	// Dig is one bite out of the ground.
	Dig = synth.Mix(thump(75, 0.05), gravel(34, 1100, 0.07).Gain(4), gravel(35, 1900, 0.06).Gain(1.5).Delay(0.09)).Once(0.45).Volume(0.4).Range(35)
	// Drill is a loop, for as long as it digs.
	Drill = synth.Mix(synth.Noise(36).BandPass(700, 1).LowPass(3000).Tremolo(19, 0.8).Gain(3), synth.Sine(114).Tremolo(19, 0.5).Gain(0.4)).Loop(1).Volume(0.3).Range(35)
	// Refused says that a tool cannot work there.
	Refused = synth.Mix(synth.Sine(196).Envelope(0.005, 0.04), synth.Sine(147).Envelope(0.005, 0.06).Delay(0.09)).Once(0.35).Volume(0.2)

	torch = synth.Mix(
		synth.Noise(37).BandPass(3200, 1).LowPass(7000).Tremolo(61, 0.6).Tremolo(37, 0.4),
		synth.Formula(func(t float64) float64 { return math.Tanh(3 * math.Sin(2*math.Pi*120*t)) }).Gain(0.06),
	)
)

// A mission's.
var (
	GoalDone    = synth.Mix(bell(659), bell(988).Delay(0.11)).Once(0.9).Volume(0.2)
	MissionDone = synth.Mix(bell(523), bell(659).Delay(0.13), bell(784).Delay(0.26), bell(1047).Delay(0.39)).Once(1.5).Volume(0.26)
)
