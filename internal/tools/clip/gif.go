package clip

import (
	"bytes"
	"image"
	"image/color"
	"image/gif"
	"math"
	"time"
)

// Still is one picture of an animation, and when it appeared.
type Still struct {
	*image.RGBA
	At time.Duration
}

// bins is how many colours there are at five bits a channel.
const bins = 1 << 15

func binOf(pixel []uint8) int { return int(pixel[0]>>3)<<10 | int(pixel[1]>>3)<<5 | int(pixel[2]>>3) }

// Encode makes a looping GIF of stills of one size. It does not dither, which would shimmer like the shake that is to be shown.
func Encode(stills []Still) ([]byte, error) {
	const (
		unchanged  = 0 // the palette's transparent entry
		hundredth  = 10 * time.Millisecond
		lastLasts  = 50 // hundredths, so that the loop's end is no jump of the world's
		leastDelay = 2  // browsers slow down anything shorter
	)
	palette, nearest := choosePalette(stills)
	var (
		animation gif.GIF
		shown     []uint8
	)
	for i, still := range stills {
		picture, delay := image.NewPaletted(still.Rect, palette), lastLasts
		if i == 0 {
			shown = make([]uint8, len(picture.Pix))
		}
		for j := range picture.Pix {
			if index := nearest[binOf(still.Pix[4*j:])]; index != shown[j] {
				picture.Pix[j], shown[j] = index, index
			} else {
				picture.Pix[j] = unchanged
			}
		}
		if i+1 < len(stills) {
			delay = max(int(stills[i+1].At/hundredth-still.At/hundredth), leastDelay)
		}
		animation.Image, animation.Delay = append(animation.Image, picture), append(animation.Delay, delay)
		animation.Disposal = append(animation.Disposal, gif.DisposalNone)
	}
	var file bytes.Buffer
	err := gif.EncodeAll(&file, &animation)
	return file.Bytes(), err
}

// choosePalette adds, one by one, the colour that is most missed. Distance counts
// for more than area, so the few pixels of a trail's dots keep their colours.
func choosePalette(stills []Still) (palette color.Palette, nearest []uint8) {
	var (
		counts = make([]int, bins)
		sums   = make([][3]int, bins)
		gaps   = make([]float64, bins) // squared, to the nearest in the palette
	)
	for _, still := range stills {
		for j := 0; j < len(still.Pix); j += 4 {
			pixel := still.Pix[j : j+3]
			bin := binOf(pixel)
			counts[bin]++
			for c, value := range pixel {
				sums[bin][c] += int(value)
			}
		}
	}
	mean := func(bin, c int) int { return sums[bin][c] / counts[bin] }
	palette, nearest = color.Palette{color.Transparent}, make([]uint8, bins)
	for next := 0; len(palette) < 256; {
		missed := 0.0
		for bin, count := range counts {
			if need := math.Sqrt(float64(count)) * max(gaps[bin], float64(2-len(palette))); need > missed {
				next, missed = bin, need
			}
		}
		if missed == 0 {
			break
		}
		for bin, count := range counts {
			if count == 0 {
				continue
			}
			r := mean(bin, 0) - mean(next, 0)
			g := mean(bin, 1) - mean(next, 1)
			b := mean(bin, 2) - mean(next, 2)
			if gap := float64(r*r + g*g + b*b); gap < gaps[bin] || len(palette) == 1 {
				gaps[bin], nearest[bin] = gap, uint8(len(palette))
			}
		}
		palette = append(palette, color.RGBA{uint8(mean(next, 0)), uint8(mean(next, 1)), uint8(mean(next, 2)), 255})
	}
	return palette, nearest
}
