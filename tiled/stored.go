package tiled

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// These types take either format. Where the two differ in shape, each has a field of its own.

type storedMap struct {
	Orientation string          `xml:"orientation,attr" json:"orientation"`
	TileWidth   int             `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight  int             `xml:"tileheight,attr" json:"tileheight"`
	Properties  storedProps     `xml:"properties>property" json:"properties"`
	Tilesets    []storedTileset `xml:"tileset" json:"tilesets"`
	Layers      []storedLayer   `xml:",any" json:"layers"`
}

type storedProps []struct {
	Name string          `xml:"name,attr" json:"name"`
	Attr string          `xml:"value,attr" json:"-"`
	Body string          `xml:",chardata" json:"-"` // a value of several lines
	JSON json.RawMessage `xml:"-" json:"value"`
}

type storedPicture struct {
	XML struct {
		Source string `xml:"source,attr"`
		Width  int    `xml:"width,attr"`
		Height int    `xml:"height,attr"`
	} `xml:"image" json:"-"`
	Source string `xml:"-" json:"image"`
	Width  int    `xml:"-" json:"imagewidth"`
	Height int    `xml:"-" json:"imageheight"`
}

type storedTileset struct {
	storedPicture
	First      uint32 `xml:"firstgid,attr" json:"firstgid"`
	File       string `xml:"source,attr" json:"source"`
	TileWidth  int    `xml:"tilewidth,attr" json:"tilewidth"`
	TileHeight int    `xml:"tileheight,attr" json:"tileheight"`
	Count      int    `xml:"tilecount,attr" json:"tilecount"`
	Columns    int    `xml:"columns,attr" json:"columns"`
	Margin     int    `xml:"margin,attr" json:"margin"`
	Spacing    int    `xml:"spacing,attr" json:"spacing"`
	Alignment  string `xml:"objectalignment,attr" json:"objectalignment"`
	Offset     struct {
		X float64 `xml:"x,attr" json:"x"`
		Y float64 `xml:"y,attr" json:"y"`
	} `xml:"tileoffset" json:"tileoffset"`
	Tiles []storedTile `xml:"tile" json:"tiles"`
}

// storedClass has both names that Tiled has given it.
type storedClass struct {
	Type  string `xml:"type,attr" json:"type"`
	Class string `xml:"class,attr" json:"class"`
}

type storedTile struct {
	storedPicture
	storedClass
	ID int `xml:"id,attr" json:"id"`
	// A tile with a picture of its own may use only a part of that.
	X          int         `xml:"x,attr" json:"x"`
	Y          int         `xml:"y,attr" json:"y"`
	PartWidth  int         `xml:"width,attr" json:"width"`
	PartHeight int         `xml:"height,attr" json:"height"`
	Properties storedProps `xml:"properties>property" json:"properties"`
}

type storedLayer struct {
	storedPicture
	XMLName    xml.Name       `json:"-"`
	Name       string         `xml:"name,attr" json:"name"`
	Visible    *bool          `xml:"visible,attr" json:"visible"`
	Opacity    *float64       `xml:"opacity,attr" json:"opacity"`
	OffsetX    float64        `xml:"offsetx,attr" json:"offsetx"`
	OffsetY    float64        `xml:"offsety,attr" json:"offsety"`
	Columns    int            `xml:"width,attr" json:"width"`
	Rows       int            `xml:"height,attr" json:"height"`
	Properties storedProps    `xml:"properties>property" json:"properties"`
	Objects    []storedObject `xml:"object" json:"objects"`
	Layers     []storedLayer  `xml:",any" json:"layers"`

	XMLData     *storedChunk    `xml:"data" json:"-"`
	Data        json.RawMessage `xml:"-" json:"data"`
	Compression string          `xml:"-" json:"compression"`
	Chunks      []storedChunk   `xml:"-" json:"chunks"`
}

// storedChunk is a box of tiles: a whole layer, or a part of an infinite one.
type storedChunk struct {
	X       int             `xml:"x,attr" json:"x"`
	Y       int             `xml:"y,attr" json:"y"`
	Columns int             `xml:"width,attr" json:"width"`
	Rows    int             `xml:"height,attr" json:"height"`
	JSON    json.RawMessage `xml:"-" json:"data"`

	Encoding    string        `xml:"encoding,attr" json:"-"`
	Compression string        `xml:"compression,attr" json:"-"`
	Text        string        `xml:",chardata" json:"-"`
	Chunks      []storedChunk `xml:"chunk" json:"-"`
	Tiles       []struct {
		Number uint32 `xml:"gid,attr"`
	} `xml:"tile" json:"-"`
}

type storedPoint struct{ X, Y float64 }

type storedOutline struct {
	Points string `xml:"points,attr"`
}

type storedObject struct {
	storedClass
	Name       string      `xml:"name,attr" json:"name"`
	Template   string      `xml:"template,attr" json:"template"`
	Number     uint32      `xml:"gid,attr" json:"gid"`
	X          float64     `xml:"x,attr" json:"x"`
	Y          float64     `xml:"y,attr" json:"y"`
	Width      float64     `xml:"width,attr" json:"width"`
	Height     float64     `xml:"height,attr" json:"height"`
	Rotation   float64     `xml:"rotation,attr" json:"rotation"`
	Properties storedProps `xml:"properties>property" json:"properties"`

	XMLEllipse  *struct{}      `xml:"ellipse" json:"-"`
	XMLPolygon  *storedOutline `xml:"polygon" json:"-"`
	XMLPolyline *storedOutline `xml:"polyline" json:"-"`
	Ellipse     bool           `xml:"-" json:"ellipse"`
	Polygon     []storedPoint  `xml:"-" json:"polygon"`
	Polyline    []storedPoint  `xml:"-" json:"polyline"`
}

// readFile tells the format by the content, since Tiled gives each of them several endings.
func readFile[T storedMap | storedTileset](files fs.FS, name string, into *T) error {
	data, err := fs.ReadFile(files, name)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return err
	}
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("<")) {
		return json.Unmarshal(data, into)
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	decoder.CharsetReader = func(_ string, text io.Reader) (io.Reader, error) { return text, nil } // it is UTF-8 by now
	return decoder.Decode(into)
}

func (stored storedProps) read() Properties {
	properties := Properties{}
	for _, p := range stored {
		value := p.Attr + p.Body
		if p.JSON != nil && json.Unmarshal(p.JSON, &value) != nil {
			value = string(p.JSON)
		}
		properties[p.Name] = value
	}
	return properties
}

// chunks returns a layer's tiles in one shape, whichever way they were stored.
func (l *storedLayer) chunks() []storedChunk {
	whole := storedChunk{JSON: l.Data, Compression: l.Compression, Chunks: l.Chunks}
	if l.XMLData != nil {
		whole = *l.XMLData
	}
	for i := range whole.Chunks {
		whole.Chunks[i].Encoding, whole.Chunks[i].Compression = whole.Encoding, whole.Compression
	}
	if len(whole.Chunks) > 0 || whole.JSON == nil && len(whole.Tiles) == 0 && strings.TrimSpace(whole.Text) == "" {
		return whole.Chunks
	}
	whole.Columns, whole.Rows = l.Columns, l.Rows
	return []storedChunk{whole}
}

// numbers returns those of the chunk's tiles, row by row from the top.
func (c storedChunk) numbers() (numbers []uint32, err error) {
	switch {
	case bytes.HasPrefix(c.JSON, []byte(`"`)):
		if err := json.Unmarshal(c.JSON, &c.Text); err != nil {
			return nil, err
		}
		numbers, err = c.unpack()
	case c.JSON != nil:
		err = json.Unmarshal(c.JSON, &numbers)
	case c.Encoding == "base64":
		numbers, err = c.unpack()
	case c.Encoding == "csv":
		err = json.Unmarshal([]byte("["+c.Text+"]"), &numbers)
	default:
		for _, tile := range c.Tiles {
			numbers = append(numbers, tile.Number)
		}
	}
	if err == nil && len(numbers) != c.Columns*c.Rows {
		err = fmt.Errorf("it has %d tiles, and not %d×%d", len(numbers), c.Columns, c.Rows)
	}
	return numbers, err
}

func (c storedChunk) unpack() (numbers []uint32, err error) {
	packed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(c.Text), ""))
	if err != nil {
		return nil, err
	}
	var stream io.Reader = bytes.NewReader(packed)
	switch c.Compression {
	case "":
	case "zlib":
		stream, err = zlib.NewReader(stream)
	case "gzip":
		stream, err = gzip.NewReader(stream)
	case "zstd":
		stream, err = zstd.NewReader(stream, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(4*maxSquares))
	default:
		err = fmt.Errorf("the compression %q is unknown", c.Compression)
	}
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(stream, int64(4*c.Columns*c.Rows+4)))
	for ; len(data) >= 4; data = data[4:] {
		numbers = append(numbers, binary.LittleEndian.Uint32(data))
	}
	return numbers, err
}

func (o *storedOutline) points() (points []storedPoint, err error) {
	for pair := range strings.FieldsSeq(o.Points) {
		first, second, _ := strings.Cut(pair, ",")
		x, errX := strconv.ParseFloat(first, 64)
		y, errY := strconv.ParseFloat(second, 64)
		if err := errors.Join(errX, errY); err != nil {
			return nil, fmt.Errorf("%q is no point", pair)
		}
		points = append(points, storedPoint{x, y})
	}
	return points, nil
}
