//go:build !js

package precision

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
)

// figure writes two significant digits, without an exponent where that is readable.
func figure(v float64) string {
	switch {
	case v == 0:
		return "0"
	case v >= 1e-5 && v < 1e5:
		return strconv.FormatFloat(v, 'f', max(0, 1-int(math.Floor(math.Log10(v)))), 64)
	}
	return strconv.FormatFloat(v, 'e', 1, 64)
}

// table returns a header, and a row for each marker of each case.
func table(cases []measured) [][]string {
	rows := [][]string{{"case", "marker", "kind"}}
	for _, r := range cases[0].results {
		rows[0] = append(rows[0], r.mode.String())
	}
	for _, c := range cases {
		for i, marker := range c.Markers {
			row := []string{c.Name, marker.Name, "moving"}
			if marker.Velocity == [2]float64{} {
				row[2] = "still"
			}
			for _, r := range c.results {
				cell := "not in view"
				if s := r.markers[i]; s.pairs > 0 {
					cell = fmt.Sprintf("%s (%s)", figure(s.jitter), figure(s.error))
				}
				row = append(row, cell)
			}
			rows = append(rows, row)
		}
	}
	return rows
}

func caption(count int) string {
	return fmt.Sprintf("Worst jitter (and error) in pixels over %d drawn frames, against exact arithmetic.", count)
}

func writeTable(out io.Writer, cases []measured, count int) error {
	columns := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(columns, "%s\n\n", caption(count))
	for _, row := range table(cases) {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	return columns.Flush()
}
