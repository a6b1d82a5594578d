package lab

import (
	"testing"

	"github.com/orrery/orrery/internal/game/rules"
)

func TestAHullStaysSteadyWhileItIsEditedALightYearOut(t *testing.T) {
	p := start(t, parse(t, `
tool = ["cut", "build"]

[[ship]]
name = "skiff"
position = [9.4607e15, 0]
velocity = [3000, 40]
spin = 0.2
tiles = '''
##########
#........#
#c.......#
##########
'''

[[spawn]]
frame = "skiff"
position = [0, -0.15]
`), false)
	p.run(30)
	w := face(p.Client.World)
	ship := w.Owner(w.FrameNamed("skiff"))
	var worst float64
	for row := range 5 {
		// Four cuts part the ship, and then a room is built on.
		input := rules.Input{Cut: row < 4, Build: row == 4, Point: rules.PointOf([2]float64{2.5, float64(row%4) - 1.35})}
		for range 30 {
			p.advance(input)
			p.draw()
			worst = max(worst, p.lab.survey.meter.worst(modes-1).jitter)
		}
	}
	t.Logf("the worst jitter is %g px", worst)
	if count := rules.HullOf(ship).Count(); count != 29 || worst == 0 || worst >= 0.01 {
		t.Errorf("the ship has %d tiles, and shook by %g px", count, worst)
	}
}
