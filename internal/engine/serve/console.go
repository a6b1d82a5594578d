package serve

import (
	"context"
	"crypto/subtle"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

//go:embed page
var consolePage embed.FS

// stalledAfter is how long the console waits for the tick to end.
const stalledAfter = 3 * time.Second

func (s *Service) openConsole() error {
	if s.options.Console == "" {
		return nil
	}
	socket, err := net.Listen("tcp", withPort(s.options.Console, s.access.Ports.Console))
	if err != nil { // only the host has this link, and can take another
		socket, err = net.Listen("tcp", s.options.Console)
	}
	if err != nil {
		return fmt.Errorf("cannot listen for the console: %w", err)
	}
	s.access.Ports.Console = portOf(socket.Addr().String())
	s.console, err = s.serveHTTP(socket, s.consoleRoutes(), false)
	if err == nil {
		s.Console = s.console.url + "#" + s.access.Console
	}
	return err
}

func (s *Service) consoleRoutes() http.Handler {
	api := http.NewServeMux()
	api.HandleFunc("GET /api/status", s.serveStatus)
	api.HandleFunc("GET /api/tunables.toml", s.serveTunables)
	api.HandleFunc("POST /api/do/{action}", s.serveAction)
	api.HandleFunc("GET /api/reports/{file}", s.serveReport)
	api.HandleFunc("GET /api/reports/{file}/screenshot", s.serveScreenshot)

	page, _ := fs.Sub(consolePage, "page") // it is embedded
	secret := []byte("Bearer " + s.access.Console)
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServerFS(page))
	routes.HandleFunc("GET /healthz", s.serveHealth)
	routes.Handle("GET /metrics", s.metrics())
	// A header, which no other site's page can have a browser send.
	routes.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		if subtle.ConstantTimeCompare([]byte(r.Header.Get("Authorization")), secret) != 1 {
			http.Error(w, "this needs the console's secret: open the whole link that the server printed", http.StatusUnauthorized)
			return
		}
		api.ServeHTTP(w, r)
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; img-src 'self' blob: data:; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		routes.ServeHTTP(w, r)
	})
}

// look is Do for what only reads, and gives up on a tick that has stalled.
func (s *Service) look(ctx context.Context, read func(*server.Server)) error {
	ctx, cancel := context.WithTimeoutCause(ctx, stalledAfter, fmt.Errorf("the world has not ticked for %v", stalledAfter))
	defer cancel()
	return s.Do(ctx, func(running *server.Server) error {
		read(running)
		return nil
	})
}

func (s *Service) serveHealth(w http.ResponseWriter, r *http.Request) {
	if err := s.look(r.Context(), func(*server.Server) {}); err != nil {
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
		return
	}
	if s.keeper.err() != nil { // its text may name a player or a path, and this page needs no secret
		http.Error(w, "the world is not being saved: the console and the log have the cause", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

// order is the details of one of the host's actions.
type order struct {
	Player  int        `json:"player"` // the number of a connection; for bring, zero is everyone
	Text    string     `json:"text"`   // a message, a link's conditions, a scenario, a plugin or a value
	Tunable string     `json:"tunable"`
	Point   int        `json:"point"`
	Address bool       `json:"address"` // a ban is of that too
	Ban     server.Ban `json:"ban"`
}

// serveAction answers with what the host should know of the outcome, which is mostly nothing.
func (s *Service) serveAction(w http.ResponseWriter, r *http.Request) {
	const longest = 16 << 10
	var o order
	var outcome string
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, longest)).Decode(&o)
	switch action := r.PathValue("action"); {
	case err != nil:
	case action == "ban":
		outcome, err = s.ban(r.Context(), o)
	default:
		err = s.act(r.Context(), action, o)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(w, outcome) // it fails only if the page has gone
}

// ban says what it has banned, and what it could not.
func (s *Service) ban(ctx context.Context, o order) (outcome string, err error) {
	var ban server.Ban
	err = s.changeAccess(ctx, func(running *server.Server) (err error) {
		ban, err = running.Ban(o.Player, o.Address)
		return err
	})
	switch {
	case err != nil:
		return "", err
	case ban.Network.IsSingleIP():
		outcome = fmt.Sprintf("Banned %s, and the address %s.", ban.Name, ban.Network.Addr())
	case ban.Network.IsValid():
		outcome = fmt.Sprintf("Banned %s, and the network %s.", ban.Name, ban.Network)
	case o.Address:
		outcome = fmt.Sprintf("Banned %s, but not their address: they came from this machine, or through a proxy that does not say from where. "+
			"They can come back as a new player, unless you make a new invite.", ban.Name)
	default:
		outcome = fmt.Sprintf("Banned %s, but not their address.", ban.Name)
	}
	s.log.Info("the host banned a player", "outcome", outcome)
	return outcome, nil
}

func (s *Service) act(ctx context.Context, action string, o order) error {
	switch action {
	case "say":
		if wire.Printable(o.Text, wire.ChatLength) == "" {
			return errors.New("the message is blank")
		}
		return s.look(ctx, func(running *server.Server) { running.Say(o.Text) })
	case "bring":
		return s.Do(ctx, func(running *server.Server) error { return bring(running, o) })
	case "link":
		conditions, err := transport.ParseConditions(o.Text)
		if err != nil {
			return err
		}
		return s.Do(ctx, func(running *server.Server) error { return running.SetLink(o.Player, conditions) })
	case "kick":
		return s.changeAccess(ctx, func(running *server.Server) error { return running.Kick(o.Player) })
	case "unban":
		return s.changeAccess(ctx, func(running *server.Server) error {
			running.Unban(o.Ban)
			return nil
		})
	case "invite":
		return s.changeAccess(ctx, func(running *server.Server) error {
			s.access.Credentials.Token = transport.NewToken()
			running.SetToken(s.access.Credentials.Token.String())
			s.log.Info("the host made a new invite")
			return nil
		})
	case "tune":
		return s.Do(ctx, func(running *server.Server) error { return running.Tune(o.Tunable, o.Text) })
	case "scenario":
		source := strings.TrimSpace(o.Text)
		if source == "" {
			return errors.New("the scenario is blank: give a name, or a file on the server")
		}
		return s.changeWorld(ctx, source)
	case "restart":
		return s.changeWorld(ctx, "")
	case "unload":
		return s.Do(ctx, func(running *server.Server) error {
			if !running.Plugins.Unload(o.Text) {
				return fmt.Errorf("no plugin is named %q", o.Text)
			}
			return nil
		})
	}
	return fmt.Errorf("there is no action %q", action)
}

func bring(running *server.Server, o order) (err error) {
	if o.Player != 0 {
		return running.Bring(o.Player, o.Point)
	}
	for _, v := range running.Visitors() {
		if v.Pawn != nil {
			err = errors.Join(err, running.Bring(v.Number, o.Point))
		}
	}
	return err
}

func (s *Service) serveReport(w http.ResponseWriter, r *http.Request) {
	path, listed := s.inbox.path(r.PathValue("file"))
	if !listed {
		http.NotFound(w, r)
		return
	}
	http.ServeFile(w, r, path)
}

func (s *Service) serveScreenshot(w http.ResponseWriter, r *http.Request) {
	path, _ := s.inbox.path(r.PathValue("file"))
	recording, err := replay.Open(path)
	if err != nil || recording.Bundle == nil {
		http.NotFound(w, r)
		return
	}
	defer recording.Close()
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(recording.Bundle.Screenshot) // it fails only if the page has gone
}
