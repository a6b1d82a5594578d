package wire

import (
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/net/transport"
)

// PluginStream carries the plugins that a client has asked for, a Piece a message.
const PluginStream = transport.Ground + 1

// Piece is a part of a plugin's packed WebAssembly.
type Piece struct {
	Hash   string
	Offset int
	Data   []byte
}

// Pieces is the codec of the plugin stream.
var Pieces = codec.Of[Piece]()
