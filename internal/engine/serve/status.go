package serve

import (
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/orrery/orrery/internal/engine/logbook"
	"github.com/orrery/orrery/internal/engine/server"
)

// status is all that the console shows.
type status struct {
	Game      string   `json:"game"`
	Scenario  string   `json:"scenario"`
	Scenarios []string `json:"scenarios"`
	Seconds   float64  `json:"seconds"` // of game time
	PeriodMs  float64  `json:"period_ms"`
	Invite    string   `json:"invite"`
	Link      string   `json:"link"`
	Recording bool     `json:"recording"`

	Lasting     bool       `json:"lasting"`
	SavedAt     *time.Time `json:"saved_at"`
	SaveProblem *string    `json:"save_problem"`

	Stats    server.Stats    `json:"stats"`
	Players  []playerStatus  `json:"players"`
	Tunables []tunableStatus `json:"tunables"`
	Points   []string        `json:"points"`
	Bans     []server.Ban    `json:"bans"`
	Chart    chart           `json:"chart"`
	Log      []logbook.Entry `json:"log"`
	Reports  []keptReport    `json:"reports"`
	Folder   string          `json:"folder"` // of the reports
}

type playerStatus struct {
	Number  int     `json:"number"`
	Name    string  `json:"name"`
	Bot     bool    `json:"bot"`
	Address string  `json:"address"`
	In      string  `json:"in"`
	Silence float64 `json:"silence"` // s
	Link    string  `json:"link"`
	vitalsStatus
}

// serveStatus takes the number of the last entry of the log that the page has, and the player and the radius of its map.
func (s *Service) serveStatus(w http.ResponseWriter, r *http.Request) {
	number := func(key string) int {
		value, _ := strconv.Atoi(r.FormValue(key)) // zero will do
		return value
	}
	invite, link := s.Invite()
	game := s.options.Server.Game
	now := status{
		Game: game.Name, Scenarios: game.Scenarios, Invite: invite.String(), Link: link,
		Log: s.book.Since(number("log")), Reports: s.inbox.list(), Folder: s.options.Reports,
	}
	if k := s.keeper; k != nil {
		now.Lasting = true
		now.SavedAt = k.savedAt.Load()
		now.SaveProblem = k.problem.Load()
	}
	err := s.look(r.Context(), func(running *server.Server) {
		visitors := running.Visitors()
		now.Scenario, now.Recording = s.world.origin.Scenario, s.recorder != nil && !s.unrecorded
		now.Seconds, now.PeriodMs = running.Due(running.Ticks()).Seconds(), 1000*running.Period().Seconds()
		now.Stats = running.Stats()
		now.Points = running.SpawnPoints()
		now.Bans = running.Door().Bans
		now.Tunables = tunablesOf(running.World)
		now.Chart = chartOf(running.World, visitors, number("follow"), float64(number("radius")))
		for _, v := range visitors {
			now.Players = append(now.Players, statusOf(v))
		}
	})
	if err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(now) // it fails only if the page has gone
}

func statusOf(v server.Visitor) playerStatus {
	p := playerStatus{
		Number: v.Number, Name: v.Name, Bot: v.Bot, Silence: v.Silence.Seconds(), Link: v.Link.String(), vitalsStatus: vitalsOf(v),
	}
	if v.Address.IsValid() {
		p.Address = v.Address.String()
	}
	if v.Pawn != nil {
		if owner := v.Pawn.World.Owner(v.Pawn.In()); owner != nil {
			p.In = owner.Frame.Name()
		}
	}
	return p
}
