package build

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

	"github.com/andybalholm/brotli"

	"github.com/orrery/orrery/internal/engine/web"
)

//go:embed page
var page embed.FS

// Web compiles the browser client and writes it, with its page, to a folder
// that does not hold one yet. The working directory must be inside the game's module.
func Web(ctx context.Context, game Game, folder, release string) error {
	files, err := fs.Sub(page, "page")
	if err != nil {
		return err
	}
	if err := os.CopyFS(folder, files); err != nil {
		return err
	}
	index, err := fs.ReadFile(files, "index.html")
	if err != nil {
		return err
	}
	index = bytes.ReplaceAll(index, []byte("Orrery"), []byte(html.EscapeString(game.Title)))
	if err := os.WriteFile(filepath.Join(folder, "index.html"), index, 0o644); err != nil {
		return err
	}
	// The loader must be that of the compiler that makes the program.
	root, err := Go(ctx, Browser(), "env", "GOROOT")
	if err != nil {
		return err
	}
	loader, err := os.ReadFile(filepath.Join(root, "lib", "wasm", web.LoaderFile))
	if err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(folder, web.LoaderFile), loader, 0o644); err != nil {
		return err
	}
	program := filepath.Join(folder, "client.wasm")
	if err := Compile(ctx, Browser(), release, program, game.Browser); err != nil {
		return err
	}
	data, err := os.ReadFile(program)
	if err != nil {
		return err
	}
	// The levels above these take many times as long, and save a few percent.
	var gzipped, brotlied bytes.Buffer
	gzipper, err := gzip.NewWriterLevel(&gzipped, 7)
	if err != nil {
		return err
	}
	return errors.Join(
		pack(data, gzipper), os.WriteFile(filepath.Join(folder, web.ProgramFile), gzipped.Bytes(), 0o644),
		pack(data, brotli.NewWriterOptions(&brotlied, brotli.WriterOptions{Quality: 7, LGWin: 24})),
		os.WriteFile(filepath.Join(folder, web.BrotliFile), brotlied.Bytes(), 0o644), os.Remove(program))
}

func pack(data []byte, packer io.WriteCloser) error {
	_, err := packer.Write(data)
	return errors.Join(err, packer.Close())
}
