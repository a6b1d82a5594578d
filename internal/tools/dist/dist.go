// Package dist makes the builds to hand out: an archive for each desktop
// platform, the browser client, and their checksums.
package dist

import (
	"context"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/tools/build"
)

//go:embed README.txt
var readMe string

// Run builds, and tells its progress to log. The working directory must be inside the game's module.
func Run(ctx context.Context, options Options, log io.Writer) error {
	if err := os.MkdirAll(options.Out, 0o755); err != nil {
		return err
	}
	// Everything is made here first, so that a failure leaves the last builds as they were.
	work, err := os.MkdirTemp(options.Out, ".work-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	fmt.Fprintf(log, "Building %s for browsers\n", options.Release)
	browser, done := filepath.Join(work, "done", "web"), filepath.Join(work, "done")
	if err := build.Web(ctx, options.Game, browser, options.Release); err != nil {
		return err
	}
	if err := writeLicences(ctx, browser, build.Browser(), options.Game.Browser); err != nil {
		return err
	}
	var sums strings.Builder
	add := func(name, folder string) error {
		data, err := archive(name, folder, slices.Collect(maps.Keys(programs(options.Game)))...)
		if err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Fprintf(log, "  %s, %.1f MB\n", name, float64(len(data))/1e6)
		return os.WriteFile(filepath.Join(done, name), data, 0o644)
	}
	if err := add(options.Game.Name+"-"+options.Release+"-web.zip", browser); err != nil {
		return err
	}
	for _, target := range options.Targets {
		fmt.Fprintf(log, "Building %s for %s\n", options.Release, target)
		name := fmt.Sprintf("%s-%s-%s-%s", options.Game.Name, options.Release, strings.Replace(target.OS, "darwin", "macos", 1), target.Arch)
		folder, extension := filepath.Join(work, name), ".tar.gz"
		if target.OS == "windows" {
			extension = ".zip"
		}
		if err := fill(ctx, folder, browser, target, options); err != nil {
			return err
		}
		if err := add(name+extension, folder); err != nil {
			return err
		}
	}
	if err := os.WriteFile(filepath.Join(done, "SHA256SUMS"), []byte(sums.String()), 0o644); err != nil {
		return err
	}
	if err := moveInto(options.Out, done); err != nil {
		return err
	}
	fmt.Fprintf(log, "The builds are in %s. To serve browsers: %s --web %s\n", options.Out, serverCommand(options.Game), filepath.Join(options.Out, "web"))
	return nil
}

// programs returns the main package of each of a desktop's programs, by its name.
func programs(game build.Game) map[string]string {
	if game.Server == "" {
		return map[string]string{game.Name: game.Client}
	}
	return map[string]string{"client": game.Client, "server": game.Server}
}

func serverCommand(game build.Game) string {
	if game.Server == "" {
		return game.Name + " serve"
	}
	return "server"
}

// fill puts into a folder all that one platform's archive holds.
func fill(ctx context.Context, folder, browser string, target build.Target, options Options) error {
	if err := os.CopyFS(filepath.Join(folder, "web"), os.DirFS(browser)); err != nil {
		return err
	}
	game, client := options.Game, "client"
	if game.Server == "" {
		client = game.Name
	}
	text := strings.NewReplacer("TITLE", game.Title, "RELEASE", options.Release, "CLIENT", client, "SERVER", serverCommand(game)).Replace(readMe)
	extension := ""
	if target.OS == "windows" {
		text, extension = strings.NewReplacer("./", `.\`, "\n", "\r\n").Replace(text), ".exe"
	}
	for name, main := range programs(game) {
		if err := build.Compile(ctx, target, options.Release, filepath.Join(folder, name+extension), main); err != nil {
			return err
		}
	}
	if err := writeLicences(ctx, folder, target, slices.Collect(maps.Values(programs(game)))...); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "README.txt"), []byte(text), 0o644)
}

// moveInto moves every file under from to the same place under to. What else is there stays.
func moveInto(to, from string) error {
	entries, err := os.ReadDir(from)
	if err == nil {
		err = os.MkdirAll(to, 0o755)
	}
	for _, entry := range entries {
		if err != nil {
			break
		}
		if source, place := filepath.Join(from, entry.Name()), filepath.Join(to, entry.Name()); entry.IsDir() {
			err = moveInto(place, source)
		} else {
			err = os.Rename(source, place)
		}
	}
	return err
}
