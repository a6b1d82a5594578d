//go:build !js

package precision

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/assets"
	"github.com/orrery/orrery/render"
)

// Options are the arguments of `client precision`.
type Options struct {
	Cases  []string // names of built-in cases, or files; none means every built-in case
	Mode   string   // empty means every mode, and shifted for Trace and MaxJitter
	Frames int      // drawn frames of each case; zero means 600
	Trace  string   // file for the CSV of one case
	Report string   // file for the HTML page
	// MaxJitter, if set, is the most jitter in pixels that is not a failure.
	MaxJitter *float64
	Out       io.Writer // for the table; nil means none
	// Check, if set, judges each file as one of the game's scenarios, and the
	// keys that are the game's own are then passed over. Without it they are refused.
	Check func(file string) error
}

// UsageError is a fault in the options or in a case's file.
type UsageError struct{ error }

// Unwrap returns the cause.
func (e UsageError) Unwrap() error { return e.error }

func usagef(format string, values ...any) error { return UsageError{fmt.Errorf(format, values...)} }

// measured is one case in every mode that was asked for.
type measured struct {
	*testCase
	results []result
}

// Run measures the cases. Bad options and bad cases give a UsageError before anything is written.
func Run(o Options) error {
	modes, err := o.check()
	if err != nil {
		return err
	}
	cases, err := load(o.Cases, o.Check)
	if err != nil {
		return err
	}
	count := cmp.Or(o.Frames, 600)
	for i := range cases {
		cases[i].results, err = measureAndTrace(cases[i].testCase, modes, count, o.Trace)
		if err != nil {
			return err
		}
	}
	if o.Out != nil {
		if err := writeTable(o.Out, cases, count); err != nil {
			return err
		}
	}
	if o.Report != "" {
		if err := writeReport(o.Report, cases, count); err != nil {
			return fmt.Errorf("cannot write the report: %w", err)
		}
	}
	if o.MaxJitter != nil {
		return judge(cases, *o.MaxJitter)
	}
	return nil
}

// check returns the modes to measure. The last is the one that MaxJitter judges.
func (o Options) check() ([]anchor.Mode, error) {
	switch {
	case o.Frames < 0:
		return nil, usagef("--frames must be positive, but is %d", o.Frames)
	case o.MaxJitter != nil && !(*o.MaxJitter >= 0):
		return nil, usagef("--max-jitter must be zero or more pixels, but is %v", *o.MaxJitter)
	case o.Trace != "" && len(o.Cases) != 1:
		return nil, usagef("--trace follows one case: name a file, or one of %s", strings.Join(assets.PrecisionCaseNames(), ", "))
	case o.Mode == "" && o.Trace == "":
		all := anchor.Modes()
		return all[:], nil
	}
	mode, err := anchor.ParseMode(strings.ToLower(cmp.Or(o.Mode, anchor.Shifted.String())))
	if err != nil {
		return nil, UsageError{err}
	}
	return []anchor.Mode{mode}, nil
}

func load(names []string, check func(string) error) ([]measured, error) {
	if len(names) == 0 {
		names = assets.PrecisionCaseNames()
	}
	cases := make([]measured, len(names))
	for i, name := range names {
		s, err := loadCase(name, check)
		if err != nil {
			return nil, UsageError{err}
		}
		cases[i].testCase = s
	}
	return cases, nil
}

func measureAndTrace(s *testCase, modes []anchor.Mode, count int, path string) ([]result, error) {
	if path == "" {
		return measure(s, modes, count, nil)
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", err)
	}
	rows := csv.NewWriter(file)
	write := func(row ...string) { _ = rows.Write(row) } // rows.Error keeps the first failure
	write("frame", "marker", "x", "y")
	results, err := measure(s, modes, count, func(drawn int, marker string, at render.Point) {
		write(strconv.Itoa(drawn), marker, strconv.FormatFloat(at[0], 'f', -1, 64), strconv.FormatFloat(at[1], 'f', -1, 64))
	})
	rows.Flush()
	if failed := cmp.Or(rows.Error(), file.Close()); failed != nil {
		return nil, fmt.Errorf("cannot write the trace: %w", failed)
	}
	return results, err
}

func judge(cases []measured, limit float64) error {
	var failures []error
	for _, c := range cases {
		r := c.results[len(c.results)-1]
		switch worst := r.worst(); {
		case worst.pairs == 0:
			failures = append(failures, fmt.Errorf("%s: no marker is on the screen for two drawn frames, so no jitter was measured", c.Name))
		case !(worst.jitter <= limit):
			failures = append(failures, fmt.Errorf("%s: %s shakes by %s px, more than the %v allowed", c.Name, r.mode, figure(worst.jitter), limit))
		}
	}
	return errors.Join(failures...)
}
