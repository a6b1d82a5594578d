package physics_test

import (
	"fmt"
	"log"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/physics"
)

// A crate falls on the ground and goes to sleep.
func Example() {
	scene := physics.Builtin{}.NewScene()
	if err := scene.SetGravity(physics.Gravity{Uniform: mgl64.Vec2{0, -10}}); err != nil {
		log.Fatal(err)
	}
	ground := physics.NewBox(mgl64.Vec2{-10, -1}, mgl64.Vec2{10, 0})
	if _, err := scene.Add(physics.BodyDef{Key: 1, Kind: physics.Static, Shapes: []physics.Shape{ground}}); err != nil {
		log.Fatal(err)
	}
	crate, err := scene.Add(physics.BodyDef{
		Key: 2, Mass: 20, State: physics.State{Position: mgl64.Vec2{0, 3}},
		Shapes: []physics.Shape{physics.NewBox(mgl64.Vec2{-0.5, -0.5}, mgl64.Vec2{0.5, 0.5})},
	})
	if err != nil {
		log.Fatal(err)
	}
	for range 120 {
		scene.Step(1.0 / 60)
		for _, contact := range scene.AppendContacts(nil) {
			fmt.Println(contact.A, "touches", contact.B, contact.Began)
		}
	}
	hit, _ := scene.Raycast(mgl64.Vec2{0, 5}, mgl64.Vec2{0, -5}, physics.All)
	fmt.Printf("asleep %v, top of body %d at %.2f m\n", scene.Asleep(crate), hit.Body, hit.Point[1])
	// Output:
	// 1 touches 2 true
	// asleep true, top of body 2 at 1.00 m
}
