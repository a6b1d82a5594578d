// Package vorbis decodes Ogg Vorbis files, to the Vorbis I specification. It lacks only floors of type 0, which
// encoders gave up before their first release.
package vorbis

import (
	"bytes"
	"iter"
)

// Decoder reads one file.
type Decoder struct {
	Rate, Channels int

	stream      stream
	setup       *setup
	short, long *transform
	channels    []channel
	previous    *transform // of the last packet
	scratch     []float64
	piece       []float64
}

// channel is what is known of one in the packet being decoded.
type channel struct {
	heights  []height
	coded    bool // it has a residue
	spectrum []float64
	tail     []float64 // the second half of the last block
}

// NewDecoder reads a file's headers.
func NewDecoder(data []byte) (*Decoder, error) {
	const prefix = len("\x01vorbis")
	s, err := readStream(data)
	if err != nil {
		return nil, err
	}
	if len(s.packets) < 3 || len(s.packets[0]) < prefix || !bytes.HasPrefix(s.packets[2], []byte("\x05vorbis")) {
		return nil, errDamaged
	}
	r := &bitReader{data: s.packets[0][prefix:]}
	r.at += 32 // the version
	d := &Decoder{stream: s, Channels: r.read(8)}
	d.Rate = r.read(31)
	r.at += 1 + 3*32 // the bit rates
	short := 1 << r.read(4)
	long := 1 << r.read(4)
	if d.Channels == 0 || short < 64 || long < short || long > 8192 {
		return nil, errDamaged
	}
	d.short, d.long = newTransform(short), newTransform(long)
	d.channels = make([]channel, d.Channels)
	for i := range d.channels {
		d.channels[i].spectrum = make([]float64, long/2)
	}
	d.scratch = make([]float64, long*d.Channels)
	d.setup, err = readSetup(&bitReader{data: s.packets[2][prefix:]}, d.Channels)
	return d, err
}

// Pieces yields the samples, with the channels in turn. A piece is good until the next.
func (d *Decoder) Pieces() iter.Seq2[[]float64, error] {
	return func(yield func([]float64, error) bool) {
		left := d.stream.frames
		for _, packet := range d.stream.packets[3:] {
			r := &bitReader{data: packet}
			if isHeader := r.flag(); isHeader || r.ended() {
				continue
			}
			number := r.read(width(len(d.setup.modes) - 1))
			if number >= len(d.setup.modes) {
				yield(nil, errDamaged)
				return
			}
			piece := d.decode(r, d.setup.modes[number])
			frames := min(uint64(len(piece)/d.Channels), left)
			left -= frames
			if !yield(piece[:int(frames)*d.Channels], nil) {
				return
			}
		}
	}
}

// decode returns the samples from the middle of the last packet's block to the middle of this one's.
func (d *Decoder) decode(r *bitReader, m mode) []float64 {
	current := d.short
	if m.long {
		current = d.long
		r.read(2) // the sizes of its neighbours, which overlap sees for itself
	}
	d.readSpectra(r, m.mapping, current.size/2)

	d.piece = d.piece[:0]
	if d.previous != nil {
		d.piece = append(d.piece, make([]float64, (d.previous.size+current.size)/4*d.Channels)...)
	}
	block := d.scratch[:current.size]
	for i := range d.channels {
		c := &d.channels[i]
		current.inverse(c.spectrum, block)
		if d.previous != nil {
			d.overlap(i, c.tail, block[:current.size/2])
		}
		c.tail = append(c.tail[:0], block[current.size/2:]...)
	}
	d.previous = current
	return d.piece
}

func (d *Decoder) readSpectra(r *bitReader, m *mapping, length int) {
	for i := range d.channels {
		c := &d.channels[i]
		c.heights = m.submaps[m.chosen[i]].floor.read(r, c.heights[:0])
		c.coded = len(c.heights) > 0
		c.spectrum = c.spectrum[:length]
		clear(c.spectrum)
	}
	for _, p := range m.pairs {
		magnitude, angle := &d.channels[p.magnitude], &d.channels[p.angle]
		either := magnitude.coded || angle.coded
		magnitude.coded, angle.coded = either, either
	}
	for number, sub := range m.submaps {
		var members []*channel
		for i, chosen := range m.chosen {
			if chosen == number {
				members = append(members, &d.channels[i])
			}
		}
		sub.residue.read(r, members, d.scratch)
	}
	for i := len(m.pairs) - 1; i >= 0; i-- {
		uncouple(d.channels[m.pairs[i].magnitude].spectrum, d.channels[m.pairs[i].angle].spectrum)
	}
	for i := range d.channels {
		c := &d.channels[i]
		if len(c.heights) == 0 {
			clear(c.spectrum)
		} else {
			m.submaps[m.chosen[i]].floor.apply(c.heights, c.spectrum)
		}
	}
}

// uncouple gets two channels back from the larger of their values and their difference.
func uncouple(magnitudes, angles []float64) {
	for i, magnitude := range magnitudes {
		difference := angles[i]
		if magnitude <= 0 {
			difference = -difference
		}
		if angles[i] > 0 {
			angles[i] = magnitude - difference
		} else {
			magnitudes[i], angles[i] = magnitude+difference, magnitude
		}
	}
}

// overlap fades from the last block's second half to this one's first, into one channel of the piece.
// The two halves have their middles together, and the fade is as long as the shorter.
func (d *Decoder) overlap(channel int, tail, head []float64) {
	slope := d.long.slope
	if min(len(tail), len(head)) < len(slope) {
		slope = d.short.slope
	}
	tailLead, headLead := (len(tail)-len(slope))/2, (len(head)-len(slope))/2
	for i := range len(d.piece) / d.Channels {
		var sample float64
		switch into := i - tailLead; {
		case into < 0:
			sample = tail[i]
		case into < len(slope):
			sample = tail[i]*slope[len(slope)-1-into] + head[headLead+into]*slope[into]
		default:
			sample = head[headLead+into]
		}
		d.piece[i*d.Channels+channel] = sample
	}
}
