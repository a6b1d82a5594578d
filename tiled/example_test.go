package tiled_test

import (
	"fmt"
	"os"

	"github.com/orrery/orrery/tiled"
)

func ExampleLoad() {
	level, err := tiled.Load(os.DirFS("../examples/cellar"), "art/cellar.tmx")
	if err != nil {
		fmt.Println(err)
		return
	}
	corner := level.Layers[0].Cells[0]
	fmt.Println(corner.Centre, corner.Tile.Class, corner.Tile.Image, corner.Tile.Box)
	fmt.Println(level.Objects("start")[0].Centre)
	// Output:
	// [0.5 -0.5] solid art/tiles.png (32,0)-(48,16)
	// [12 -4]
}
