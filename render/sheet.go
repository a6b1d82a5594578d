package render

import (
	"image"
	"image/draw"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	firstSheetSize = 256
	maxSheetSize   = 4096 // texels; every graphics driver takes this much
	// Each sheet starts with a white block, so that plain shapes can join a textured batch.
	whiteBlock = 4
	whiteTexel = whiteBlock / 2
)

// sheet is one texture, packed in shelves. It lives in main memory until it is drawn.
type sheet struct {
	pixels  *image.RGBA
	shelves []shelf
	dirty   image.Rectangle
	texture *ebiten.Image
}

type shelf struct{ top, height, used int }

func newSheet() *sheet {
	s := &sheet{pixels: image.NewRGBA(image.Rect(0, 0, firstSheetSize, firstSheetSize))}
	s.reset()
	return s
}

func (s *sheet) reset() {
	clear(s.pixels.Pix)
	s.shelves, s.dirty = s.shelves[:0], s.pixels.Rect
	white, _ := s.allocate(whiteBlock, whiteBlock)
	draw.Draw(s.pixels, white, image.White, image.Point{}, draw.Src)
}

// allocate reserves a box of texels, growing the sheet as far as it may.
func (s *sheet) allocate(w, h int) (image.Rectangle, bool) {
	for {
		if box, ok := s.place(w, h); ok {
			s.dirty = s.dirty.Union(box)
			return box, true
		}
		size := s.pixels.Rect.Size()
		switch {
		case size.X <= size.Y && size.X < maxSheetSize:
			size.X *= 2
		case size.Y < maxSheetSize:
			size.Y *= 2
		default:
			return image.Rectangle{}, false
		}
		grown := image.NewRGBA(image.Rectangle{Max: size})
		draw.Draw(grown, s.pixels.Rect, s.pixels, image.Point{}, draw.Src)
		s.pixels = grown
	}
}

func (s *sheet) place(w, h int) (image.Rectangle, bool) {
	size, top := s.pixels.Rect.Size(), 0
	for i := range s.shelves {
		row := &s.shelves[i]
		if h <= row.height && 3*h >= 2*row.height && row.used+w <= size.X {
			row.used += w
			return image.Rect(row.used-w, row.top, row.used, row.top+h), true
		}
		top = row.top + row.height
	}
	if w > size.X || top+h > size.Y {
		return image.Rectangle{}, false
	}
	s.shelves = append(s.shelves, shelf{top: top, height: h, used: w})
	return image.Rect(0, top, w, top+h), true
}

// upload returns the texture, with everything packed so far in it.
func (s *sheet) upload() *ebiten.Image {
	if s.texture == nil || s.texture.Bounds() != s.pixels.Rect {
		if s.texture != nil {
			s.texture.Deallocate()
		}
		// Unmanaged, so that Ebitengine adds no atlas offset to float32 coordinates.
		s.texture = ebiten.NewImageWithOptions(s.pixels.Rect, &ebiten.NewImageOptions{Unmanaged: true})
		s.dirty = s.pixels.Rect
	}
	if !s.dirty.Empty() {
		rows := image.Rect(0, s.dirty.Min.Y, s.pixels.Rect.Dx(), s.dirty.Max.Y)
		s.texture.SubImage(rows).(*ebiten.Image).WritePixels(s.pixels.Pix[rows.Min.Y*s.pixels.Stride : rows.Max.Y*s.pixels.Stride])
		s.dirty = image.Rectangle{}
	}
	return s.texture
}
