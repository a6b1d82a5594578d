//go:build !js

package command

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"

	"github.com/orrery/orrery/internal/tools/report"
)

type reportCommand struct {
	Files []string `arg:"" name:"file" help:"Recordings and bug bundles, folders of them, or patterns such as *.zip."`
	Out   string   `output:"report" required:"" placeholder:"FILE" help:"Write the HTML page here."`
	CSV   string   `output:"report table" name:"csv" placeholder:"FILE" help:"Also write every moment and note as CSV."`
}

func (c *reportCommand) Run() error {
	players, passed, err := report.Gather(c.Files)
	for _, cause := range passed {
		fmt.Fprintln(os.Stderr, "Left out", report.Printable(cause.Error()))
	}
	if err != nil {
		return err
	}
	err = writeReport(c.Out, report.WriteHTML, players)
	if err == nil && c.CSV != "" {
		err = writeReport(c.CSV, report.WriteCSV, players)
	}
	if err != nil {
		return fmt.Errorf("cannot write the report: %w", err)
	}
	for _, p := range players {
		fmt.Printf("%s: %s Likely cause: %s.\n", p.Name, p.Summary(), cmp.Or(p.Cause(), "none"))
	}
	fmt.Println("Wrote", c.Out)
	return nil
}

func writeReport(path string, write func(io.Writer, []report.Player) error, players []report.Player) error {
	var data bytes.Buffer
	if err := write(&data, players); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
