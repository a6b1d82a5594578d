package serve_test

import (
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/orrery/orrery/internal/engine/serve"
	"github.com/orrery/orrery/internal/engine/web"
	"github.com/orrery/orrery/textfile"
)

type answer struct {
	status     int
	body       string
	header     http.Header
	compressed bool
}

func get(t *testing.T, client *http.Client, url string, header http.Header) answer {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header = header
	response, err := client.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return answer{response.StatusCode, string(body), response.Header, response.Uncompressed}
}

// upgrade returns the status with which the server answers a page's WebSocket.
func upgrade(t *testing.T, r *rig, client *http.Client, origin string) int {
	t.Helper()
	socket, response, err := websocket.Dial(t.Context(), r.page()+web.SocketPath, //nolint:bodyclose // Dial closes it.
		&websocket.DialOptions{HTTPClient: client, HTTPHeader: http.Header{"Origin": {origin}}})
	if response == nil {
		t.Fatal(err)
	}
	if socket != nil {
		_ = socket.CloseNow()
	}
	return response.StatusCode
}

func TestOnlyTheBuildIsServed(t *testing.T) {
	r := start(t, withWeb(t))
	if got := get(t, http.DefaultClient, r.page(), nil); got.body != "index.html" {
		t.Errorf("the page: %+v", got)
	}
	if got := get(t, http.DefaultClient, r.page()+"private.txt", nil); got.status != http.StatusNotFound {
		t.Errorf("another file in the folder: %+v", got)
	}
	program := r.page() + "client.wasm"
	packed := get(t, http.DefaultClient, program, nil)
	if packed.body != "client.wasm" || !packed.compressed || packed.header.Get("X-Unpacked-Length") != "11" {
		t.Errorf("the program: %+v", packed)
	}
	if got := get(t, http.DefaultClient, program, http.Header{"Accept-Encoding": {"identity"}}); got.body != "client.wasm" {
		t.Errorf("the program without gzip: %+v", got)
	}
	if got := get(t, http.DefaultClient, program, http.Header{"If-None-Match": {packed.header.Get("ETag")}}); got.status != http.StatusNotModified {
		t.Errorf("the program, cached: %+v", got)
	}
}

func TestOtherSitesPagesAreRefused(t *testing.T) {
	options := withWeb(t)
	options.Web.Origins = []string{"*.studio.test"}
	r := start(t, options)
	for origin, want := range map[string]int{
		strings.TrimSuffix(r.page(), "/"): http.StatusSwitchingProtocols,
		"https://play.studio.test":        http.StatusSwitchingProtocols,
		"https://other.test":              http.StatusForbidden,
		"null":                            http.StatusForbidden,
	} {
		if got := upgrade(t, r, http.DefaultClient, origin); got != want {
			t.Errorf("a page from %s got %d, want %d", origin, got, want)
		}
	}
}

// secure gives a server a certificate for loopback, and returns a client that trusts only that.
func secure(t *testing.T, options *serve.Options) *http.Client {
	t.Helper()
	donor := httptest.NewTLSServer(nil)
	t.Cleanup(donor.Close)
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	options.Web.CertFile, options.Web.KeyFile = filepath.Join(t.TempDir(), "cert.pem"), filepath.Join(t.TempDir(), "key.pem")
	if err := errors.Join(
		os.WriteFile(options.Web.CertFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw}), 0o600),
		os.WriteFile(options.Web.KeyFile, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return donor.Client()
}

func TestTLS(t *testing.T) {
	options := withWeb(t)
	trusting := secure(t, &options)
	r := start(t, options)
	if got := get(t, trusting, r.page(), nil); !strings.HasPrefix(r.Link, "https://") || got.body != "index.html" {
		t.Errorf("%s gave %+v", r.page(), got)
	}
	if got := upgrade(t, r, trusting, r.page()); got != http.StatusSwitchingProtocols {
		t.Errorf("the WebSocket got %d", got)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for name, spoil := range map[string]func(*serve.Web) error{
		"page.js":        func(w *serve.Web) error { return os.Remove(filepath.Join(w.Folder, "page.js")) },
		"client.wasm.gz": func(w *serve.Web) error { return os.Truncate(filepath.Join(w.Folder, "client.wasm.gz"), 20) },
		"absent.pem":     func(w *serve.Web) error { w.CertFile, w.KeyFile = "absent.pem", "absent.pem"; return nil },
	} {
		options := withWeb(t)
		if err := spoil(&options.Web); err != nil {
			t.Fatal(err)
		}
		if _, err := serve.Open(options); !errors.As(err, new(*textfile.Error)) || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
