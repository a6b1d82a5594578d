package main

import (
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnOutputReplacesOnlyAnEarlierOneOfItsKind(t *testing.T) {
	const scenario = "# An afternoon's work.\n[[prop]]\nposition = [5, 0]\n"
	dir := t.TempDir()
	write(t, dir, "my.toml", scenario)
	for _, c := range []struct {
		arguments string
		windowed  bool
	}{
		{arguments: "--headless --scenario my.toml --seconds 0.1 --record"},
		{arguments: "--headless --scenario my.toml --seconds 0.1 --stats"},
		{arguments: "--headless --scenario my.toml --seconds 0.1 --motion"},
		{arguments: "--headless --scenario my.toml --seconds 0.1 --sound"},
		{arguments: "serve --scenario my.toml --seconds 0.02 --console off --invite-file"},
		{arguments: "serve --scenario my.toml --seconds 0.02 --console off --stats"},
		{arguments: "serve --scenario my.toml --seconds 0.02 --console off --record"},
		{arguments: "report game.orec --out"},
		{arguments: "report game.orec --out page --csv"},
		{arguments: "precision doorstep --frames 2 --trace"},
		{arguments: "precision doorstep --frames 2 --report"},
		{arguments: "--scenario my.toml --screenshot", windowed: true},
		{arguments: "replay game.orec --screenshot", windowed: true},
	} {
		command(t, dir, c.arguments+" ./my.toml").exits(2, "would replace it")
		command(t, dir, c.arguments+" missing/file").exits(1, "cannot write the")
		if c.windowed {
			continue
		}
		command(t, dir, c.arguments+" out").exits(0, "")
		command(t, dir, c.arguments+" out").exits(0, "")
		kept := "last"
		if strings.HasSuffix(c.arguments, "0.1 --record") {
			kept = "game.orec"
		}
		if err := os.Rename(filepath.Join(dir, "out"), filepath.Join(dir, kept)); err != nil {
			t.Fatal(err)
		}
	}
	command(t, dir, "report game.orec --out tables/page --csv-dir tables").exits(0, "")
	command(t, dir, "report game.orec --out tables/page --csv-dir tables").exits(0, "")
	write(t, dir, "tables/players.csv", "name,email\n")
	command(t, dir, "report game.orec --out page --csv-dir tables").exits(2, "would replace it")
	var art strings.Builder
	if err := png.Encode(&art, image.NewRGBA(image.Rect(0, 0, 4, 4))); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "art.png", art.String())
	command(t, dir, "--screenshot art.png").exits(2, "would replace it")
	write(t, dir, "shot.wav", "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x02\x00\x80\xbb\x00\x00\x00\xee\x02\x00\x04\x00\x10\x00data\x04\x00\x00\x00\x01\x02\x03\x04")
	command(t, dir, "--headless --sound shot.wav").exits(2, "would replace it")
	command(t, dir, "--headless --stats new --motion ./new").exits(2, "would replace it")
	command(t, dir, "--headless --identity new --stats new").exits(2, "would replace it")
	command(t, dir, "serve --state state --stats state/world.save").exits(2, "would replace it")
	p := command(t, dir, "serve --scenario my.toml --seconds 0.02 --state state --invite-file state/invite").exits(0, "")
	if p.read("my.toml") != scenario {
		t.Errorf("the scenario has become %q", p.read("my.toml"))
	}
}
