//go:build !js

package transport

import (
	"crypto/cipher"
	"crypto/tls"
	"encoding/binary"
	"fmt"

	"golang.org/x/crypto/chacha20poly1305"
)

// A sealed packet is a byte of flags, the connection's id and the packet's number, and then its body,
// encrypted. The three are authenticated with it. To a firewall it looks like the QUIC beside it.
const (
	sealedForm     = 0x40 // the top two bits of the flags
	sealedFormMask = 0xc0
	sealedHeader   = 1 + 4 + 4
	sealedOverhead = sealedHeader + chacha20poly1305.Overhead

	// replayWindow is by how many packets one may be overtaken, and still be taken.
	replayWindow = 1024
)

// sealer encrypts one end's packets, and opens the other's, each once.
type sealer struct {
	id      uint32
	out, in cipher.AEAD
	nonce   [chacha20poly1305.NonceSize]byte

	sent   uint32 // the number of the last packet; the first is 1
	newest uint32 // the highest that was opened
	opened [replayWindow]uint32
}

// exportKeys draws a key for each direction from a connection's TLS session (RFC 8446, section 7.5).
func exportKeys(state tls.ConnectionState) (client, server []byte, err error) {
	const size = chacha20poly1305.KeySize
	keys, err := state.ExportKeyingMaterial("EXPERIMENTAL "+protocol+" packets", nil, 2*size)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot make the connection's keys: %w", err)
	}
	return keys[:size], keys[size:], nil
}

func newSealer(id uint32, ownKey, peerKey []byte) *sealer {
	// These fail only for a key of another size.
	out, _ := chacha20poly1305.New(ownKey)
	in, _ := chacha20poly1305.New(peerKey)
	return &sealer{id: id, out: out, in: in}
}

// sealedID returns the connection that a packet claims to be of.
func sealedID(packet []byte) (id uint32, ok bool) {
	if len(packet) < sealedOverhead || packet[0]&sealedFormMask != sealedForm {
		return 0, false
	}
	return binary.LittleEndian.Uint32(packet[1:]), true
}

// seal overwrites a buffer with the next packet. Its number is the nonce, so the caller stops before that wraps.
func (s *sealer) seal(buffer []byte, flags byte, body []byte) []byte {
	s.sent++
	header := buffer[:0]
	header = append(header, sealedForm|flags)
	header = binary.LittleEndian.AppendUint32(header, s.id)
	header = binary.LittleEndian.AppendUint32(header, s.sent)
	binary.LittleEndian.PutUint32(s.nonce[:], s.sent)
	return s.out.Seal(header, s.nonce[:], body, header)
}

// open overwrites a buffer with a packet's body. It refuses a packet that is forged, altered, repeated or very late.
func (s *sealer) open(buffer, packet []byte) (body []byte, ok bool) {
	if len(packet) < sealedOverhead {
		return nil, false
	}
	number := binary.LittleEndian.Uint32(packet[5:])
	if number <= s.opened[number%replayWindow] || uint64(number)+replayWindow <= uint64(s.newest) {
		return nil, false
	}
	binary.LittleEndian.PutUint32(s.nonce[:], number)
	body, err := s.in.Open(buffer[:0], s.nonce[:], packet[sealedHeader:], packet[:sealedHeader])
	if err != nil {
		return nil, false
	}
	s.opened[number%replayWindow] = number
	s.newest = max(s.newest, number)
	return body, true
}
