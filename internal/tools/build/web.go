package build

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"html"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/klauspost/compress/gzip"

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
	return errors.Join(pack(program, filepath.Join(folder, web.ProgramFile)), os.Remove(program))
}

func pack(from, to string) error {
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	var packed bytes.Buffer
	writer, err := gzip.NewWriterLevel(&packed, 7) // the levels above take much longer, and save little
	if err != nil {
		return err
	}
	_, err = writer.Write(data)
	if err := errors.Join(err, writer.Close()); err != nil {
		return err
	}
	return os.WriteFile(to, packed.Bytes(), 0o644)
}
