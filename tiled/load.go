package tiled

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
)

// maxSquares bounds all of a map's layers together, since a few compressed bytes can stand for gigabytes.
const maxSquares = 1 << 24

// loader turns a stored map into a Map. Until place, it works in Tiled's pixels, with y down.
type loader struct {
	files   fs.FS
	name    string
	stored  storedMap
	tiles   map[uint32]*Tile
	squares int
	layers  []Layer
}

// Load reads a map, and the tilesets that it names.
func Load(files fs.FS, name string) (*Map, error) {
	l := loader{files: files, name: name, tiles: map[uint32]*Tile{}}
	if err := l.load(); err != nil {
		return nil, fmt.Errorf("the map %s: %w", name, err)
	}
	return &Map{Layers: l.layers, Properties: l.stored.Properties.read()}, nil
}

func (l *loader) load() error {
	m := &l.stored
	if err := readFile(l.files, l.name, m); err != nil {
		return err
	}
	switch {
	case m.Orientation == "" || m.TileWidth <= 0 || m.TileHeight <= 0:
		return errors.New("it has no orientation or no size of tile, so it is not a map that Tiled saved")
	case m.Orientation != "orthogonal":
		return fmt.Errorf("it is %s, and only orthogonal maps can be read", m.Orientation)
	}
	for i := range m.Tilesets {
		set := &m.Tilesets[i]
		if set.File == "" {
			set.File = l.name
			continue
		}
		first, file := set.First, beside(l.name, set.File)
		if err := readFile(l.files, file, set); err != nil {
			return fmt.Errorf("its tileset %s: %w", file, err)
		}
		set.First, set.File = first, file
	}
	slices.SortFunc(m.Tilesets, func(a, b storedTileset) int { return cmp.Compare(b.First, a.First) })
	return l.addLayers(m.Layers, Layer{Visible: true, Opacity: 1}, mgl64.Vec2{})
}

