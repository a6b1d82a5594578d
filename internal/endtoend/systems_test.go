package endtoend

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/orrery/orrery/internal/game/rules"
	"github.com/orrery/orrery/systems"
)

var updateSystemsPage = flag.Bool("update-systems", false, "rewrite docs/systems.md")

const (
	systemsPage    = "../../docs/systems.md"
	systemsCommand = "go test ./internal/endtoend -run SystemsPage -update-systems"
	systemsOpening = `# Native systems

Everything that the server and the client do in a tick is one of these systems, listed here in running order. A [plugin](plugins.md) can run before, after or in place of any of them, or switch it off. Clients run the predicted ones ahead of the server, and again in a replay.

This page is generated from the registries by ` + "`" + systemsCommand + "`.\n"
)

func systemsTable(title string, registry *systems.Registry) string {
	var table strings.Builder
	fmt.Fprintf(&table, "\n## %s\n\n| phase | system | predicted | its work |\n|---|---|---|---|\n", title)
	for _, info := range registry.AppendInfo(nil) {
		if info.Phase != systems.DrawnFrame {
			predicted := map[bool]string{true: "yes"}[info.Predicted]
			fmt.Fprintf(&table, "| %v | `%s` | %s | %s |\n", info.Phase, info.Name, predicted, info.Description)
		}
	}
	return table.String()
}

func TestSystemsPageIsCurrent(t *testing.T) {
	g := startPluginGame(t, nil, nil)
	want := systemsOpening + systemsTable("Server", g.Server.World.Registry) + systemsTable("Client", g.Client.World.Registry) +
		"\nAfter its ticks a drawn frame has stages, such as admitting arrivals and drawing. The overlay and `--stats` time them like systems, under the phase `DrawnFrame`. They have no switch, and no system can be placed by one.\n"
	if *updateSystemsPage {
		if err := os.WriteFile(systemsPage, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if got, err := os.ReadFile(systemsPage); strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/systems.md is out of date (%v): run %s", err, systemsCommand)
	}
}

func TestServerHasNativeSystemsInEveryPhase(t *testing.T) {
	phases := map[systems.Phase]bool{}
	for _, info := range startPluginGame(t, nil, nil).Server.World.Registry.AppendInfo(nil) {
		if phases[info.Phase] = true; !strings.HasPrefix(info.Name, "orrery:") || info.Description == "" {
			t.Errorf("%s lacks its prefix or its description", info.Name)
		}
	}
	if len(phases) != 7 {
		t.Errorf("phases: %v", phases)
	}
}

func TestGameRecoversFromAnySystemBeingSwitchedOff(t *testing.T) {
	for side, registry := range map[string]func(pluginGame) *systems.Registry{
		"server": func(g pluginGame) *systems.Registry { return g.Server.World.Registry },
		"client": func(g pluginGame) *systems.Registry { return g.Client.World.Registry },
	} {
		for _, info := range registry(startPluginGame(t, nil, nil)).AppendInfo(nil) {
			if info.Phase == systems.DrawnFrame {
				continue
			}
			t.Run(side+"/"+info.Name, func(t *testing.T) {
				g := startPluginGame(t, nil, nil)
				g.play(60, rules.Input{})
				registry(g).SetEnabled(info.Name, false)
				g.play(90, rules.Input{Held: rules.Held{X: full}})
				registry(g).SetEnabled(info.Name, true)
				g.play(150, rules.Input{})
				before := g.Client.Stats()
				g.play(30, rules.Input{Held: rules.Held{X: -full}})
				if after := g.Client.Stats(); after.PredictionsChecked == before.PredictionsChecked || after.Corrections != before.Corrections {
					t.Errorf("afterwards, %d corrections in %d predictions", after.Corrections-before.Corrections, after.PredictionsChecked-before.PredictionsChecked)
				}
			})
		}
	}
}
