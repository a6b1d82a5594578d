package vorbis

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
)

var (
	errCutShort = errors.New("the Ogg file is cut short")
	errDamaged  = errors.New("the Ogg file is damaged")
)

// stream is the Vorbis stream of an Ogg file.
type stream struct {
	packets [][]byte
	frames  uint64 // as its last page gives them, which may end within a packet
}

// The layout of a page's header.
const (
	flagsAt    = 5
	granuleAt  = 6
	serialAt   = 14
	checksumAt = 22
	segmentsAt = 26
	headerSize = 27

	firstPage = 2
	lastPage  = 4
)

// readStream returns the first Vorbis stream of a file, and passes over any others, such as a video's.
func readStream(data []byte) (stream, error) {
	var (
		found  stream
		serial []byte
		packet []byte
	)
	for {
		header, body, err := splitPage(data)
		if err != nil {
			return found, err
		}
		data = data[len(header)+len(body):]
		if serial == nil {
			switch {
			case bytes.HasPrefix(body, []byte("\x01vorbis")):
				serial = header[serialAt:][:4]
			case bytes.HasPrefix(body, []byte("OpusHead")):
				return found, errors.New("the Ogg file holds Opus: export it as Ogg Vorbis")
			case header[flagsAt]&firstPage == 0:
				return found, errors.New("the Ogg file holds no Vorbis: export it as Ogg Vorbis")
			}
		}
		if !bytes.Equal(serial, header[serialAt:][:4]) {
			continue
		}
		for _, size := range header[headerSize:] {
			packet = append(packet, body[:size]...)
			body = body[size:]
			if size < 255 {
				found.packets = append(found.packets, packet)
				packet = nil
			}
		}
		if header[flagsAt]&lastPage != 0 {
			found.frames = binary.LittleEndian.Uint64(header[granuleAt:])
			return found, nil
		}
	}
}

// splitPage returns the page that data starts with. Its header includes the sizes of its segments.
func splitPage(data []byte) (header, body []byte, err error) {
	if len(data) < headerSize || len(data) < headerSize+int(data[segmentsAt]) {
		return nil, nil, errCutShort
	}
	header = data[:headerSize+int(data[segmentsAt])]
	end := len(header)
	for _, size := range header[headerSize:] {
		end += int(size)
	}
	if string(header[:4]) != "OggS" {
		return nil, nil, errDamaged
	}
	if end > len(data) {
		return nil, nil, errCutShort
	}
	if checksum(data[:end]) != binary.LittleEndian.Uint32(header[checksumAt:]) {
		return nil, nil, errDamaged
	}
	return header, data[len(header):end], nil
}

// checksum is the usual CRC-32 with its bits in the other order, and without its inversions.
func checksum(page []byte) uint32 {
	mirrored := make([]byte, len(page))
	for i, b := range page {
		mirrored[i] = bits.Reverse8(b)
	}
	clear(mirrored[checksumAt:][:4])
	return bits.Reverse32(^crc32.Update(^uint32(0), crc32.IEEETable, mirrored))
}

// bitReader reads a packet from the lowest bit of its first byte. Past the end it gives zeros.
type bitReader struct {
	data []byte
	at   int // bits
}

func (r *bitReader) bit() int {
	at := r.at
	r.at++
	if at/8 >= len(r.data) {
		return 0
	}
	return int(r.data[at/8] >> (at % 8) & 1)
}

func (r *bitReader) flag() bool { return r.bit() == 1 }

// read takes up to 31 bits.
func (r *bitReader) read(count int) (value int) {
	for i := range count {
		value |= r.bit() << i
	}
	return value
}

// ended reports whether more has been read than there was.
func (r *bitReader) ended() bool { return r.at > 8*len(r.data) }

// width returns how many bits a number takes.
func width(value int) int { return bits.Len(uint(max(value, 0))) }
