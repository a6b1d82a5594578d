package transport

import (
	"context"
	"errors"
	"fmt"
)

// Listen fails in a browser, which has no QUIC.
func Listen(string, Clock, Limits) (*Listener, error) {
	return nil, fmt.Errorf("a browser cannot serve a game: %w", errors.ErrUnsupported)
}

// Dial fails in a browser, which has no QUIC. Use DialWebSocket.
func Dial(context.Context, Invite, Clock) (Conn, error) {
	return nil, fmt.Errorf("a browser joins through the server's web page, not an invite: %w", errors.ErrUnsupported)
}
