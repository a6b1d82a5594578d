package vorbis

import (
	"math"
	"math/bits"
	"math/cmplx"
)

// transform turns spectra into blocks of one size, by the inverse modified discrete cosine transform.
type transform struct {
	size   int
	slope  []float64    // the rising half of its window
	twists []complex128 // applied before and after the Fourier transform
	roots  []complex128 // of unity
	work   []complex128
	folded []float64
}

func newTransform(size int) *transform {
	half, quarter := size/2, size/4
	t := &transform{size: size, work: make([]complex128, quarter), folded: make([]float64, half)}
	for i := range half {
		sine := math.Sin((float64(i) + 0.5) / float64(half) * math.Pi / 2)
		t.slope = append(t.slope, math.Sin(math.Pi/2*sine*sine))
	}
	for i := range quarter {
		t.twists = append(t.twists, cmplx.Rect(1, -math.Pi*(float64(i)+0.125)/float64(half)))
		t.roots = append(t.roots, cmplx.Rect(1, -2*math.Pi*float64(i)/float64(quarter)))
	}
	return t
}

// inverse sets block[n] to the sum over k of spectrum[k]·cos(π/N·(n + ½ + N/2)·(k + ½)), where N is len(spectrum).
// That is a cosine transform of type IV, which a Fourier transform of half its length gives, unfolded by its symmetries.
func (t *transform) inverse(spectrum, block []float64) {
	half, quarter := t.size/2, t.size/4
	shift := bits.UintSize - width(quarter-1)
	for i, twist := range t.twists {
		t.work[bits.Reverse(uint(i))>>shift] = complex(spectrum[2*i], spectrum[half-1-2*i]) * twist
	}
	for span := 1; span < quarter; span *= 2 {
		stride := quarter / (2 * span)
		for first := 0; first < quarter; first += 2 * span {
			even, odd := t.work[first:][:span], t.work[first+span:][:span]
			for i := range even {
				turned := odd[i] * t.roots[i*stride]
				even[i], odd[i] = even[i]+turned, even[i]-turned
			}
		}
	}
	for i, twist := range t.twists {
		value := t.work[i] * twist
		t.folded[2*i], t.folded[half-1-2*i] = real(value), -imag(value)
	}
	for i := range quarter {
		block[i] = t.folded[quarter+i]
		block[half-1-i] = -t.folded[quarter+i]
		block[half+i] = -t.folded[quarter-1-i]
		block[t.size-1-i] = -t.folded[quarter-1-i]
	}
}
