package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/klauspost/compress/zstd"

	"github.com/orrery/orrery/fmath"
)

const tileset = `<?xml version="1.0" encoding="UTF-8"?>
<tileset name="stone" tilewidth="16" tileheight="16" spacing="2" margin="1" tilecount="4" columns="2">
 <image source="stone.png" width="36" height="36"/>
 <tile id="3" type="wall"><properties><property name="solid" type="bool" value="true"/></properties></tile>
</tileset>`

const xmlMap = `<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
 <editorsettings><export format="json"/></editorsettings>
 <tileset firstgid="1" source="../sets/stone.tsx"/>
 <group name="house" offsetx="16" opacity="0.5">
  <layer name="floor" width="2" height="2" visible="0">%s</layer>
 </group>
 <objectgroup name="things">
  <object name="door" type="exit" x="32" y="16" width="32" height="16" rotation="90"><properties><property name="to" type="int" value="7"/></properties></object>
  <object gid="4" x="0" y="32" width="16" height="16"/>
  <object class="ramp" x="16" y="16"><polygon points="0,0 16,0 16,-8"/></object>
 </objectgroup>
</map>`

const jsonMap = `{"orientation": "orthogonal", "tilewidth": 16, "tileheight": 16,
 "tilesets": [{"firstgid": 1, "source": "..\/sets\/stone.tsx"}],
 "layers": [
  {"name": "house", "type": "group", "offsetx": 16, "opacity": 0.5, "layers": [{"name": "floor", "width": 2, "height": 2, "visible": false, %s}]},
  {"name": "things", "objects": [
   {"name": "door", "type": "exit", "x": 32, "y": 16, "width": 32, "height": 16, "rotation": 90, "properties": [{"name": "to", "value": 7}]},
   {"gid": 4, "x": 0, "y": 32, "width": 16, "height": 16},
   {"class": "ramp", "x": 16, "y": 16, "polygon": [{"x": 0, "y": 0}, {"x": 16, "y": 0}, {"x": 16, "y": -8}]}]}]}`

func load(text string) (*Map, error) {
	return Load(fstest.MapFS{"maps/a": {Data: []byte(text)}, "sets/stone.tsx": {Data: []byte(tileset)}}, "maps/a")
}

func packed[W io.WriteCloser](compress func(io.Writer) W) string {
	var data bytes.Buffer
	writer := compress(&data)
	_ = binary.Write(writer, binary.LittleEndian, []uint32{1, 0, 0, 4}) // a buffer does not fail
	_ = writer.Close()
	return base64.StdEncoding.EncodeToString(data.Bytes())
}

func forms() map[string]string {
	zstandard := packed(func(w io.Writer) *zstd.Encoder {
		encoder, _ := zstd.NewWriter(w)
		return encoder
	})
	csv := fmt.Sprintf(xmlMap, "<data encoding=\"csv\">\n1,0,\n0,4\n</data>")
	return map[string]string{
		"CSV":           csv,
		"Windows":       "\ufeff" + strings.ReplaceAll(csv, "\n", "\r\n"),
		"elements":      fmt.Sprintf(xmlMap, `<data><tile gid="1"/><tile/><tile/><tile gid="4"/></data>`),
		"gzip":          fmt.Sprintf(xmlMap, "<data encoding=\"base64\" compression=\"gzip\">\n   "+packed(gzip.NewWriter)+"\n  </data>"),
		"zstd":          fmt.Sprintf(xmlMap, `<data encoding="base64" compression="zstd">`+zstandard+`</data>`),
		"infinite":      fmt.Sprintf(xmlMap, `<data encoding="csv"><chunk x="-1" y="0" width="2" height="1">0,1</chunk><chunk x="1" y="1" width="1" height="1">4</chunk></data>`),
		"JSON":          fmt.Sprintf(jsonMap, `"data": [1, 0, 0, 4]`),
		"JSON zlib":     fmt.Sprintf(jsonMap, `"encoding": "base64", "compression": "zlib", "data": "`+packed(zlib.NewWriter)+`"`),
		"JSON infinite": fmt.Sprintf(jsonMap, `"chunks": [{"x": 0, "y": 0, "width": 2, "height": 2, "data": [1, 0, 0, 4]}]`),
	}
}