// beside returns the path of a file that another one names.
func beside(file, named string) string {
	return path.Join(path.Dir(file), strings.ReplaceAll(named, `\`, "/"))
}

func (l *loader) addLayers(layers []storedLayer, group Layer, groupOffset mgl64.Vec2) error {
	for i := range layers {
		stored := &layers[i]
		if !slices.Contains([]string{"", "layer", "objectgroup", "imagelayer", "group"}, stored.XMLName.Local) {
			continue // such as the editor's settings
		}
		layer := Layer{Name: stored.Name, Visible: group.Visible, Opacity: group.Opacity, Properties: stored.Properties.read()}
		if stored.Visible != nil && !*stored.Visible {
			layer.Visible = false
		}
		if stored.Opacity != nil {
			layer.Opacity *= *stored.Opacity
		}
		offset := groupOffset.Add(mgl64.Vec2{stored.OffsetX, stored.OffsetY})
		if err := l.fill(&layer, stored, offset); err != nil {
			return fmt.Errorf("layer %q: %w", stored.Name, err)
		}
		l.layers = append(l.layers, layer)
		if err := l.addLayers(stored.Layers, layer, offset); err != nil {
			return err
		}
	}
	return nil
}

func (l *loader) fill(layer *Layer, stored *storedLayer, offset mgl64.Vec2) error {
	if tile := stored.tile(l.name); tile != nil {
		size := sizeOf(tile)
		layer.Cells = append(layer.Cells, Cell{Tile: tile, Centre: l.place(offset.Add(size.Mul(0.5))), Size: l.size(size)})
	}
	for _, chunk := range stored.chunks() {
		if err := l.addCells(layer, chunk, offset); err != nil {
			return err
		}
	}
	for i := range stored.Objects {
		object, err := l.object(&stored.Objects[i], offset)
		if err != nil {
			return fmt.Errorf("object %q: %w", stored.Objects[i].Name, err)
		}
		layer.Objects = append(layer.Objects, object)
	}
	return nil
}

func (l *loader) addCells(layer *Layer, chunk storedChunk, offset mgl64.Vec2) error {
	if chunk.Columns <= 0 || chunk.Rows <= 0 || chunk.Rows > (maxSquares-l.squares)/chunk.Columns {
		return fmt.Errorf("it is %d×%d, and a map's layers may have 1 to %d squares in all", chunk.Columns, chunk.Rows, maxSquares)
	}
	l.squares += chunk.Columns * chunk.Rows
	numbers, err := chunk.numbers()
	if err != nil {
		return err
	}
	for i, number := range numbers {
		if number&^flipBits == 0 {
			continue
		}
		column, row := chunk.X+i%chunk.Columns, chunk.Y+i/chunk.Columns
		tile, set, err := l.tile(number)
		if err != nil {
			return fmt.Errorf("column %d, row %d: %w", column, row, err)
		}
		// A tile of another size than the grid's stands on the bottom left corner of its square.
		size, turned := sizeOf(tile), sizeOf(tile)
		if number&flippedDiagonal != 0 {
			turned = mgl64.Vec2{size[1], size[0]}
		}
		foot := mgl64.Vec2{float64(column*l.stored.TileWidth) + set.Offset.X, float64((row+1)*l.stored.TileHeight) + set.Offset.Y}
		cell := Cell{Tile: tile, Centre: l.place(offset.Add(foot).Add(mgl64.Vec2{turned[0] / 2, -turned[1] / 2})), Size: l.size(size)}
		cell.flip(number)
		layer.Cells = append(layer.Cells, cell)
	}
	return nil
}

func (l *loader) object(stored *storedObject, offset mgl64.Vec2) (o Object, err error) {
	if stored.Template != "" {
		return o, fmt.Errorf("it comes from the template %s; detach it, or export the map with templates detached", stored.Template)
	}
	o = Object{Name: stored.Name, Class: stored.class(), Ellipse: stored.Ellipse || stored.XMLEllipse != nil, Properties: Properties{}}
	size := mgl64.Vec2{stored.Width, stored.Height}
	toCentre := size.Mul(0.5) // from the point that it is placed and turned by
	if stored.Number != 0 {
		tile, set, err := l.tile(stored.Number)
		if err != nil {
			return o, err
		}
		o.Tile, o.Class = tile, cmp.Or(o.Class, tile.Class)
		maps.Copy(o.Properties, tile.Properties)
		size = cmp.Or(size, sizeOf(tile))
		toCentre = set.toCentre(size)
	}
	maps.Copy(o.Properties, stored.Properties.read())
	clockwise := stored.Rotation * math.Pi / 180
	o.Centre = l.place(offset.Add(mgl64.Vec2{stored.X, stored.Y}).Add(fmath.Rotate(toCentre, clockwise)))
	o.Size, o.Angle = l.size(size), -clockwise
	o.flip(stored.Number)

	points := slices.Concat(stored.Polygon, stored.Polyline)
	if outline := cmp.Or(stored.XMLPolygon, stored.XMLPolyline); outline != nil {
		points, err = outline.points()
	}
	for _, point := range points {
		o.Points = append(o.Points, l.place(mgl64.Vec2{point.X, point.Y}.Sub(toCentre)))
	}
	o.Closed = stored.Polygon != nil || stored.XMLPolygon != nil
	return o, err
}

// toCentre returns the way to the middle of a tile object from its place, which is its bottom left corner unless the tileset says.
func (set *storedTileset) toCentre(size mgl64.Vec2) mgl64.Vec2 {
	alignment := set.Alignment
	if alignment == "" || alignment == "unspecified" {
		alignment = "bottomleft"
	}
	way := mgl64.Vec2{set.Offset.X, set.Offset.Y}
	for axis, sides := range [2][2]string{{"left", "right"}, {"top", "bottom"}} {
		if strings.Contains(alignment, sides[0]) {
			way[axis] += size[axis] / 2
		} else if strings.Contains(alignment, sides[1]) {
			way[axis] -= size[axis] / 2
		}
	}
	return way
}

// tile returns the tile that a number in a layer stands for.
func (l *loader) tile(number uint32) (*Tile, *storedTileset, error) {
	number &^= flipBits
	at := slices.IndexFunc(l.stored.Tilesets, func(set storedTileset) bool { return set.First <= number })
	if at < 0 {
		return nil, nil, fmt.Errorf("no tileset has the tile %d", number)
	}
	set := &l.stored.Tilesets[at]
	if l.tiles[number] == nil {
		l.tiles[number] = set.cut(int(number - set.First))
	}
	if l.tiles[number] == nil {
		return nil, nil, fmt.Errorf("the tileset in %s has no tile %d", set.File, number-set.First)
	}
	return l.tiles[number], set, nil
}

// cut returns one of a set's tiles, or nil.
func (set *storedTileset) cut(id int) *Tile {
	var own storedTile
	if i := slices.IndexFunc(set.Tiles, func(tile storedTile) bool { return tile.ID == id }); i >= 0 {
		own = set.Tiles[i]
	}
	tile := own.tile(set.File)
	if tile != nil && own.PartWidth > 0 {
		tile.Box = image.Rect(own.X, own.Y, own.X+own.PartWidth, own.Y+own.PartHeight)
	}
	if sheet := set.tile(set.File); tile == nil && sheet != nil && set.Columns > 0 && id < set.Count {
		x, y := set.Margin+id%set.Columns*(set.TileWidth+set.Spacing), set.Margin+id/set.Columns*(set.TileHeight+set.Spacing)
		tile = &Tile{Image: sheet.Image, Box: image.Rect(x, y, x+set.TileWidth, y+set.TileHeight)}
	}
	if tile != nil {
		tile.Class, tile.Properties = own.class(), own.Properties.read()
	}
	return tile
}

// tile returns the whole picture that a file names, or nil.
func (p storedPicture) tile(namedIn string) *Tile {
	source := cmp.Or(p.Source, p.XML.Source)
	if source == "" {
		return nil
	}
	return &Tile{Image: beside(namedIn, source), Box: image.Rect(0, 0, cmp.Or(p.Width, p.XML.Width), cmp.Or(p.Height, p.XML.Height))}
}

func (c storedClass) class() string { return cmp.Or(c.Type, c.Class) }

func sizeOf(tile *Tile) mgl64.Vec2 { return mgl64.Vec2{float64(tile.Box.Dx()), float64(tile.Box.Dy())} }

func (l *loader) size(pixels mgl64.Vec2) mgl64.Vec2 {
	return mgl64.Vec2{pixels[0] / float64(l.stored.TileWidth), pixels[1] / float64(l.stored.TileWidth)}
}

func (l *loader) place(pixels mgl64.Vec2) mgl64.Vec2 {
	return l.size(mgl64.Vec2{pixels[0], -pixels[1]})
}
