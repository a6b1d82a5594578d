package endtoend

import (
	"math"
	"testing"

	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/game/rules"
)

func TestAHoveringShipHoldsWhileItsPilotReloads(t *testing.T) {
	b := start(t, spawn("barge", 13, -1)+plain+barge("parent = 'planet'\nposition = [0, 205003.1]"))
	pilot, passenger := b.Play("pilot", "rtt=150ms"), b.Play("passenger", "rtt=150ms")
	ship := shipOf(b, "barge")
	height := func() float64 { return ship.State().Point()[1] - 205003 }
	keys(pilot).Use = true
	b.Run(0.5)
	keys(pilot).Y = full
	b.Run(1.5)
	keys(pilot).Y, keys(pilot).Brake = 0, true
	b.Run(2)
	hovering := height()
	if hovering < 5 || passenger.OnServer().In() != ship.Frame {
		t.Fatalf("the ship is %.1f m up, and should be hovering with its passenger", hovering)
	}

	pilot.Leave()
	b.Run(3)
	pilot = b.Play("pilot", "rtt=150ms")
	if math.Abs(height()-hovering) > 0.1 || rules.Piloted(face(pilot.OnServer())) == nil {
		t.Fatalf("the ship went from %.2f m to %.2f m, and its pilot should be in the seat", hovering, height())
	}
	keys(pilot).Y = full
	b.Run(1)
	keys(passenger).Use = true
	b.Run(0.5)
	if height() < hovering+2 || rules.Piloted(face(passenger.OnServer())) != nil {
		t.Errorf("the ship is at %.2f m, and should be climbing for the pilot who is back", height())
	}
}

func TestAKickedClientThatComesBackByItselfIsToldAgain(t *testing.T) {
	b := start(t, plain)
	resume := func() *testbed.Player {
		p := b.Join("Ada", "", func(o *testbed.Options) { o.Resuming = true })
		b.Until("an answer", 5, func() bool { return p.Welcome != nil || p.Err() != nil })
		return p
	}
	b.Check(resume().Err())
	b.Check(b.Server.Kick(1))
	for range 2 {
		if err := resume().Err(); !wire.EndedWith(err, wire.Kicked) {
			t.Fatalf("it got %v", err)
		}
	}
	b.Play("Ada", "") // the player chose to
	b.Check(resume().Err())
}
