package settings

import (
	"fmt"
	"strings"
	"testing"
)

const manualPath = "../../../docs/settings.md"

func TestManualTableIsCurrent(t *testing.T) {
	table := "| setting | default | range | meaning |\n|---|---|---|---|\n"
	for _, option := range Options() {
		value, _ := Default().Get(option.Key)
		table += fmt.Sprintf("| `%s` | %s | %s | %s |\n", option.Key, value, option.Range(), option.Description)
	}
	if !strings.Contains(string(readFile(t, manualPath)), table+"\n") {
		t.Errorf("docs/settings.md should hold this table:\n%s", table)
	}
}

func TestManualExampleLoads(t *testing.T) {
	_, example, _ := strings.Cut(string(readFile(t, manualPath)), "```toml\n")
	example, _, _ = strings.Cut(example, "```")
	if s, err := Parse("example", []byte(example)); err != nil || len(s.Changes(Default())) == 0 {
		t.Errorf("Parse = %+v, %v", s, err)
	}
}
