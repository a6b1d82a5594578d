package assets

import (
	"embed"
	"strings"
)

//go:embed precision/*.toml
var precisionCases embed.FS

// PrecisionCase returns the TOML text of a built-in precision case, and whether there is one of that name.
func PrecisionCase(name string) ([]byte, bool) {
	data, err := precisionCases.ReadFile("precision/" + name + ".toml")
	return data, err == nil
}

// PrecisionCaseNames returns the names of the built-in precision cases, sorted.
func PrecisionCaseNames() []string {
	entries, _ := precisionCases.ReadDir("precision") // the build fails without this directory
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".toml")
	}
	return names
}
