package serve_test

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/web"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/bots"
	"github.com/orrery/orrery/net/transport"
)

// proxyFor returns the address of a reverse proxy on loopback, which says that its visitors have an address and a scheme.
func (r *rig) proxyFor(address, scheme string) string {
	behind, err := url.Parse(r.page())
	r.must(err)
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
		p.SetURL(behind)
		p.Out.Header.Set("X-Forwarded-For", address)
		p.Out.Header.Set("X-Forwarded-Proto", scheme)
	}})
	r.t.Cleanup(proxy.Close)
	return proxy.URL + "/"
}

func TestBehindAProxyBansAndTheLimitGoByThePlayersAddress(t *testing.T) {
	options := withWeb(t)
	options.Console, options.Server.Settings.Server.MaxPerAddress = "127.0.0.1:0", 1
	r := start(t, options)
	join := func(name, address string) *client.Client {
		r.secret = name
		return r.join(name, func(ctx context.Context, clock transport.Clock) (transport.Conn, string, error) {
			conn, err := transport.DialWebSocket(ctx, r.proxyFor(address, "https")+web.SocketPath, clock)
			return conn, r.Invite.Token.String(), err
		})
	}
	ann, bob := join("Ann", "203.0.113.1"), join("Bob", "203.0.113.2")
	if err := join("Ann's twin", "203.0.113.1").Err(); err == nil || !strings.Contains(err.Error(), "from your address") {
		t.Errorf("a second player from one address got %v", err)
	}
	if _, told := r.call("", "api/do/ban", `{"player":2,"address":true}`); !strings.Contains(told, "203.0.113.2") {
		t.Errorf("the host was told %q", told)
	}
	r.until("the ban", func() bool { return bob.Err() != nil })
	r.until("another name to be banned too", func() bool { // until the old connection has gone, it is over the limit
		err := join("Robert", "203.0.113.2").Err()
		if err == nil {
			t.Fatal("the banned player is back in")
		}
		return wire.EndedWith(err, wire.Banned)
	})
	r.must(join("Cy", "203.0.113.3").Err())
	r.must(ann.Err())

	r.admitted("Local", "l")
	number := ask(r, func(s *server.Server) int { return s.Visitors()[2].Number })
	if _, told := r.call("", "api/do/ban", fmt.Sprintf(`{"player":%d,"address":true}`, number)); !strings.Contains(told, "but not their address") {
		t.Errorf("of a ban on loopback the host was told %q", told)
	}

	plain := r.proxyFor("203.0.113.4", "http")
	if got := get(t, http.DefaultClient, plain, nil); got.status != http.StatusForbidden || !strings.Contains(got.body, "not encrypted") {
		t.Errorf("over plain HTTP the page is %+v", got)
	}
	if _, err := transport.DialWebSocket(t.Context(), plain+web.SocketPath, nil); err == nil {
		t.Error("over plain HTTP the socket opens")
	}
}

func TestARenewedCertificateIsTakenUpOnceItsKeyIsThere(t *testing.T) {
	options := withWeb(t)
	secure(t, &options)
	r := start(t, options)
	served := func() []byte {
		dialer := tls.Dialer{Config: &tls.Config{InsecureSkipVerify: true}}
		conn, err := dialer.DialContext(t.Context(), "tcp", strings.Trim(strings.TrimPrefix(r.page(), "https:"), "/"))
		r.must(err)
		defer conn.Close()
		return conn.(*tls.Conn).ConnectionState().PeerCertificates[0].Raw
	}
	old := served()
	public, private, err := ed25519.GenerateKey(rand.Reader)
	r.must(err)
	renewed, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	r.must(err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	r.must(err)

	r.must(os.WriteFile(options.Web.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: renewed}), 0o600))
	if !slices.Equal(served(), old) {
		t.Error("half-way through the renewal, the old certificate is not served")
	}
	r.must(os.WriteFile(options.Web.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600))
	if !slices.Equal(served(), renewed) {
		t.Error("the renewed certificate is not served")
	}
}

func TestBotsComeBackToTheirPawnsAfterARestart(t *testing.T) {
	t.Parallel()
	options := sandbox(t)
	options.State = t.TempDir()
	r := start(t, options)
	ctx, dismiss := context.WithCancel(t.Context())
	results := make(chan error, 2)
	for _, record := range []string{"", t.TempDir()} {
		flock := bots.Options{Game: r.game, Invite: r.Invite, Count: 1, Record: record}
		go func() {
			_, err := bots.Run(ctx, flock)
			results <- err
		}()
	}
	pawns := func() (ids []world.ID) {
		r.until("the bots", func() bool { return r.clients() == 2 })
		return ask(r, func(s *server.Server) []world.ID {
			for _, v := range s.Visitors() {
				ids = append(ids, v.Pawn.ID)
			}
			return slices.Sorted(slices.Values(ids))
		})
	}
	before := pawns()
	r.stop()
	r = start(t, options)
	if after := pawns(); !slices.Equal(after, before) {
		t.Errorf("the bots had the pawns %v, and have %v", before, after)
	}
	dismiss()
	r.must(<-results)
	r.must(<-results)
}
