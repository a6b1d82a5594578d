package assets

import (
	"embed"
	"strings"
)

//go:embed scenarios/*.toml
var scenarios embed.FS

// Scenario returns the TOML text of a built-in scenario, and whether there is one of that name.
func Scenario(name string) ([]byte, bool) {
	data, err := scenarios.ReadFile("scenarios/" + name + ".toml")
	return data, err == nil
}

// ScenarioNames returns the names of the built-in scenarios, sorted.
func ScenarioNames() []string {
	entries, _ := scenarios.ReadDir("scenarios") // the build fails without this directory
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = strings.TrimSuffix(entry.Name(), ".toml")
	}
	return names
}
