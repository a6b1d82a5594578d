package transport

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/coder/websocket"
)

// WebSocket returns the handler through which browsers join this Listener, under
// its limits. A page must come from the request's own host, or from one that
// matches a pattern such as "*.example.com", on any port, or "https://example.com:8443",
// on that scheme and port alone. The HTTP server that it is mounted on
// supplies TLS, and needs a ReadHeaderTimeout of its own.
func (l *Listener) WebSocket(origins ...string) http.Handler {
	origins = originPatterns(origins)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{protocol}, OriginPatterns: origins})
		if err != nil {
			return // Accept has answered with the cause
		}
		m := newMux(socket, l.limits.MessageRate)
		if socket.Subprotocol() != protocol {
			m.close(errOtherProtocol.Error())
			return
		}
		l.serve(m, r.RemoteAddr)
	})
}

// originPatterns spells out each pattern for the websocket package, which matches
// host and port as one text, and reads the brackets of IPv6 as a class of characters.
func originPatterns(origins []string) (patterns []string) {
	for _, origin := range origins {
		origin = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(origin)), "/")
		origin = bracketedIPv6.ReplaceAllString(origin, `\[$1\]`)
		host := strings.TrimSuffix(origin, originPort.FindString(origin))
		switch port := origin[len(host):]; port {
		case "":
			patterns = append(patterns, host, host+":*")
		case ":80", ":443": // which a browser leaves out
			scheme := map[string]string{":80": "http://", ":443": "https://"}[port]
			patterns = append(patterns, origin, scheme+strings.TrimPrefix(host, scheme))
		default:
			patterns = append(patterns, origin)
		}
	}
	return patterns
}

var (
	bracketedIPv6 = regexp.MustCompile(`\[([0-9a-f.]*:[0-9a-f:.]*)\]`)
	originPort    = regexp.MustCompile(`:[0-9*]+$`)
)

// DialWebSocket connects to a ws:// or wss:// URL, from a browser or anywhere else.
// It blocks for up to a few seconds. A full server's reason comes through the Conn's Err.
func DialWebSocket(ctx context.Context, url string, clock Clock) (Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, idleTimeout)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, url, &websocket.DialOptions{Subprotocols: []string{protocol}}) //nolint:bodyclose // Dial closes it.
	if err != nil {
		return nil, fmt.Errorf("cannot join %s: %w", url, err)
	}
	m := newMux(socket, 0)
	if socket.Subprotocol() != protocol {
		m.close("")
		return nil, fmt.Errorf("cannot join %s: %w", url, errOtherProtocol)
	}
	return newNetConn(m, clock, nil), nil
}
