//go:build linux

// Command compare measures the working tree against a commit. Run it at the project's root:
//
//	go run ./cmd/compare 74674d1
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/engine/cli"
)

type flags struct {
	Commit string   `arg:"" help:"The commit to compare with."`
	Rounds int      `default:"3" placeholder:"N" help:"Runs of each side, by turns (default: ${default})."`
	Only   []string `enum:"tour,props,window,storm,arrival,ground,crowd,download,physics,threads" placeholder:"NAME" help:"Only these rows: ${enum}."`
}

func main() {
	cli.Main(func(ctx context.Context, arguments []string) error {
		return cli.Run(ctx, "Build a commit beside the working tree, run both by turns, and print a table of medians.", &flags{}, arguments)
	})
}

func (f *flags) Run(ctx context.Context) error {
	if f.Rounds < 1 {
		return cli.Usage(fmt.Errorf("--rounds must be above 0, not %d", f.Rounds))
	}
	scratch, err := os.MkdirTemp("", "orrery-compare-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	before, now := side{filepath.Join(scratch, "source"), filepath.Join(scratch, "before")}, side{".", filepath.Join(scratch, "now")}
	if err := checkOut(ctx, f.Commit, before.source); err != nil {
		return err
	}
	for _, s := range []side{before, now} {
		if err := s.build(ctx); err != nil {
			return err
		}
	}
	rows := slices.DeleteFunc(comparisons(), func(c comparison) bool { return f.Only != nil && !slices.Contains(f.Only, c.name) })
	return writeTable(ctx, os.Stdout, f.Commit, rows, f.Rounds, [2]side{before, now})
}

// writeTable prints Markdown, a row as soon as it is known. A row that fails does not stop the others.
func writeTable(ctx context.Context, out io.Writer, commit string, rows []comparison, rounds int, sides [2]side) error {
	fmt.Fprintf(out, "| work | %s | now | ratio |\n|---|---|---|---|\n", commit)
	var failures []string
	for _, row := range rows {
		medians, err := row.byTurns(ctx, rounds, sides)
		if err != nil {
			failures = append(failures, row.name+": "+err.Error())
			fmt.Fprintf(out, "| %s | | | not measured |\n", row.work)
			continue
		}
		fmt.Fprintf(out, "| %s | %.3g | %.3g | %.2f |\n", row.work, medians[0], medians[1], medians[1]/medians[0])
	}
	if failures != nil {
		return fmt.Errorf("some rows were not measured:\n%s", strings.Join(failures, "\n"))
	}
	return nil
}

// byTurns changes which side goes first, so that a machine that is slowing down favours neither.
func (c comparison) byTurns(ctx context.Context, rounds int, sides [2]side) (medians [2]float64, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	rounds = cmp.Or(c.rounds, rounds)
	var results [2][]float64
	for run := range 2 * rounds {
		i := (run + 1) / 2 % 2
		result, err := c.measure(ctx, sides[i])
		if err != nil {
			return medians, err
		}
		results[i] = append(results[i], result)
	}
	for i, all := range results {
		slices.Sort(all)
		medians[i] = (all[(rounds-1)/2] + all[rounds/2]) / 2
	}
	return medians, nil
}
