package transport

import (
	"context"
	"errors"
	"fmt"

	"github.com/coder/websocket"
)

// ListenAs fails in a browser, which has no QUIC.
func ListenAs(Credentials, string, Clock, Limits) (*Listener, error) {
	return Listen("", nil, Limits{})
}

// Listen fails in a browser, which has no QUIC.
func Listen(string, Clock, Limits) (*Listener, error) {
	return nil, fmt.Errorf("a browser cannot serve a game: %w", errors.ErrUnsupported)
}

// Dial fails in a browser, which has no QUIC. Use DialWebSocket.
func Dial(context.Context, Invite, Clock) (Conn, error) {
	return nil, fmt.Errorf("a browser joins through the server's web page, not an invite: %w", errors.ErrUnsupported)
}

// drop ends a socket without waiting for the peer. CloseNow would leave it open:
// a browser throws at every code but 1000 and an application's own.
func drop(socket *websocket.Conn) {
	const statusDropped = 4000
	go func() { _ = socket.Close(statusDropped, "") }()
}
