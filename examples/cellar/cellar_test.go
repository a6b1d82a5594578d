package main

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/play"
)

func TestTheMapsItemsAndWallsAreInTheWorld(t *testing.T) {
	s := &side{bagOpen: true}
	client := s.game()
	var bag Bag
	var x float64
	client.Autopilot = func(c *play.Client) (Controls, bool, error) {
		if me := c.Focus(); me != nil {
			bag, x = *bags.Get(me), me.State().Point()[0]
		}
		return Controls{Move: mgl64.Vec2{1, 0}}, false, nil
	}
	if err := play.Run(t.Context(), client, "--headless", "--autopilot", "--seconds=4", "--fps=15"); err != nil {
		t.Fatal(err)
	}
	// To the right of the start lies an apple, and the last column of the map is a wall.
	if bag != (Bag{2: 1}) || math.Abs(x-22.6) > 0.03 {
		t.Errorf("the walker has %v, at x = %v", bag, x)
	}
}
