package arrival_test

import (
	"fmt"
	"time"

	"github.com/orrery/orrery/net/arrival"
)

// Three spawns come in a bad order, and two fit in a drawn frame.
func Example() {
	world := map[string]bool{}
	queue := arrival.New[string, int](arrival.Host[string]{
		Present:  func(name string) bool { return world[name] },
		Distance: func(_ string, position [2]float64) float64 { return position[0] },
	}, arrival.Options{MaxPerFrame: 2, Budget: time.Minute})

	spawn := func(name, parent string, x float64) {
		queue.Offer(arrival.Offer[string, int]{
			Key: name, Parent: parent, Position: [2]float64{x, 0}, Value: 100,
			Admit: func(health *int) (bool, error) {
				world[name] = true
				fmt.Println(name, "has health", *health)
				return true, nil
			},
		})
	}
	spawn("rock", "", 900)
	spawn("crate", "ship", 5)
	spawn("ship", "", 20)
	*queue.Value("rock") = 60 // an update for something that is still waiting

	for queue.Stats().Pending > 0 {
		queue.Pump()
		fmt.Println("drawn")
	}
	// Output:
	// ship has health 100
	// crate has health 100
	// drawn
	// rock has health 60
	// drawn
}