func TestEveryFormGivesTheSameLevel(t *testing.T) {
	first := &Tile{Image: "sets/stone.png", Box: image.Rect(1, 1, 17, 17), Properties: Properties{}}
	wall := &Tile{Image: "sets/stone.png", Box: image.Rect(19, 19, 35, 35), Class: "wall", Properties: Properties{"solid": "true"}}
	one := mgl64.Vec2{1, 1}
	floor := Layer{Name: "floor", Opacity: 0.5, Properties: Properties{}, Cells: []Cell{
		{Tile: first, Centre: mgl64.Vec2{1.5, -0.5}, Size: one}, {Tile: wall, Centre: mgl64.Vec2{2.5, -1.5}, Size: one},
	}}
	things := []Object{
		{Cell: Cell{Centre: mgl64.Vec2{1.5, -2}, Size: mgl64.Vec2{2, 1}, Angle: -math.Pi / 2}, Name: "door", Class: "exit", Properties: Properties{"to": "7"}},
		{Cell: Cell{Tile: wall, Centre: mgl64.Vec2{0.5, -1.5}, Size: one}, Class: "wall", Properties: wall.Properties},
		{Cell: Cell{Centre: mgl64.Vec2{1, -1}}, Class: "ramp", Points: []mgl64.Vec2{{0, 0}, {1, 0}, {1, 0.5}}, Closed: true, Properties: Properties{}},
	}
	for name, text := range forms() {
		m, err := load(text)
		if err != nil || len(m.Layers) != 3 {
			t.Fatalf("%s: %+v, %v", name, m, err)
		}
		if !reflect.DeepEqual(m.Layers[1], floor) || !reflect.DeepEqual(m.Layers[2].Objects, things) {
			t.Errorf("%s: got %+v", name, m.Layers[1:])
		}
	}
}

// A point of the picture must go where Tiled's own rule puts it: swap x and y, then mirror across, then down.
func TestFlips(t *testing.T) {
	for flips := range uint32(8) {
		number, x, y := flips<<29, 0.1, 0.3 // y is down
		cell := Cell{Size: mgl64.Vec2{1, 1}}
		cell.flip(number)
		got := fmath.Rotate(mgl64.Vec2{x * cell.Size[0], -y * cell.Size[1]}, cell.Angle)
		if number&flippedDiagonal != 0 {
			x, y = y, x
		}
		if number&flippedAcross != 0 {
			x = -x
		}
		if number&flippedDown != 0 {
			y = -y
		}
		if got.Sub(mgl64.Vec2{x, -y}).Len() > 1e-12 {
			t.Errorf("flips %03b put it at %v, want %v, %v", flips, got, x, -y)
		}
	}
}

func TestAFaultIsNamed(t *testing.T) {
	good := forms()["CSV"]
	for words, change := range map[string][2]string{
		"it is isometric":                    {"orthogonal", "isometric"},
		"its tileset sets/gone.tsx":          {"stone.tsx", "gone.tsx"},
		`layer "floor": it has 3 tiles`:      {"1,0,\n", "1,"},
		"column 1, row 1: the tileset in":    {"0,4", "0,9"},
		`object "door": it comes from the t`: {`type="exit"`, `template="door.tx"`},
		"squares in all":                     {`"floor" width="2"`, `"floor" width="2000000000"`},
		"not a map that Tiled saved":         {good, tileset},
	} {
		if _, err := load(strings.Replace(good, change[0], change[1], 1)); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got %v, want %q", err, words)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, text := range forms() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := load(text); (m == nil) == (err == nil) {
			t.Errorf("got %v and %v", m, err)
		}
	})
}
