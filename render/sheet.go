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

// sheet is one texture, packed in shelves. A picture is in main memory only until the sheet is next drawn.
type sheet struct {
	size    image.Point
	shelves []shelf
	pending []*image.RGBA // each with its place as its bounds
	stale   bool          // the texture holds pictures that have been given up
	texture *ebiten.Image
}

type shelf struct{ top, height, used int }

func newSheet() *sheet {
	s := &sheet{size: image.Pt(firstSheetSize, firstSheetSize)}
	s.reset()
	return s
}

func (s *sheet) reset() {
	s.shelves = s.shelves[:0]
	s.pending = nil
	s.stale = true
	white := s.allocate(whiteBlock, whiteBlock)
	draw.Draw(white, white.Rect, image.White, image.Point{}, draw.Src)
}

// allocate returns clear texels to be filled in, or nil if the sheet cannot grow to hold them.
func (s *sheet) allocate(w, h int) *image.RGBA {
	for {
		if box, ok := s.place(w, h); ok {
			texels := image.NewRGBA(box)
			s.pending = append(s.pending, texels)
			return texels
		}
		switch {
		case s.size.X <= s.size.Y && s.size.X < maxSheetSize:
			s.size.X *= 2
		case s.size.Y < maxSheetSize:
			s.size.Y *= 2
		default:
			return nil
		}
	}
}

func (s *sheet) place(w, h int) (image.Rectangle, bool) {
	size, top := s.size, 0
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

// outdated reports whether upload has anything to do. A sheet grows or is reset only along with a new picture.
func (s *sheet) outdated() bool { return len(s.pending) > 0 }

// upload returns the texture, with everything packed so far in it.
func (s *sheet) upload() *ebiten.Image {
	if old := s.texture; old == nil || s.stale || old.Bounds().Size() != s.size {
		// Unmanaged, so that Ebitengine adds no atlas offset to float32 coordinates.
		s.texture = ebiten.NewImageWithOptions(image.Rectangle{Max: s.size}, &ebiten.NewImageOptions{Unmanaged: true})
		if old != nil {
			if !s.stale {
				s.texture.DrawImage(old, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
			}
			old.Deallocate()
		}
	}
	for _, texels := range s.pending {
		s.texture.SubImage(texels.Rect).(*ebiten.Image).WritePixels(texels.Pix)
	}
	s.pending, s.stale = nil, false
	return s.texture
}
