package serve

import (
	"net/http"

	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/world"
)

// tunableStatus is one of the console's sliders.
type tunableStatus struct {
	Name        string  `json:"name"`
	Description string  `json:"description"`
	Unit        string  `json:"unit"`
	Value       float64 `json:"value"`
	Default     float64 `json:"default"`
	Min         float64 `json:"min"`
	Max         float64 `json:"max"`
	Step        float64 `json:"step"`
}

func tunablesOf(w *world.World) (list []tunableStatus) {
	for _, t := range w.Game.Tunables {
		list = append(list, tunableStatus{
			Name: t.Name, Description: t.Description, Unit: t.Unit, Value: t.Latest(w), Default: t.Default, Min: t.Min, Max: t.Max, Step: t.Step(),
		})
	}
	return list
}

// serveTunables answers with a settings file.
func (s *Service) serveTunables(w http.ResponseWriter, r *http.Request) {
	var text []byte
	err := s.look(r.Context(), func(running *server.Server) {
		text = running.World.Game.TunedSettings(func(t *world.Tunable) float64 { return t.Latest(running.World) })
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/toml")
	_, _ = w.Write(text) // it fails only if the page has gone
}
