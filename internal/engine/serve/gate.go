package serve

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
)

// gate stands before the players' page and the console. It finds out where a request comes from,
// through the host's own proxies, and turns away a visitor whose secret would cross the Internet unencrypted.
type gate struct {
	next    http.Handler
	proxies []netip.Prefix // beside loopback
	log     *slog.Logger

	unknownProxy, unencrypted sync.Once // each is logged once
}

func parseProxies(texts []string) (networks []netip.Prefix, _ error) {
	for _, text := range texts {
		network, err := netip.ParsePrefix(strings.TrimSpace(text))
		if address := parseAddress(text); address.IsValid() {
			network, err = address.Prefix(address.BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--proxy is %q, and must be an IP address or a network, such as 10.0.0.2 or 172.16.0.0/12", text)
		}
		networks = append(networks, network)
	}
	return networks, nil
}

// parseAddress reads an IP address, with or without a port, brackets or quotes. Anything else gives one that is not valid.
func parseAddress(text string) netip.Addr {
	text = strings.Trim(text, "\" \t")
	address, _ := netip.ParseAddr(strings.Trim(text, "[]"))
	if withPort, err := netip.ParseAddrPort(text); err == nil {
		address = withPort.Addr()
	}
	return address.Unmap().WithZone("")
}

func (g *gate) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	peer := parseAddress(r.RemoteAddr)
	visitor := g.visitor(peer, r.Header)
	exposed := isPublic(peer) && r.TLS == nil || visitor != peer && isPublic(visitor) && !reachedProxySecurely(r.Header)
	needsNoSecret := r.URL.Path == "/healthz" || r.URL.Path == "/metrics"
	if exposed && !needsNoSecret {
		g.unencrypted.Do(func() {
			g.log.Warn("refusing plain HTTP from the Internet: use --tls-cert, or a proxy with HTTPS", "first", visitor)
		})
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		w.WriteHeader(http.StatusForbidden)
		_, _ = io.WriteString(w, unencryptedPage) // it fails only if the visitor has gone
		return
	}
	if visitor != peer {
		r = r.Clone(r.Context())
		r.RemoteAddr = netip.AddrPortFrom(visitor, 0).String()
	}
	g.next.ServeHTTP(w, r)
}

// visitor follows a request back for as long as it came through the host's proxies. Each adds its own
// peer at the end of the list, so all that stands before the first stranger is that stranger's word.
func (g *gate) visitor(peer netip.Addr, header http.Header) netip.Addr {
	hops := forwardedFor(header)
	if len(hops) > 0 && !g.trusts(peer) && !isPublic(peer) {
		g.unknownProxy.Do(func() {
			g.log.Warn("all who come through a proxy count as one address: if it is yours, name it with --proxy", "proxy", peer)
		})
	}
	for _, hop := range slices.Backward(hops) {
		address := parseAddress(hop)
		if !g.trusts(peer) || !address.IsValid() {
			break
		}
		peer = address
	}
	return peer
}

func (g *gate) trusts(address netip.Addr) bool {
	return address.IsLoopback() || slices.ContainsFunc(g.proxies, func(network netip.Prefix) bool { return network.Contains(address) })
}

// forwardedFor lists the addresses that proxies have reported, the nearest last. It reads one
// header only, the most usual first, since a proxy passes on untouched those that it does not write.
func forwardedFor(header http.Header) []string {
	for _, hops := range [][]string{listed(header, "X-Forwarded-For"), forwarded(header, "for"), listed(header, "X-Real-IP")} {
		if len(hops) > 0 {
			return hops
		}
	}
	return nil
}

// reachedProxySecurely reports whether a visitor spoke HTTPS to the proxy.
func reachedProxySecurely(header http.Header) bool {
	if schemes := append(listed(header, "X-Forwarded-Proto"), forwarded(header, "proto")...); len(schemes) > 0 {
		return strings.EqualFold(schemes[0], "https") || strings.EqualFold(schemes[0], "wss")
	}
	// The proxy does not say, but a browser does: it sends the first of these over HTTPS only.
	return header.Get("Sec-Fetch-Mode") != "" || strings.HasPrefix(header.Get("Origin"), "https://")
}

// listed returns the items of a header, which commas or separate lines part.
func listed(header http.Header, name string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(header.Values(name), ","), ",") {
		if trimmed := strings.TrimSpace(item); trimmed != "" {
			items = append(items, trimmed)
		}
	}
	return items
}

// forwarded returns the values of one parameter in the header of RFC 7239.
func forwarded(header http.Header, parameter string) (values []string) {
	for _, hop := range listed(header, "Forwarded") {
		for pair := range strings.SplitSeq(hop, ";") {
			key, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			if strings.EqualFold(key, parameter) {
				values = append(values, strings.Trim(value, `"`))
			}
		}
	}
	return values
}

// sharedSpace (RFC 6598) is not routed on the Internet. VPNs such as Tailscale number their machines from it.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func isPublic(address netip.Addr) bool {
	return address.IsGlobalUnicast() && !address.IsPrivate() && !sharedSpace.Contains(address)
}

// unencryptedPage has no script, so the secret after the link's # never leaves the browser.
const unencryptedPage = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>This link is not encrypted</title>
<body style="max-width: 32rem; margin: 15vh auto; padding: 0 24px; background: #070b14; color: #e6ecf5; font: 16px/1.5 system-ui, sans-serif">
<h1 style="font-size: 24px; font-weight: 500">This link is not encrypted</h1>
<p>It holds a secret, and over plain HTTP anyone between you and the server could read that. So the server does not take it from the Internet. The secret has not been sent.
<p><b>To play,</b> ask the host for a link that begins with https, or for the desktop client's invite, which is always encrypted.
<p><b>If you are the host,</b> start the server with <code>--tls-cert</code> and <code>--tls-key</code>, or put it behind a proxy with HTTPS that sets <code>X-Forwarded-Proto</code>.
</html>
`
