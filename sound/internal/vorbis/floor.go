package vorbis

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"
)

// floor is the outline of a spectrum: straight lines, in decibels, between posts. Each post's height is
// coded as its distance from the line between two earlier posts.
type floor struct {
	partitions []*floorClass
	multiplier int
	posts      []post
	order      []int // of the posts from left to right
}

type post struct {
	x         int
	low, high int // the nearest earlier posts on either side
}

// floorClass says how a run of posts is coded.
type floorClass struct {
	posts      int
	choiceBits int
	master     *codebook   // chooses among the books
	books      []*codebook // nil gives zero
}

// height is a post's, in one packet.
type height struct {
	y    int
	used bool // the outline bends at it
}

func (s *setup) readFloor(r *bitReader) (*floor, error) {
	if r.read(16) != 1 {
		return nil, errors.New("the Ogg file has a kind of Vorbis from before 2002: export it again")
	}
	numbers := make([]int, r.read(5))
	count := 0
	for i := range numbers {
		numbers[i] = r.read(4)
		count = max(count, numbers[i]+1)
	}
	classes := make([]floorClass, count)
	for i := range classes {
		class := &classes[i]
		class.posts = r.read(3) + 1
		class.choiceBits = r.read(2)
		if class.choiceBits > 0 {
			class.master = pick(s, s.books, r.read(8))
		}
		class.books = make([]*codebook, 1<<class.choiceBits)
		for j := range class.books {
			if number := r.read(8); number > 0 {
				class.books[j] = pick(s, s.books, number-1)
			}
		}
	}
	f := &floor{multiplier: r.read(2) + 1}
	xBits := r.read(4)
	f.posts = []post{{x: 0}, {x: 1 << xBits}}
	for _, number := range numbers {
		f.partitions = append(f.partitions, &classes[number])
		for range classes[number].posts {
			if !f.addPost(r.read(xBits)) {
				return nil, errDamaged
			}
		}
	}
	for i := range f.posts {
		f.order = append(f.order, i)
	}
	slices.SortFunc(f.order, func(a, b int) int { return cmp.Compare(f.posts[a].x, f.posts[b].x) })
	return f, nil
}

// addPost reports whether no post was there yet.
func (f *floor) addPost(x int) bool {
	added := post{x: x, low: 0, high: 1}
	for i, other := range f.posts {
		switch {
		case other.x == x:
			return false
		case other.x < x && other.x > f.posts[added.low].x:
			added.low = i
		case other.x > x && other.x < f.posts[added.high].x:
			added.high = i
		}
	}
	f.posts = append(f.posts, added)
	return true
}

// read appends the heights of one channel in a packet. It appends none if the channel is silent.
func (f *floor) read(r *bitReader, heights []height) []height {
	if !r.flag() {
		return heights
	}
	span := [...]int{256, 128, 86, 64}[f.multiplier-1]
	for range 2 {
		heights = append(heights, height{r.read(width(span - 1)), true})
	}
	for _, class := range f.partitions {
		choices, found := 0, true
		if class.master != nil {
			choices, found = class.master.entry(r)
		}
		for range class.posts {
			code := 0
			if book := class.books[choices&(len(class.books)-1)]; book != nil && found {
				code, found = book.entry(r)
			}
			if !found {
				return heights[:0]
			}
			choices >>= class.choiceBits
			heights = f.appendHeight(heights, code, span)
		}
	}
	return heights
}

// appendHeight decodes the next post's height. Codes go down and up from the line in turn, and then on to the side that has room left.
func (f *floor) appendHeight(heights []height, code, span int) []height {
	p := f.posts[len(heights)]
	low, high := &heights[p.low], &heights[p.high]
	y := low.y + (high.y-low.y)*(p.x-f.posts[p.low].x)/(f.posts[p.high].x-f.posts[p.low].x)
	if code == 0 {
		return append(heights, height{y, false})
	}
	low.used, high.used = true, true
	above := span - y
	switch {
	case code >= 2*min(above, y) && above > y:
		y = code
	case code >= 2*min(above, y):
		y = span - 1 - code
	case code%2 == 1:
		y -= (code + 1) / 2
	default:
		y += code / 2
	}
	return append(heights, height{min(max(y, 0), span-1), true})
}

// amplitudes has the gain of each height, in even steps over 140 dB.
var amplitudes = sync.OnceValue(func() (table [256]float64) {
	for y := range table {
		table[y] = math.Pow(10, float64(y-255)*140/256/20)
	}
	return table
})

// apply multiplies a spectrum by the outline.
func (f *floor) apply(heights []height, spectrum []float64) {
	table := amplitudes()
	fromX, fromY := 0, min(heights[0].y*f.multiplier, 255)
	for _, i := range f.order[1:] {
		if !heights[i].used {
			continue
		}
		toX, toY := f.posts[i].x, min(heights[i].y*f.multiplier, 255)
		for x := fromX; x < min(toX, len(spectrum)); x++ {
			spectrum[x] *= table[fromY+(toY-fromY)*(x-fromX)/(toX-fromX)]
		}
		fromX, fromY = toX, toY
	}
	for x := fromX; x < len(spectrum); x++ {
		spectrum[x] *= table[fromY]
	}
}
