// Package web serves the browser client, from the folder that cmd/dist makes.
package web

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/orrery/orrery/textfile"
)

// SocketPath is where, beside the page, the client opens its WebSocket.
const SocketPath = "play"

// The files of a build that are not its page.
const (
	ProgramFile = "client.wasm.gz"
	BrotliFile  = "client.wasm.br" // smaller, but browsers take it only over HTTPS or from their own machine
	LoaderFile  = "wasm_exec.js"
	// The page holds the token, so it may load from and talk to its own server only.
	// Ebitengine styles its canvas inline.
	contentPolicy = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"
)

// asset is one file of a browser build, held in memory.
type asset struct {
	route, file, kind string

	data     []byte
	tag      string
	unpacked int64  // bytes, if data is gzip
	brotli   []byte // the same, or nil
}

func assets() []asset {
	return []asset{
		{route: "/{$}", file: "index.html", kind: "text/html; charset=utf-8"},
		{route: "/page.css", file: "page.css", kind: "text/css; charset=utf-8"},
		{route: "/page.js", file: "page.js", kind: "text/javascript; charset=utf-8"},
		{route: "/plugin.js", file: "plugin.js", kind: "text/javascript; charset=utf-8"},
		{route: "/icon.svg", file: "icon.svg", kind: "image/svg+xml"},
		{route: "/" + LoaderFile, file: LoaderFile, kind: "text/javascript; charset=utf-8"},
		{route: "/client.wasm", file: ProgramFile, kind: "application/wasm"},
	}
}

var importPattern = regexp.MustCompile(`(?m)^import .* from "\./(\w+\.js)";`)

// modules returns the scripts that the page's own imports.
func modules(folder string) (scripts []asset) {
	page, _ := os.ReadFile(filepath.Join(folder, "page.js")) // Open reports a failure as it reads that again
	for _, match := range importPattern.FindAllStringSubmatch(string(page), -1) {
		scripts = append(scripts, asset{route: "/" + match[1], file: match[1], kind: "text/javascript; charset=utf-8"})
	}
	return scripts
}

// Open reads a browser build, and returns the routes that serve it. Nothing else
// in the folder can be fetched. Its errors are a *textfile.Error.
func Open(folder string) (*http.ServeMux, error) {
	routes := http.NewServeMux()
	for _, a := range append(assets(), modules(folder)...) {
		if err := a.read(filepath.Join(folder, a.file)); err != nil {
			return nil, &textfile.Error{File: folder, Cause: fmt.Errorf(
				"not a whole browser build, such as the web folder of a release or of `go run ./cmd/dist`: %w", err)}
		}
		routes.Handle("GET "+a.route, a)
	}
	return routes, nil
}

func (a *asset) read(path string) (err error) {
	a.data, err = os.ReadFile(path)
	if err != nil {
		return err
	}
	a.tag = fmt.Sprintf("%.16x", sha256.Sum256(a.data))
	if a.file == ProgramFile {
		a.unpacked, err = unpack(io.Discard, a.data)
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", a.file, err)
		}
		a.brotli, _ = os.ReadFile(filepath.Join(filepath.Dir(path), BrotliFile)) // gzip will do without it
	}
	return nil
}

func (a asset) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Content-Type", a.kind)
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	// A browser asks each time whether its copy is current, so it never runs an old client.
	header.Set("Cache-Control", "no-cache")
	if a.file == ProgramFile {
		header.Set("Vary", "Accept-Encoding")
		// The page's progress bar counts bytes after the browser has unpacked them.
		header.Set("X-Unpacked-Length", strconv.FormatInt(a.unpacked, 10))
		switch accepted := r.Header.Get("Accept-Encoding"); {
		case len(a.brotli) > 0 && strings.Contains(accepted, "br"):
			header.Set("Content-Encoding", "br")
			a.data, a.tag = a.brotli, a.tag+"-br"
		case strings.Contains(accepted, "gzip"):
			header.Set("Content-Encoding", "gzip")
		default:
			_, _ = unpack(w, a.data) // it fails only if the client has gone
			return
		}
	}
	header.Set("ETag", strconv.Quote(a.tag))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(a.data))
}

func unpack(to io.Writer, packed []byte) (int64, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return 0, err
	}
	return io.Copy(to, reader)
}
