//go:build !js

package command

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/tools/report"
)

type reportCommand struct {
	Files []string `arg:"" name:"file" help:"Recordings and bug bundles, folders of them, or patterns such as *.zip."`
	Out   string   `output:"report" required:"" placeholder:"FILE" help:"Write the HTML page here."`
	CSV   string   `output:"report table" name:"csv" placeholder:"FILE" help:"Also write every moment and note as CSV."`
	Dir   string   `makes:"" name:"csv-dir" placeholder:"DIR" help:"Also write the players, events, goals, heat maps and tunables as CSV files in this folder."`
}

func (c *reportCommand) Run() error {
	rep, passed, err := report.Gather(cli.Name(), c.Files)
	for _, cause := range passed {
		fmt.Fprintln(os.Stderr, "Left out", report.Printable(cause.Error()))
	}
	if err != nil {
		return err
	}
	if err := c.write(rep); err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	for _, p := range rep.Players {
		fmt.Printf("%s: %s Likely cause: %s.\n", p.Name, p.Summary(), cmp.Or(p.Cause(), "none"))
	}
	fmt.Println("Wrote", c.Out)
	return nil
}

func (c *reportCommand) write(rep *report.Report) error {
	var tables []report.Table
	if c.Dir != "" {
		tables = rep.Tables()
		err := os.MkdirAll(c.Dir, 0o750)
		if err != nil {
			return err
		}
	}
	pathOf := func(table report.Table) string { return filepath.Join(c.Dir, table.Name+".csv") }
	for _, table := range tables {
		err := cli.CheckOutput("--csv-dir", pathOf(table), "report table")
		if err != nil {
			return err
		}
	}
	err := writeReport(c.Out, rep.WriteHTML)
	if err == nil && c.CSV != "" {
		err = writeReport(c.CSV, rep.WriteCSV)
	}
	for _, table := range tables {
		err = cmp.Or(err, writeReport(pathOf(table), table.Write))
	}
	return err
}

func writeReport(path string, write func(io.Writer) error) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
