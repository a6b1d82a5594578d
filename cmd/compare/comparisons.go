//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

// comparison is one row of the table.
type comparison struct {
	name, work string
	rounds     int // in place of --rounds, unless zero
	measure    func(context.Context, side) (float64, error)
}

func comparisons() []comparison {
	frameCPU := func(o outcome) float64 { return o.FrameCPU.P50 }
	memory := func(o outcome) float64 { return o.peakMB }
	return []comparison{
		{"tour", "A drawn frame of the tour, p50, ms", 0, headless(frameCPU, 0, "--autopilot")},
		{"props", "A drawn frame with 20,000 props in view, p50, ms", 0, headless(frameCPU, 20_000, "--scenario=props.toml", "--autopilot")},
		{"window", "The tour in a window on software OpenGL, frames a second", 0, frameRate},
		{"storm", "Peak memory of `storm`, MB", 0, headless(memory, 20_000, "--autopilot", "--scenario=storm")},
		{"arrival", "Arrival in a drawn frame of `storm`, p99, ms", 0, headless(func(o outcome) float64 { return o.Arrivals.P99 }, 20_000, "--autopilot", "--scenario=storm")},
		{"ground", "Peak memory with 2 km of ground, MB", 0, headless(memory, 2000, "--autopilot", "--scenario=wide-ground.toml")},
		{"crowd", "The server's tick in `crowd` with 64 bots, p50, ms", 0, crowdedTick},
		{"download", "The browser's download, MB", 1, download},
		{"physics", "A step of 12 pyramids, one thread, ms", stepTurns, step("pyramids", 1)},
		{"physics", "A step of a pit of 2,400 bodies, one thread, ms", stepTurns, step("pit", 1)},
		{"physics", "A step of a drum of 1,600 boxes, one thread, ms", stepTurns, step("drum", 1)},
		{"threads", "The pyramids on two threads, ms", stepTurns, step("pyramids", 2)},
		{"threads", "The pit on two threads, ms", stepTurns, step("pit", 2)},
		{"threads", "The drum on two threads, ms", stepTurns, step("drum", 2)},
	}
}

const stepTurns = 90

// step keeps both sides' scenes running until ctx ends. Their turns are so short that a machine whose speed wanders slows both alike.
func step(scene string, threads int) func(context.Context, side) (float64, error) {
	type pipes struct {
		io.Writer
		io.Reader
	}
	running := map[side]pipes{}
	return func(ctx context.Context, s side) (milliseconds float64, err error) {
		if _, started := running[s]; !started {
			command := exec.CommandContext(ctx, filepath.Join(s.folder, "step"), scene)
			command.Env = []string{"GOMAXPROCS=" + strconv.Itoa(threads)}
			in, errIn := command.StdinPipe()
			out, errOut := command.StdoutPipe()
			if err := errors.Join(errIn, errOut, command.Start()); err != nil {
				return 0, err
			}
			context.AfterFunc(ctx, func() { _ = command.Wait() }) // it has been killed
			running[s] = pipes{in, out}
		}
		fmt.Fprintln(running[s])
		_, err = fmt.Fscanln(running[s], &milliseconds)
		return milliseconds, err
	}
}

// headless refuses a run that ends with fewer entities and chunks than its scene has, whose figure would flatter it.
func headless(figure func(outcome) float64, things int, args ...string) func(context.Context, side) (float64, error) {
	return func(ctx context.Context, s side) (float64, error) {
		o, err := s.stats(ctx, "client", append([]string{"--headless"}, args...)...)
		if err == nil && o.Entities+o.Chunks < things {
			err = fmt.Errorf("only %d of %d things arrived", o.Entities+o.Chunks, things)
		}
		return figure(o), err
	}
}

func frameRate(ctx context.Context, s side) (float64, error) {
	const seconds = 30
	if os.Getenv("DISPLAY") == "" {
		return 0, errors.New("it needs a display: try xvfb-run -s '-screen 0 1600x900x24'")
	}
	o, err := s.stats(ctx, "client", "--autopilot", "--seconds", strconv.Itoa(seconds))
	return o.DrawnFrames / seconds, err
}

func crowdedTick(ctx context.Context, s side) (float64, error) {
	const bots = 64
	file := filepath.Join(s.folder, "invite")
	defer os.Remove(file)
	var o outcome
	both, ctx := errgroup.WithContext(ctx)
	both.Go(func() (err error) {
		o, err = s.stats(ctx, "server", "--scenario=crowd", "--listen=127.0.0.1:0", "--set=server.max_players=512", "--invite-file", file, "--seconds=25")
		return err
	})
	both.Go(func() error {
		for ctx.Err() == nil {
			if invite, _ := os.ReadFile(file); strings.HasSuffix(string(invite), "\n") { // until then it is missing, or half written
				_, err := s.run(ctx, "client", "bots", string(invite), "--count", strconv.Itoa(bots), "--seconds=22")
				return err
			}
			time.Sleep(20 * time.Millisecond)
		}
		return ctx.Err()
	})
	if err := both.Wait(); err != nil {
		return 0, err
	}
	if o.ClientsMax != bots {
		return 0, fmt.Errorf("only %d of %d bots played", o.ClientsMax, bots)
	}
	return o.Tick.P50, nil
}

// download is the size of the program in the smallest of the encodings that the server offers.
func download(ctx context.Context, s side) (megabytes float64, err error) {
	if _, err := run(ctx, s.source, nil, filepath.Join(s.folder, "dist"), "--target=web", "--release=compared", "--out", s.folder); err != nil {
		return 0, err
	}
	files, _ := filepath.Glob(filepath.Join(s.folder, "web", "client.wasm*")) // the pattern is well formed
	for _, file := range files {
		if info, err := os.Stat(file); err == nil && (megabytes == 0 || float64(info.Size())/1e6 < megabytes) {
			megabytes = float64(info.Size()) / 1e6
		}
	}
	if megabytes == 0 {
		return 0, errors.New("the browser build has no client.wasm")
	}
	return megabytes, nil
}
