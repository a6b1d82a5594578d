package server

import (
	"slices"

	"github.com/orrery/orrery/internal/engine/wire"
)

const (
	pieceSize = 8 << 10
	// maxUploads is how often one client is sent one version of a plugin.
	maxUploads = 3
)

// uploads is the plugins that a client has asked for.
type uploads struct {
	pieces []wire.Piece // what is left of each
	asked  map[string]int
}

func (s *streamer) askedForPlugin(p *player, hash string) {
	packed := s.Plugins.Host.Packed(hash)
	if packed == nil || p.asked[hash] == maxUploads {
		return
	}
	if p.asked == nil {
		p.asked = map[string]int{}
	}
	p.asked[hash]++
	p.pieces = append(p.pieces, wire.Piece{Hash: hash, Data: packed})
}

// sendPiece sends the next part of a plugin, and reports whether there was one, and room for it.
func (s *streamer) sendPiece(p *player) bool {
	if len(p.pieces) == 0 || !p.streamRoom(wire.PluginStream) {
		return false
	}
	left := &p.pieces[0]
	piece := wire.Piece{Hash: left.Hash, Offset: left.Offset, Data: left.Data[:min(len(left.Data), pieceSize)]}
	p.send(wire.PluginStream, wire.Pieces.Append(s.scratch.bytes[:0], &piece))
	left.Offset, left.Data = left.Offset+len(piece.Data), left.Data[len(piece.Data):]
	if len(left.Data) == 0 {
		p.pieces = slices.Delete(p.pieces, 0, 1)
	}
	return true
}
