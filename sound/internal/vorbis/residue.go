package vorbis

import "slices"

// The layouts of a residue's vectors.
const (
	strided     = 0 // a vector's values are spread over its partition
	sequential  = 1
	interleaved = 2 // sequential, with the channels woven into one
)

const passes = 8

// residue is the fine detail of a spectrum. That is cut into partitions, and each of several passes adds vectors to
// each partition, from the book that the partition's class has for that pass.
type residue struct {
	layout     int
	begin, end int
	size       int // of a partition
	classBook  *codebook
	books      [][passes]*codebook // by class
}

func (s *setup) readResidue(r *bitReader) (*residue, error) {
	res := &residue{layout: r.read(16)}
	res.begin = r.read(24)
	res.end = r.read(24)
	res.size = r.read(24) + 1
	masks := make([]int, r.read(6)+1)
	res.classBook = pick(s, s.books, r.read(8))
	for i := range masks {
		masks[i] = r.read(3)
		if r.flag() {
			masks[i] |= r.read(5) << 3
		}
	}
	res.books = make([][passes]*codebook, len(masks))
	for class, mask := range masks {
		for pass := range passes {
			if mask>>pass&1 == 0 {
				continue
			}
			book := pick(s, s.books, r.read(8))
			if book == nil || book.vectors == nil {
				return nil, errDamaged
			}
			res.books[class][pass] = book
		}
	}
	if res.layout > interleaved {
		return nil, errDamaged
	}
	return res, nil
}

// read adds a packet's residue to the spectra of some channels. Woven is room for all their values.
func (res *residue) read(r *bitReader, channels []*channel, woven []float64) {
	if !slices.ContainsFunc(channels, func(c *channel) bool { return c.coded }) {
		return
	}
	if res.layout != interleaved {
		var spectra [][]float64
		for _, c := range channels {
			if c.coded {
				spectra = append(spectra, c.spectrum)
			}
		}
		res.readPasses(r, spectra)
		return
	}
	woven = woven[:len(channels)*len(channels[0].spectrum)]
	clear(woven)
	res.readPasses(r, [][]float64{woven})
	for i, c := range channels {
		for x := range c.spectrum {
			c.spectrum[x] = woven[x*len(channels)+i]
		}
	}
}

// readPasses stops where the packet does, since an encoder may leave out the last detail.
func (res *residue) readPasses(r *bitReader, spectra [][]float64) {
	count := max(min(res.end, len(spectra[0]))-res.begin, 0) / res.size
	group := res.classBook.dimensions // partitions whose classes share a code
	classes := make([][]int, len(spectra))
	for i := range classes {
		classes[i] = make([]int, count+group)
	}
	for pass := range passes {
		for partition := range count {
			if pass == 0 && partition%group == 0 && !res.readClasses(r, classes, partition) {
				return
			}
			for i, spectrum := range spectra {
				book := res.books[classes[i][partition]][pass]
				if book != nil && !res.readPartition(r, book, spectrum[res.begin+partition*res.size:][:res.size]) {
					return
				}
			}
		}
	}
}

func (res *residue) readClasses(r *bitReader, classes [][]int, first int) bool {
	for _, list := range classes {
		digits, found := res.classBook.entry(r)
		if !found {
			return false
		}
		for i := res.classBook.dimensions - 1; i >= 0; i-- {
			list[first+i] = digits % len(res.books)
			digits /= len(res.books)
		}
	}
	return true
}

func (res *residue) readPartition(r *bitReader, book *codebook, partition []float64) bool {
	count := len(partition) / book.dimensions
	for i := range count {
		vector := book.vector(r)
		if vector == nil {
			return false
		}
		for j, value := range vector {
			if res.layout == strided {
				partition[i+j*count] += value
			} else {
				partition[i*book.dimensions+j] += value
			}
		}
	}
	return true
}
