// Command step prints the milliseconds that a step of one of three scenes takes, all awake, once for each line of its input.
// It uses only what the first release exports, so that compare can build it in any commit.
package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

func slab(left, bottom, right, top float64) physics.Shape {
	return physics.NewBox(mgl64.Vec2{left, bottom}, mgl64.Vec2{right, top})
}

func loose(x, y float64, shape physics.Shape) physics.BodyDef {
	return physics.BodyDef{State: physics.State{Position: mgl64.Vec2{x, y}}, Mass: 20, NeverSleeps: true, Shapes: []physics.Shape{shape}}
}

// pyramids is 12 of 20 rows: 2,520 boxes.
func pyramids() []physics.BodyDef {
	defs := []physics.BodyDef{{Kind: physics.Static, Shapes: []physics.Shape{slab(-2, -2, 300, 0)}}}
	for pyramid := range 12 {
		for row := range 20 {
			for i := range 20 - row {
				defs = append(defs, loose(float64(22*pyramid+i)+float64(row)/2, float64(row)+0.5, slab(-0.5, -0.5, 0.5, 0.5)))
			}
		}
	}
	return defs
}

// pit is 2,400 boxes and discs, 150 m wide.
func pit() []physics.BodyDef {
	defs := []physics.BodyDef{{Kind: physics.Static, Shapes: []physics.Shape{slab(-2, -2, 152, 0), slab(-2, 0, 0, 40), slab(150, 0, 152, 40)}}}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 2400 {
		shape := slab(-0.5, -0.5, 0.5, 0.5)
		if random.IntN(2) == 0 {
			shape = physics.NewCircle(mgl64.Vec2{}, 0.5)
		}
		defs = append(defs, loose((float64(i/20)+0.5)*1.25+(random.Float64()-0.5)*0.24, 0.6+float64(i%20)*1.1, shape))
	}
	return defs
}

// drum tumbles 1,600 boxes of 0.5 m in a kinematic square of 40 m.
func drum() []physics.BodyDef {
	walls := []physics.Shape{slab(-21, -21, 21, -20), slab(-21, 20, 21, 21), slab(-21, -20, -20, 20), slab(20, -20, 21, 20)}
	defs := []physics.BodyDef{{Kind: physics.Kinematic, State: physics.State{Spin: 0.4}, Shapes: walls}}
	for i := range 1600 {
		defs = append(defs, loose(float64(i%40)*0.8-15.6, float64(i/40)*0.8-15.6, slab(-0.25, -0.25, 0.25, 0.25)))
	}
	return defs
}

func main() {
	const settling, timed = 600, 7 // steps
	layout := map[string]func() []physics.BodyDef{"pyramids": pyramids, "pit": pit, "drum": drum}[os.Args[len(os.Args)-1]]
	if layout == nil {
		log.Fatal("name a scene: pyramids, pit or drum")
	}
	scene := physics.Builtin{}.NewScene()
	if err := scene.SetGravity(physics.Gravity{Uniform: mgl64.Vec2{0, -10}}); err != nil {
		log.Fatal(err)
	}
	for i, def := range layout() {
		def.Key = physics.Key(i + 1)
		for j := range def.Shapes {
			def.Shapes[j].Friction = 0.75
		}
		if _, err := scene.Add(def); err != nil {
			log.Fatal(err)
		}
	}
	for range settling {
		scene.Step(1.0 / 60)
	}
	for turns := bufio.NewScanner(os.Stdin); turns.Scan(); {
		var times [timed]time.Duration
		for i := range times {
			start := time.Now()
			scene.Step(1.0 / 60)
			times[i] = time.Since(start)
		}
		slices.Sort(times[:])
		fmt.Println(times[timed/2].Seconds() * 1000)
	}
}
