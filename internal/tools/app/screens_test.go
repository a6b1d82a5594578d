package app

import (
	"math"
	"slices"
	"testing"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
)

func TestADialogTakesTheKeysAndGivesThemBack(t *testing.T) {
	r := newRig(t)
	open, stubborn, pressed := true, false, 0
	r.Game.HUD = func(_ *display.Display, h *display.HUD) {
		if open || stubborn {
			open = h.Dialog("Bag", 300, func(p *ui.Panel) {
				if p.Button("Eat", "") {
					pressed++
				}
			})
		}
	}
	r.frames(3)
	x := r.x()
	r.tap(ebiten.KeyArrowRight, ebiten.KeyEnter, ebiten.KeyEscape)
	if open || pressed != 1 || r.screen != nil || math.Abs(r.x()-x) > 1e-6 {
		t.Fatalf("open %v, pressed %d times, the menu open %v, and the pawn moved %v m", open, pressed, r.screen != nil, r.x()-x)
	}
	r.tap(ebiten.KeyArrowRight)
	if r.x() <= x {
		t.Error("the keys have not come back to the pawn")
	}
	stubborn = true
	r.frames(3)
	r.tap(ebiten.KeyEscape)
	if r.screen == nil {
		t.Error("a dialog that does not close keeps the player from the menu")
	}
}

func TestANarrowStatusLineKeepsThePlaceAndDropsTheFrameRate(t *testing.T) {
	for room, want := range map[float64]string{120: "", 140: "speed", 479: "speed", 480: "distance speed", 540: "fps distance speed"} {
		cells := []statusCell{{text: "fps", width: 60, rank: rankFrameRate}, {text: "distance", width: 100, rank: rankDistance}, {text: "speed", width: 80}}
		keepCells(cells, room, 60, 300)
		got := ""
		for _, cell := range cells {
			if cell.kept {
				got += " " + cell.text
			}
		}
		if got != " "+want && got != want {
			t.Errorf("%v px keep %q, want %q", room, got, want)
		}
	}
}

func TestAGamesFiguresSpillFromANarrowStatusLine(t *testing.T) {
	for room, want := range map[float64][]string{100: {"speed", "time"}, 140: {"time"}, 220: nil} {
		cells := []statusCell{{text: "fps", width: 60, rank: rankFrameRate}, {text: "speed", width: 80}, {text: "time", width: 80}}
		keepCells(cells, room, 60, 300)
		if got := spilledFigures(cells); !slices.Equal(got, want) {
			t.Errorf("%v px spill %q, want %q", room, got, want)
		}
	}
}
