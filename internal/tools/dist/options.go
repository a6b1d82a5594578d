package dist

import (
	"cmp"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/orrery/orrery/internal/tools/build"
)

// Options says what to build. The browser client is always built.
type Options struct {
	Game    build.Game
	Out     string
	Release string
	Targets []build.Target
}

// NewOptions checks what a user typed. Without a release, it asks git for one.
func NewOptions(out, release string, targets []string) (Options, error) {
	options := Options{Game: build.BuiltIn(), Out: cmp.Or(out, "."), Release: release}
	// The release goes into file names and the linker's flags.
	unfit := regexp.MustCompile(`[^\w.+-]`)
	if release == "" {
		described, _ := exec.Command("git", "describe", "--tags", "--always", "--dirty").Output() // there may be no git, or no repository
		options.Release = unfit.ReplaceAllString(cmp.Or(strings.TrimSpace(string(described)), "devel"), "-")
	} else if unfit.MatchString(release) {
		return Options{}, fmt.Errorf("the release %q may hold only ASCII letters, digits and . _ + -", release)
	}
	for _, name := range targets {
		system, arch, _ := strings.Cut(name, "/")
		target := build.Target{OS: system, Arch: arch}
		switch {
		case name == "web" || slices.Contains(options.Targets, target):
		case slices.Contains([]string{"linux", "windows", "darwin"}, system) && (arch == "amd64" || arch == "arm64"):
			options.Targets = append(options.Targets, target)
		default:
			return Options{}, fmt.Errorf("unknown target %q: use linux, windows or darwin with /amd64 or /arm64, or web", name)
		}
	}
	return options, nil
}
