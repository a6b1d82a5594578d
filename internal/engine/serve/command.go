package serve

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/engine/cli"
	"github.com/orrery/orrery/internal/engine/logbook"
	"github.com/orrery/orrery/internal/engine/rebuild"
	"github.com/orrery/orrery/internal/engine/server"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/engine/world"
)

// Flags is the command line of a server.
type Flags struct {
	Scenario   string   `placeholder:"NAME|FILE" xor:"world" help:"One of the game's scenarios, or a file."`
	From       From     `embed:""`
	Listen     string   `default:"127.0.0.1:0" placeholder:"ADDR" help:"The UDP address to serve on, such as :7460; port 0 picks one. Only this machine can reach the default."`
	PublicHost string   `placeholder:"HOST" help:"The name or address by which players reach this machine, for the invite and the link."`
	InviteFile string   `output:"invite" placeholder:"FILE" help:"Also write the invite here."`
	Seconds    *float64 `placeholder:"N" help:"Stop after this much game time."`
	Physics    string   `default:"builtin" enum:"builtin,chipmunk" placeholder:"builtin|chipmunk" help:"The physics engine."`
	Config     string   `placeholder:"FILE" help:"A settings file."`
	Set        []string `sep:"none" placeholder:"KEY=VALUE" help:"Change one setting."`
	Plugin     []string `sep:"none" placeholder:"FILE|DIR" help:"Load a plugin, and reload it when it changes."`
	Watch      bool     `help:"When the game's Go source is saved, build it again and carry on in the same world."`
	Stats      string   `output:"stats" placeholder:"FILE" help:"Write the counters here as JSON at the end."`

	State   string `group:"Playtests" makes:"world.save,access.json,lock" placeholder:"DIR" help:"Keep the invite, the players and the world here, and go on from them."`
	Record  string `group:"Playtests" output:"recording" placeholder:"FILE" help:"Record the whole world. An earlier file gets a number."`
	Reports string `group:"Playtests" placeholder:"DIR|off" help:"Keep players' bug reports here. The default is reports, in the --state folder or else in this one."`
	Console string `group:"Playtests" default:"127.0.0.1:0" placeholder:"ADDR|off" help:"The TCP address of your console, /healthz and /metrics. Only this machine can reach the default."`

	Web       string   `group:"Browsers" placeholder:"DIR" help:"Serve this browser build, and take its players over WebSocket."`
	WebListen string   `group:"Browsers" placeholder:"ADDR" help:"The TCP address for browsers. The default is the host and port of --listen."`
	Origin    []string `group:"Browsers" placeholder:"HOST" help:"Also take players from pages on this host, such as *.example.com."`
	Proxy     []string `group:"Browsers" placeholder:"ADDR" help:"Believe what a reverse proxy at this address, or in this network, says of its visitors. One on loopback is always believed."`
	TLSCert   string   `group:"Browsers" name:"tls-cert" and:"tls" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey    string   `group:"Browsers" name:"tls-key" and:"tls" placeholder:"FILE" help:"The certificate's PEM key."`
}

const off = "off"

// Validate is called by kong, which treats its error as bad usage.
func (f *Flags) Validate() error {
	if f.Web == "" && (f.WebListen != "" || len(f.Origin) > 0) {
		return errors.New("--web-listen and --origin are for browsers, and need --web")
	}
	if f.Console != off {
		if err := checkAddress("--console", f.Console); err != nil {
			return err
		}
	}
	if net.ParseIP(f.PublicHost) == nil && strings.ContainsAny(f.PublicHost, ":/#?@[] ") {
		return fmt.Errorf("--public-host is %q, and must be a name or an address alone, such as play.example.com", f.PublicHost)
	}
	for _, pattern := range f.Origin {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--origin %q: %w", pattern, err)
		}
	}
	if _, err := parseProxies(f.Proxy); err != nil {
		return err
	}
	if f.WebListen != "" {
		if err := checkAddress("--web-listen", f.WebListen); err != nil {
			return err
		}
	}
	return checkAddress("--listen", f.Listen)
}

func checkAddress(flag, address string) error {
	_, port, err := net.SplitHostPort(address)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return fmt.Errorf("%s is %q, and must be HOST:PORT, or :PORT for every interface, with a port from 0 to 65535", flag, address)
	}
	return nil
}

// Serve serves a game as the flags say. The invite names client as the program to join with.
func (f *Flags) Serve(ctx context.Context, game *world.Game, client string) (err error) {
	options := Options{
		Server: server.Options{Game: game, Plugins: f.Plugin},
		Web:    Web{Folder: f.Web, Listen: f.WebListen, Origins: f.Origin, Proxies: f.Proxy, CertFile: f.TLSCert, KeyFile: f.TLSKey},
		Listen: f.Listen, PublicHost: f.PublicHost, InviteFile: f.InviteFile, Client: client, Out: os.Stdout, Log: os.Stderr,
		Source: f.Scenario, State: f.State, Record: f.Record, Arguments: os.Args[1:],
	}
	if f.Console != off {
		options.Console = f.Console
	}
	if f.Reports != off {
		options.Reports = cmp.Or(f.Reports, filepath.Join(f.State, "reports"))
	}
	options.Limit, err = cli.Seconds(f.Seconds)
	if err != nil {
		return err
	}
	options.Server.Engine, err = cli.Engine(f.Physics)
	if err != nil {
		return err
	}
	ctx, child := rebuild.Join(ctx)
	moment, err := f.From.Moment(game, options.Server.Engine, child != nil)
	if err != nil {
		return err
	}
	assignments := f.Set
	if moment == nil {
		options.Server.Scenario, err = game.Scenario(f.Scenario)
	} else {
		options.Server.Scenario = moment.Scenario
		assignments = slices.Concat(moment.Settings, f.Set)
	}
	if err != nil {
		return cli.Usage(err)
	}
	options.Server.Settings, err = settings.Resolve(f.Config, assignments)
	if err != nil {
		return err
	}
	if child == nil || !child.Later {
		options.Moment = moment
	}
	switch {
	case child != nil:
		options.State = cmp.Or(f.State, child.State())
		if child.Later { // the invite is the same
			options.Out = io.Discard
		}
	case f.Watch:
		book := logbook.Open(os.Stderr)
		defer book.Close()
		return rebuild.Supervise(ctx, book.Logger())
	}
	service, err := Open(options)
	if err != nil {
		return err
	}
	stats, err := service.Run(ctx)
	return errors.Join(err, cli.WriteStats(f.Stats, stats))
}
