package serve

import (
	"crypto/tls"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// No request here leaves the process: the addresses are only text, from the ranges kept for documentation.
func TestTheGateFindsTheVisitorAndRefusesASecretInTheClear(t *testing.T) {
	const refused, https = "", "\nX-Forwarded-Proto: https"
	proxies, err := parseProxies([]string{"10.1.0.0/16", " 198.51.100.9"})
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		name, peer, headers, path string
		tls                       bool
		want                      string
	}{
		{name: "this machine", peer: "127.0.0.1:9", want: "127.0.0.1"},
		{name: "a home network", peer: "192.168.1.5:9", want: "192.168.1.5"},
		{name: "a VPN", peer: "100.70.0.1:9", want: "100.70.0.1"},
		{name: "a link-local address", peer: "[fe80::1%eth0]:9", want: "fe80::1"},
		{name: "the Internet", peer: "203.0.113.5:9", want: refused},
		{name: "the Internet by IPv6", peer: "[2001:db8::1]:9", path: "play", want: refused},
		{name: "the Internet by a mapped address", peer: "[::ffff:203.0.113.5]:9", path: "api/status", want: refused},
		{name: "the Internet with TLS", peer: "203.0.113.5:9", tls: true, want: "203.0.113.5"},
		{name: "a health check", peer: "203.0.113.5:9", path: "healthz", want: "203.0.113.5"},
		{name: "a stranger's word", peer: "203.0.113.5:9", headers: "X-Forwarded-For: 192.168.1.5" + https, want: refused},
		{name: "a stranger's word with TLS", peer: "203.0.113.5:9", tls: true, headers: "X-Forwarded-For: 192.0.2.1", want: "203.0.113.5"},
		{name: "a proxy that was not named", peer: "10.2.0.1:9", headers: "X-Forwarded-For: 203.0.113.5" + https, want: "10.2.0.1"},
		{name: "a proxy", peer: "127.0.0.1:9", headers: "X-Forwarded-For: 203.0.113.5" + https, want: "203.0.113.5"},
		{name: "a proxy that adds to a lie", peer: "[::1]:9", headers: "X-Forwarded-For: 10.1.0.1, 203.0.113.5:77" + https, want: "203.0.113.5"},
		{name: "a proxy that adds a line", peer: "[::1]:9", headers: "X-Forwarded-For: 192.0.2.1\nX-Forwarded-For: 2001:db8::1" + https, want: "2001:db8::1"},
		{name: "two proxies", peer: "10.1.0.1:9", headers: "X-Forwarded-For: 192.0.2.1, 203.0.113.5, 10.1.0.2" + https, want: "203.0.113.5"},
		{name: "RFC 7239", peer: "127.0.0.1:9", headers: `Forwarded: For="[2001:db8::1]:4711";proto=https`, want: "2001:db8::1"},
		{name: "X-Real-IP", peer: "127.0.0.1:9", headers: "X-Real-IP: 203.0.113.5\nOrigin: https://play.test", want: "203.0.113.5"},
		{name: "a proxy that hides its visitor", peer: "127.0.0.1:9", headers: "X-Forwarded-For: 203.0.113.5, unknown", want: "127.0.0.1"},
		{name: "a proxy on plain HTTP", peer: "127.0.0.1:9", tls: true, headers: "X-Forwarded-For: 203.0.113.5\nX-Forwarded-Proto: http", want: refused},
		{name: "a proxy that gives no scheme", peer: "127.0.0.1:9", headers: "X-Forwarded-For: 203.0.113.5", want: refused},
		{name: "a browser that shows HTTPS", peer: "127.0.0.1:9", headers: "X-Forwarded-For: 203.0.113.5\nSec-Fetch-Mode: navigate", want: "203.0.113.5"},
		{name: "a proxy across the Internet", peer: "198.51.100.9:9", headers: "X-Forwarded-For: 203.0.113.5" + https, want: refused},
	} {
		request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/"+c.path, nil)
		request.RemoteAddr = c.peer
		if c.tls {
			request.TLS = &tls.ConnectionState{}
		}
		for line := range strings.Lines(c.headers) {
			name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
			request.Header.Add(name, value)
		}
		answer := httptest.NewRecorder()
		echo := func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, parseAddress(r.RemoteAddr).String())
		}
		(&gate{next: http.HandlerFunc(echo), proxies: proxies, log: slog.New(slog.DiscardHandler)}).ServeHTTP(answer, request)
		got := answer.Body.String()
		if answer.Code == http.StatusForbidden && strings.Contains(got, "--tls-cert") && !strings.Contains(got, "<script") {
			got = refused
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	if _, err := parseProxies([]string{"proxy.test"}); err == nil || !strings.Contains(err.Error(), "--proxy") {
		t.Errorf("a name in place of an address gives %v", err)
	}
}
