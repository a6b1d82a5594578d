package endtoend

import (
	"testing"
)

const smallMoon = `
[[planet]]
name = "Moon"
radius = 1000
gravity = 10
plain = 100

[[spawn]]
frame = "Moon"
position = [-30, 1001.2]
`

const hoveringBarge = `
[[ship]]
name = "Barge"
parent = "Moon"
position = [0, 1008]
tiles = '''
#####
D..S#
#E#E#
'''
`

func TestJoinedThingsNeverOutrunTheirFall(t *testing.T) {
	// None starts over 10 m up or at over 16 m/s, and a lever at most triples that.
	const fastest = 3 * 21.4
	for name, things := range map[string]string{
		"a small foot": hoveringBarge + `
[[prop]]
name = "Foot"
frame = "Moon"
position = [5, 1002]
size = 0.05
[[joint]]
kind = "weld"
body = "Barge"
to = "Foot"
to_at = [-5, 6]`,
		"a ball between a rock and a ship": hoveringBarge + `
[[prop]]
name = "Rock"
frame = "Moon"
kind = "rock"
size = 2.4
position = [15, 1005]
[[prop]]
name = "Ball"
frame = "Moon"
kind = "ball"
size = 0.2
position = [-18, 1002]
velocity = [3, -15]
spin = -8
[[joint]]
kind = "hinge"
body = "Ball"
to = "Rock"
to_at = [-33, -3]
speed = 0.1
force = 100
limits = [-1, 1]
[[joint]]
kind = "weld"
body = "Barge"
to = "Ball"
to_at = [18, 6]`,
		"two planks on a long slider": `
[[prop]]
name = "Short"
frame = "Moon"
kind = "plank"
size = 0.2
position = [9, 1002]
velocity = [-8, -13]
[[prop]]
name = "Long"
frame = "Moon"
kind = "plank"
size = 2.4
position = [-15, 1009]
[[joint]]
kind = "slider"
body = "Long"
to = "Short"
to_at = [-24, 7]
speed = 0.7
force = 100
limits = [-1, 1]`,
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t, smallMoon+things+"\n")
			p := b.Play("one", "")
			for range 30 {
				b.Run(0.1)
				for e := range b.Server.World.All() {
					if speed := e.State().Velocity.Len(); e.Body != nil && !(speed < fastest) {
						t.Fatalf("%s is doing %g m/s", e, speed)
					}
				}
			}
			b.Check(p.Err())
		})
	}
}

func TestAPlatformIsWhereItsScriptHasItAtAnyDistance(t *testing.T) {
	b := start(t, `
[[platform]]
name = "Near"
position = [90, 60]
path = [[110, 60]]
[[platform]]
name = "Far"
position = [3000, 40]
path = [[-3000, 40]]
speed = 500
[[spawn]]
position = [0, -20]
`)
	p, seen := b.Play("one", "rtt=150ms"), map[string]bool{}
	p.OnFrame = func() {
		for _, name := range []string{"Near", "Far"} {
			source := named(b, name)
			e := shown(p.World, source.ID)
			if e == nil {
				continue
			}
			seen[name] = true
			// The solver carries its body through each tick in a straight line.
			step := p.World.Step
			solid := e.State().From(source.Script(p.World.Time(step.Tick - 1)).After(step.Delta).Pose).Len()
			drawn := e.Replica.State.From(source.Script(p.World.Scene.Seconds).Pose).Len()
			if drawn > 1e-6 || solid > 1e-3 {
				t.Fatalf("%s is drawn %g m off, and its body is %g m off", name, drawn, solid)
			}
		}
	}
	b.Run(7)
	if len(seen) != 2 {
		t.Errorf("the player has seen %v", seen)
	}
}
