package pluginhost

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// capture keeps the start of what is written to it.
type capture []byte

func (c *capture) Write(p []byte) (int, error) {
	const limit = 16 << 10
	*c = append(*c, p[:min(len(p), limit-len(*c))]...)
	return len(p), nil
}

// pass logs what a plugin has printed.
func (c *capture) pass(in *instance) {
	if len(*c) > 0 && in.busy {
		in.log(strings.TrimSuffix(string(*c), "\n"))
		*c = (*c)[:0]
	}
}

// explain finds out why a call failed. The Go runtime in the worker writes that out before it exits.
func (c *capture) explain(err error, inTime bool, limit time.Duration) error {
	output := string(*c)
	switch {
	case !inTime:
		return fmt.Errorf("it ran for more than %v without returning", limit)
	case strings.Contains(output, "runtime: out of memory") || strings.Contains(output, "fatal error: out of memory"):
		return fmt.Errorf("it passed its memory limit of %d MiB", memoryLimit>>20)
	}
	cause, _, _ := strings.Cut(err.Error(), "\n")
	for _, opening := range []string{"panic: ", "fatal error: "} {
		if i := strings.Index(output, opening); i >= 0 {
			cause, _, _ = strings.Cut(output[i:], "\n")
			return errors.New(cause + crashSite(output[i:]))
		}
	}
	return errors.New(cause)
}

// crashSite picks the plugin's own innermost line out of a Go stack trace.
func crashSite(trace string) string {
	for line := range strings.Lines(trace) {
		if !strings.HasPrefix(line, "\t") || !strings.Contains(line, ".go:") ||
			strings.Contains(line, "runtime/") || strings.Contains(line, "/systems/plugin/") {
			continue
		}
		site, _, _ := strings.Cut(line[strings.LastIndexAny(line, "/\t")+1:], " ")
		return " (" + strings.TrimSpace(site) + ")"
	}
	return ""
}
