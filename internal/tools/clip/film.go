// Package clip keeps the last seconds of the screen, and makes an animated GIF of them.
package clip

import (
	"image"
	"time"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	// Span is how much a Film keeps.
	Span     = 3 * time.Second
	interval = 40 * time.Millisecond // between its pictures, at least
	widest   = 960                   // px
)

// Film holds its pictures on the GPU, since reading each back would make the drawn frames uneven. The zero value is empty.
type Film struct {
	shots []shot // the oldest first
	now   time.Duration
}

type shot struct {
	picture *ebiten.Image
	at      time.Duration
}

// Add takes a finished drawn frame, some time after the last.
func (f *Film) Add(screen *ebiten.Image, elapsed time.Duration) {
	f.now += elapsed
	whole := screen.Bounds().Size()
	size := whole.Mul(min(whole.X, widest)).Div(whole.X)
	size.Y = max(size.Y, 1)
	if n := len(f.shots); n > 0 && f.shots[0].picture.Bounds().Size() != size {
		f.Clear()
	} else if n > 0 && f.now/interval == f.shots[n-1].at/interval {
		return
	}
	var picture *ebiten.Image
	for len(f.shots) > 0 && f.now-f.shots[0].at >= Span {
		if picture != nil {
			picture.Deallocate()
		}
		picture, f.shots = f.shots[0].picture, f.shots[1:]
	}
	if picture == nil {
		picture = ebiten.NewImageWithOptions(image.Rectangle{Max: size}, &ebiten.NewImageOptions{Unmanaged: true})
	}
	options := ebiten.DrawImageOptions{Blend: ebiten.BlendCopy, Filter: ebiten.FilterLinear, DisableMipmaps: true}
	options.GeoM.Scale(float64(size.X)/float64(whole.X), float64(size.Y)/float64(whole.Y))
	picture.DrawImage(screen, &options)
	f.shots = append(f.shots, shot{picture, f.now})
}

// Clear gives the pictures' memory back.
func (f *Film) Clear() {
	for _, s := range f.shots {
		s.picture.Deallocate()
	}
	f.shots = nil
}

// Read copies the pictures from the GPU.
func (f *Film) Read() (stills []Still) {
	for _, s := range f.shots {
		picture := image.NewRGBA(s.picture.Bounds())
		s.picture.ReadPixels(picture.Pix)
		stills = append(stills, Still{picture, s.at})
	}
	return stills
}
