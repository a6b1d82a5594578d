package clip

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"slices"
	"testing"
	"time"
)

// A dot of one pixel crosses a gradient of a thousand colours.
func TestAGIFPlaysBackItsStills(t *testing.T) {
	dot := color.RGBA{0xd5, 0x5e, 0, 255}
	var stills []Still
	for i, at := range []int{0, 45, 90, 200} {
		picture := image.NewRGBA(image.Rect(0, 0, 256, 128))
		for y := range 128 {
			for x := range 256 {
				picture.SetRGBA(x, y, color.RGBA{uint8(y / 2), uint8(x), uint8(2 * y), 255})
			}
		}
		picture.SetRGBA(50*i, 9, dot)
		stills = append(stills, Still{picture, time.Duration(at) * time.Millisecond})
	}
	data, err := Encode(stills)
	if err != nil {
		t.Fatal(err)
	}
	animation, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || !slices.Equal(animation.Delay, []int{4, 5, 11, 50}) {
		t.Fatalf("%v; the delays are %v", err, animation.Delay)
	}
	screen := image.NewRGBA(stills[0].Rect)
	for i, picture := range animation.Image {
		draw.Draw(screen, screen.Rect, picture, image.Point{}, draw.Over)
		if got := screen.RGBAAt(50*i, 9); got != dot {
			t.Errorf("picture %d has the dot as %v", i, got)
		}
		for j, want := range stills[i].Pix {
			if off := int(screen.Pix[j]) - int(want); off < -24 || off > 24 {
				t.Fatalf("picture %d is off by %d at byte %d", i, off, j)
			}
		}
	}
}
