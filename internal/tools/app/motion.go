package app

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"
)

// MotionTool writes, as CSV, where each entity with a body is in each drawn frame. It closes out at the end.
func MotionTool(out io.WriteCloser) Tool {
	table, frame := csv.NewWriter(out), 0
	// A failed write is reported at the end.
	_ = table.Write([]string{"frame", "seconds", "entity", "kind", "in", "x", "y", "screen_x", "screen_y", "source"})
	number := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	drawn := func(a *App, _ *ebiten.Image) {
		if a.Client == nil || a.Client.Loading() || a.Display.Canvas.View.Camera().Zoom == 0 {
			return
		}
		for e := range a.Client.World.All() {
			r := e.Replica
			if e.Body == nil || r.In.Gone() {
				continue
			}
			at, onScreen := r.State.Point(), a.Display.Canvas.View.ToScreen(r.In, r.State.Pose)
			_ = table.Write([]string{
				strconv.Itoa(frame), number(a.gameTime().Seconds()), strconv.Itoa(int(e.ID)), e.Kind.Name, asText(a.Game.FrameName(r.In)),
				number(at[0]), number(at[1]), number(onScreen[0]), number(onScreen[1]), r.Source.String(),
			})
		}
		frame++
	}
	return Tool{Drawn: drawn, Close: func(*App) error {
		table.Flush()
		if err := errors.Join(table.Error(), out.Close()); err != nil {
			return fmt.Errorf("cannot write the motion: %w", err)
		}
		return nil
	}}
}

// asText keeps a spreadsheet from taking a name for a formula.
func asText(name string) string {
	if strings.IndexAny(name, "=+-@\t\r") == 0 {
		return "'" + name
	}
	return name
}
