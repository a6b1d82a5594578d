package serve

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"time"

	"github.com/orrery/orrery/internal/engine/web"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/textfile"
)

// Web says how browsers are served.
type Web struct {
	Folder string // the browser build; empty serves no browsers
	Listen string // the TCP address; empty is the same host and port as QUIC's
	// Origins are the hosts whose pages may connect, beside the server's own, as in "*.example.com".
	Origins           []string
	CertFile, KeyFile string // PEM; empty is plain HTTP
}

// site is the HTTP server of the page and its WebSocket.
type site struct {
	url     string
	exposed bool // other machines reach it without TLS
	server  *http.Server
	running sync.WaitGroup
}

func openSite(options Options, listener *transport.Listener) (*site, error) {
	routes, err := web.Open(options.Web.Folder)
	if err != nil {
		return nil, err
	}
	routes.Handle("GET /"+web.SocketPath, listener.WebSocket(options.Web.Origins...))
	secure, err := options.Web.loadTLS()
	if err != nil {
		return nil, err
	}
	gameHost, gamePort, _ := net.SplitHostPort(listener.Invite().Address) // a listener's address always splits
	socket, err := listenTCP(options, gamePort)
	if err != nil {
		return nil, fmt.Errorf("cannot listen for browsers: %w", err)
	}
	local := socket.Addr().(*net.TCPAddr)
	host := local.IP.String()
	if local.IP.IsUnspecified() {
		host = gameHost
	}
	link := url.URL{Scheme: "http", Host: net.JoinHostPort(cmp.Or(options.PublicHost, host), strconv.Itoa(local.Port)), Path: "/"}
	if secure != nil {
		link.Scheme, socket = "https", tls.NewListener(socket, secure)
	}
	log := cmp.Or(options.Server.Log, slog.New(slog.DiscardHandler))
	s := &site{url: link.String(), exposed: secure == nil && !local.IP.IsLoopback(), server: &http.Server{
		// These end a stalled download. They do not apply once a connection has become a WebSocket.
		Handler: routes, ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Minute,
		IdleTimeout: 30 * time.Second, MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}
	s.running.Go(func() {
		if err := s.server.Serve(socket); !errors.Is(err, http.ErrServerClosed) {
			log.Error("browsers can no longer join", "cause", err)
		}
	})
	return s, nil
}

// listenTCP takes QUIC's port number unless told otherwise, so that there is one to open in a firewall.
func listenTCP(options Options, gamePort string) (net.Listener, error) {
	if options.Web.Listen != "" {
		return net.Listen("tcp", options.Web.Listen)
	}
	host, asked, err := net.SplitHostPort(options.Listen)
	if err != nil {
		return nil, err
	}
	socket, err := net.Listen("tcp", net.JoinHostPort(host, gamePort))
	if err != nil && asked == "0" {
		return net.Listen("tcp", options.Listen)
	}
	return socket, err
}

func (w Web) loadTLS() (*tls.Config, error) {
	if w.CertFile == "" && w.KeyFile == "" {
		return nil, nil
	}
	certificate, err := tls.LoadX509KeyPair(w.CertFile, w.KeyFile)
	if err != nil {
		return nil, &textfile.Error{Cause: fmt.Errorf("cannot use the certificate %s with the key %s: %w", w.CertFile, w.KeyFile, err)}
	}
	return &tls.Config{Certificates: []tls.Certificate{certificate}, MinVersion: tls.VersionTLS12}, nil
}

// close stops the page. Open WebSockets belong to the transport's Listener, and are left to it.
func (s *site) close() {
	_ = s.server.Close()
	s.running.Wait()
}
