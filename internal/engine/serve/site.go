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
)

// Web says how browsers are served.
type Web struct {
	Folder string // the browser build; empty serves no browsers
	Listen string // the TCP address; empty is the same host and port as QUIC's
	// Origins are the hosts whose pages may connect, beside the server's own, as in "*.example.com".
	Origins []string
	// Proxies are the addresses and networks, beside loopback, from which X-Forwarded-For is believed.
	Proxies           []string
	CertFile, KeyFile string // PEM; empty is plain HTTP
}

// site is an HTTP server: that of the page and its WebSocket, or the console's.
type site struct {
	url     string
	exposed bool // other machines reach it without TLS
	server  *http.Server
	running sync.WaitGroup
}

func (s *Service) openSite() error {
	o := &s.options
	if o.Web.Folder == "" {
		return nil
	}
	routes, err := web.Open(o.Web.Folder)
	if err != nil {
		return err
	}
	routes.Handle("GET /"+web.SocketPath, s.listener.WebSocket(o.Web.Origins...))
	socket, err := s.listenForBrowsers()
	if err != nil {
		return fmt.Errorf("cannot listen for browsers: %w", err)
	}
	s.access.Ports.Web = portOf(socket.Addr().String())
	s.site, err = s.serveHTTP(socket, routes, true)
	return err
}

// serveHTTP takes over a socket. One that is not public is on plain HTTP, and named by its address, while it is on loopback.
func (s *Service) serveHTTP(socket net.Listener, routes http.Handler, public bool) (*site, error) {
	secure, tlsErr := s.options.Web.loadTLS(s.log)
	proxies, proxyErr := parseProxies(s.options.Web.Proxies)
	if err := cmp.Or(tlsErr, proxyErr); err != nil {
		socket.Close()
		return nil, err
	}
	routes = &gate{next: routes, proxies: proxies, log: s.log}
	local := socket.Addr().(*net.TCPAddr)
	host := local.IP.String()
	if local.IP.IsUnspecified() {
		host, _, _ = net.SplitHostPort(s.listener.Invite().Address) // a listener's address always splits
	}
	link := url.URL{Scheme: "http", Path: "/"}
	if public || !local.IP.IsLoopback() {
		host = cmp.Or(s.options.PublicHost, host)
		if secure != nil {
			link.Scheme, socket = "https", tls.NewListener(socket, secure)
		}
	}
	link.Host = net.JoinHostPort(host, strconv.Itoa(local.Port))
	opened := &site{url: link.String(), exposed: secure == nil && !local.IP.IsLoopback(), server: &http.Server{
		// These end a stalled download. They do not apply once a connection has become a WebSocket.
		Handler: routes, ReadHeaderTimeout: 5 * time.Second, ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Minute,
		IdleTimeout: 30 * time.Second, MaxHeaderBytes: 32 << 10, ErrorLog: slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
	}}
	opened.running.Go(func() {
		if err := opened.server.Serve(socket); !errors.Is(err, http.ErrServerClosed) {
			s.log.Error("a page is no longer served", "page", opened.url, "cause", err)
		}
	})
	return opened, nil
}

// listenForBrowsers takes QUIC's port number unless told otherwise, so that there is one to open in a firewall.
func (s *Service) listenForBrowsers() (net.Listener, error) {
	o, ports := &s.options, s.access.Ports
	if o.Web.Listen != "" {
		return net.Listen("tcp", withPort(o.Web.Listen, ports.Web))
	}
	socket, err := net.Listen("tcp", withPort(o.Listen, cmp.Or(ports.Web, ports.Game)))
	if err != nil && ports.Web == 0 {
		return net.Listen("tcp", o.Listen)
	}
	return socket, err
}

// close stops the page. Open WebSockets belong to the transport's Listener, and are left to it.
func (s *site) close() {
	if s != nil {
		_ = s.server.Close()
		s.running.Wait()
	}
}
