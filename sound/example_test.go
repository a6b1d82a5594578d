package sound_test

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/sound"
	"github.com/orrery/orrery/sound/synth"
)

func Example() {
	bell := synth.Sine(880).Envelope(0.005, 0.2).Once(1).Volume(0.5)

	mixer := sound.NewMixer(1)
	toTheLeft := sound.Location{Offset: mgl64.Vec2{-10, 0}}
	mixer.Update([]sound.Cue{{Sound: bell, Located: true, Location: toTheLeft}}, nil)

	mix := make([]float32, 2*sound.Rate/10)
	mixer.Read(mix)
	var left, right float32
	for frame := range slices.Chunk(mix, 2) {
		left, right = max(left, frame[0]), max(right, frame[1])
	}
	fmt.Printf("left %.2f, right %.2f\n", left, right)
	// Output: left 0.42, right 0.17
}
