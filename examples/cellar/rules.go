package main

import (
	"embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/sim"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/tiled"
)

//go:embed art
var files embed.FS

// loadLevel reads the map once. The server builds from it, and a client draws it. A square is a metre.
var loadLevel = sync.OnceValues(func() (*tiled.Map, error) { return tiled.Load(files, "art/cellar.tmx") })

// itemNames are in the order of the pictures in art/items.png. The map names its items by them.
var itemNames = [...]string{"Key", "Gem", "Apple", "Potion"}

const (
	walkSpeed  = 4   // m/s
	pickReach  = 0.6 // m
	placeReach = 2   // m
	noteLength = 40  // characters
	maxNotes   = 32
)

// Controls is what a player sends each tick.
type Controls struct {
	Move  mgl64.Vec2
	Place sim.Press
	Item  uint8      // that Place puts down
	Aim   mgl64.Vec2 // where, from the walker
}

// Bag counts the items of each sort.
type Bag [len(itemNames)]int

var (
	game     = sim.NewGame("cellar", "1")
	controls = sim.NewInput[Controls](game)
	bags     = sim.NewComponent[Bag](game, "bag").Interpolated()
	chalk    = sim.NewMessage[string](game, "chalk")

	// The walls are one body, with a box about the middle of each solid square.
	walls = sim.NewKind(game, "walls", func(_ *sim.Entity, squares *[]mgl64.Vec2) sim.Parts {
		body := physics.BodyDef{Kind: physics.Static}
		half := mgl64.Vec2{0.5, 0.5}
		for _, middle := range *squares {
			body.Shapes = append(body.Shapes, physics.NewBox(middle.Sub(half), middle.Add(half)))
		}
		return sim.Parts{Body: &body}
	})
	walkers = sim.NewKind(game, "walker", func(e *sim.Entity, name *string) sim.Parts {
		bags.Set(e, Bag{})
		body := physics.BodyDef{Mass: 70, FixedRotation: true, Shapes: []physics.Shape{physics.NewCircle(mgl64.Vec2{}, 0.4)}}
		return sim.Parts{Name: *name, Body: &body}
	})
	items = sim.NewKind(game, "item", func(*sim.Entity, *int) sim.Parts { return sim.Parts{} })
	notes = sim.NewKind(game, "note", func(*sim.Entity, *string) sim.Parts { return sim.Parts{} })
)

func init() {
	game.OnStart(start)
	game.OnJoin(join)
	chalk.OnServer(writeNote)
	game.Predicted(systems.Tick, "walk", "moves each walker by its controls", walk)
	game.Authority(systems.PostTick, "handle", "picks items up, and puts them down", handleItems)
}

func placeAt(point mgl64.Vec2) sim.Place {
	return sim.Place{State: frames.State{Pose: frames.Pose{Position: frames.Local(point)}}}
}

func start(w *sim.World) error {
	level, err := loadLevel()
	if err != nil {
		return err
	}
	var solid []mgl64.Vec2
	for _, layer := range level.Layers {
		for _, cell := range layer.Cells {
			if cell.Tile.Class == "solid" {
				solid = append(solid, cell.Centre)
			}
		}
	}
	if _, err := walls.Spawn(w, solid, sim.Place{}); err != nil {
		return err
	}
	for _, object := range level.Objects("item") {
		sort := slices.Index(itemNames[:], object.Name)
		if sort < 0 {
			return fmt.Errorf("the map has an item named %q, and the game knows only %q", object.Name, itemNames)
		}
		if _, err := items.Spawn(w, sort, placeAt(object.Centre)); err != nil {
			return err
		}
	}
	return nil
}

func join(p *sim.Player) error {
	level, err := loadLevel()
	if err != nil {
		return err
	}
	starts := level.Objects("start")
	if len(starts) == 0 {
		return errors.New("the map has no object of the class start")
	}
	walker, err := walkers.Spawn(p.World(), p.Name(), placeAt(starts[0].Centre))
	if err != nil {
		return err
	}
	return p.Control(walker)
}

func walk(w *sim.World) {
	for walker := range walkers.Each(w) {
		motion := walker.Motion()
		motion.Velocity = fmath.Scale(fmath.Limit(controls.Of(walker).Move, 1), walkSpeed)
		walker.SetMotion(motion)
	}
}

func handleItems(w *sim.World) {
	for walker, bag := range bags.Each(w) {
		for item := range items.Each(w) {
			if fmath.Len(walker.State().From(item.State().Pose)) < pickReach {
				bag[*items.Data(item)]++
				item.Despawn()
			}
		}
		// Controls come from a client, so they are checked.
		in := controls.Of(walker)
		if !bool(in.Place) || int(in.Item) >= len(bag) || bag[in.Item] == 0 {
			continue
		}
		at := fmath.Add(mgl64.Vec2(walker.State().Point()), fmath.Limit(in.Aim, placeReach))
		if _, err := items.Spawn(w, int(in.Item), placeAt(at)); err == nil {
			bag[in.Item]--
		}
	}
}

// writeNote chalks a player's words on the floor where they stand. Once the floor is full, the oldest are rubbed out.
func writeNote(from *sim.Player, text string) {
	walker := from.Entity()
	if walker == nil || text == "" || len([]rune(text)) > noteLength {
		return
	}
	if all := slices.Collect(notes.Each(from.World())); len(all) >= maxNotes {
		all[0].Despawn()
	}
	// A note that finds no place is no loss.
	_, _ = notes.Spawn(from.World(), text, placeAt(mgl64.Vec2(walker.State().Point())))
}
