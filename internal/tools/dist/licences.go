package dist

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/tools/build"
)

// writeLicences gathers the notices of all that is linked into some main packages,
// as most licences ask of whoever hands out a binary.
func writeLicences(ctx context.Context, folder string, target build.Target, mains ...string) error {
	arguments := []string{"list", "-deps", "-f", "{{if .Standard}}Go {{.Root}}{{else if .Module}}{{.Module.Path}} {{.Module.Dir}}{{else}}{{.ImportPath}} {{.Root}}{{end}}"}
	arguments = append(arguments, mains...)
	listed, err := build.Go(ctx, target, arguments...)
	if err != nil {
		return err
	}
	var text bytes.Buffer
	notice := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)(\.txt|\.md)?$`)
	seen := map[string]bool{}
	for _, line := range slices.Sorted(strings.SplitSeq(listed, "\n")) {
		module, source, _ := strings.Cut(line, " ")
		if seen[source] {
			continue
		}
		seen[source] = true
		entries, err := os.ReadDir(source)
		if err != nil {
			return fmt.Errorf("the licence of %s: %w", module, err)
		}
		for _, entry := range entries {
			if !entry.IsDir() && notice.MatchString(entry.Name()) {
				data, err := os.ReadFile(filepath.Join(source, entry.Name()))
				if err != nil {
					return err
				}
				fmt.Fprintf(&text, "==== %s: %s ====\n\n%s\n\n", module, entry.Name(), bytes.TrimSpace(data))
			}
		}
	}
	return os.WriteFile(filepath.Join(folder, "LICENCES.txt"), text.Bytes(), 0o644)
}
