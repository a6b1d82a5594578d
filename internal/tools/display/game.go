package display

import (
	"reflect"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

// Game is what a game gives a player's side, without its input's type. Package play describes the fields.
// Only the functions may be nil.
type Game struct {
	Rules       *world.Game
	Title, Root string
	Zoom        float64
	Background  render.Color
	Actions     []ui.Action
	Offered     map[string]func(*Display) bool // for the actions that do not always have a touch button

	Load      func(*render.Atlas) error
	Start     func(*Display) error
	Controls  func(*Display) reflect.Value // a pointer
	Autopilot func(*Display) (controls reflect.Value, done bool, err error)
	Update    func(*Display)
	Camera    func(*Display, *Camera)
	Tripod    func(*Display) (Camera, bool)
	Draw      func(*Display, *Canvas)
	HUD       func(*Display, *HUD)
	Help      func(*Display, *ui.Panel)
	Menu      func(*Display, *ui.Panel)
	Pick      func(*Display) string
	Goals     func(*Display) (done, total int)
}

// FrameName returns what to call a frame on the screen.
func (g *Game) FrameName(f *frames.Frame) string {
	if f.Parent() == nil && !f.Gone() {
		return g.Root
	}
	return f.Name()
}
