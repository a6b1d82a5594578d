package render

import (
	"fmt"
	"image"

	"github.com/hajimehoshi/ebiten/v2"
	"golang.org/x/image/draw"

	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/fmath"
)

const (
	cellBorder = 2 // texels around each cell that filtering may read
	// A smaller copy of a picture is used once a pixel would cover more texels than this.
	maxTexelsPerPixel = 1.6 * 1.6
)

// Atlas packs pictures into one texture of up to 4,096 texels a side, each with
// its own chain of half-sized copies. Any number of views and overlays share one.
// It touches the GPU only when something is submitted.
type Atlas struct {
	sheet         *sheet
	flat, pattern *ebiten.Shader
	scratch       *ebiten.Image // one pixel, for flush to draw on
}

// NewAtlas returns an empty atlas.
func NewAtlas() *Atlas { return &Atlas{sheet: newSheet()} }

// Region is a picture in an atlas. The zero value is plain white.
type Region struct{ picture *picture }

type picture struct {
	sheet   *sheet
	levels  []level // from full size down to one texel
	period  float64 // metres across one repeat, or zero
	nearest bool
}

type level struct {
	cell
	area float64 // texels
}

// cell is a box of texels.
type cell struct{ left, top, right, bottom uint16 }

// extent returns the corner and the size, as the pattern shader takes them.
func (c cell) extent() (x, y, w, h float32) {
	return float32(c.left), float32(c.top), float32(c.right - c.left), float32(c.bottom - c.top)
}

// Size returns the picture's width and height in texels.
func (r Region) Size() (w, h int) {
	if r.picture == nil {
		return 1, 1
	}
	c := r.picture.levels[0]
	return int(c.right - c.left), int(c.bottom - c.top)
}

// Nearest returns the same picture for pixel art: each pixel takes the nearest
// texel, so that edges stay hard however large it is drawn.
func (r Region) Nearest() Region {
	if r.picture == nil {
		return r
	}
	return Region{&picture{r.picture.sheet, r.picture.levels, r.picture.period, true}}
}

func (r Region) shading() shading {
	if r.picture != nil && r.picture.nearest {
		return texturedNearest
	}
	return textured
}

// cellFor returns the copy that suits a picture drawn over this many device pixels.
func (r Region) cellFor(pixels float64) cell {
	if r.picture == nil {
		return cell{whiteTexel, whiteTexel, whiteTexel, whiteTexel}
	}
	levels, i := r.picture.levels, 0
	for i < len(levels)-1 && levels[i].area > pixels*maxTexelsPerPixel {
		i++
	}
	return levels[i].cell
}

func (r Region) repeats() bool { return r.picture != nil && r.picture.period > 0 }

// Add copies a picture in. Its edge texels are carried outwards, so opaque tiles
// meet with no seam; leave a clear margin around art that needs a smooth outline.
func (a *Atlas) Add(img image.Image) (Region, error) { return a.add(img, 0) }

// AddPattern copies in a picture that repeats across the triangles of a Mesh,
// one copy every width metres. Copies are square, and upright in their frame.
func (a *Atlas) AddPattern(img image.Image, width float64) (Region, error) {
	if !fmath.Finite(width) || width <= 0 {
		return Region{}, fmt.Errorf("render: a pattern's width must be positive, but was %v", width)
	}
	return a.add(img, width)
}

func (a *Atlas) add(img image.Image, period float64) (Region, error) {
	size := img.Bounds().Size()
	if most := maxSheetSize - 2*cellBorder; size.X <= 0 || size.Y <= 0 || max(size.X, size.Y) > most {
		return Region{}, fmt.Errorf("render: a picture must be 1 to %d texels a side, but was %d×%d", most, size.X, size.Y)
	}
	texels := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(texels, texels.Rect, img, img.Bounds().Min, draw.Src)
	p := &picture{sheet: a.sheet, period: period}
	for {
		w, h := texels.Rect.Dx(), texels.Rect.Dy()
		space := a.sheet.allocate(w+2*cellBorder, h+2*cellBorder)
		if space == nil {
			return Region{}, fmt.Errorf("render: the atlas has no room for a picture of %d×%d", size.X, size.Y)
		}
		copyWithBorder(space, texels, period > 0)
		p.levels = append(p.levels, level{cellOf(space.Rect.Inset(cellBorder)), float64(w * h)})
		if w == 1 && h == 1 {
			return Region{p}, nil
		}
		half := image.NewRGBA(image.Rect(0, 0, (w+1)/2, (h+1)/2))
		draw.ApproxBiLinear.Scale(half, half.Rect, texels, texels.Rect, draw.Src, nil)
		texels = half
	}
}

func cellOf(box image.Rectangle) cell {
	return cell{uint16(box.Min.X), uint16(box.Min.Y), uint16(box.Max.X), uint16(box.Max.Y)}
}

func copyWithBorder(dst, src *image.RGBA, wrap bool) {
	box := dst.Rect
	source := func(i, size int) int {
		if wrap {
			return (i - cellBorder + cellBorder*size) % size
		}
		return min(max(i-cellBorder, 0), size-1)
	}
	for y := range box.Dy() {
		from := source(y, src.Rect.Dy())
		for x := range box.Dx() {
			dst.SetRGBA(box.Min.X+x, box.Min.Y+y, src.RGBAAt(source(x, src.Rect.Dx()), from))
		}
	}
}

func (a *Atlas) shader(m material) *ebiten.Shader {
	shader, source := &a.flat, assets.FlatShader
	if m.repeats() {
		shader, source = &a.pattern, assets.PatternShader
	}
	if *shader == nil {
		var err error
		*shader, err = ebiten.NewShader(source())
		if err != nil {
			panic(fmt.Sprintf("render: a built-in shader does not compile: %v", err))
		}
	}
	return *shader
}
