//go:build js

// Package browser runs the client inside the page of internal/tools/build.
package browser

import (
	"cmp"
	"context"
	"errors"
	"image"
	"syscall/js"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/tools/app"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/lab"
	"github.com/orrery/orrery/internal/tools/recording/bugkey"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/net/transport"
)

const (
	// A pause this long between drawn frames means that the tab was hidden, or the machine asleep.
	awayAfter = time.Second
	// A connection that is found dead this soon after such a pause died during it.
	rejoinWithin = 15 * time.Second
)

// tab is the client's side of the page.
type tab struct {
	page      js.Value          // what page.js offers
	canvas    js.Value          // what its adoptCanvas gives
	spots     []image.Rectangle // as the page has them
	playing   bool              // a server has let the player in
	drawnAt   time.Time
	backAt    time.Time
	announced string // why the player is out, as the page has it
	warning   error  // shown once there is a game
}

// Run joins the server that the page came from, and plays until the page is closed. With an error, it only shows that.
func Run(game *display.Game, err error) {
	t := &tab{page: js.Global().Get("orrery")}
	if err == nil {
		err = t.run(game)
	}
	if err != nil {
		t.page.Call("fail", err.Error())
	}
}

func (t *tab) run(game *display.Game) error {
	options := app.Options{Game: game, NoQuit: true, Store: t, Save: t.download, Touch: t.page.Get("touch").Bool(), Text: func(k *ui.Kit) { k.InputMethod = t }}
	options.Tools = []app.Tool{lab.Tool(nil), bugkey.Tool(bugkey.Options{Save: t.download, Hidden: watchVisibility()}), {Drawn: t.drawn}, {Drawn: t.tendCanvas}}
	t.canvas = t.page.Call("adoptCanvas", ebiten.Monitor().DeviceScaleFactor())
	options.Density = func() float64 { return js.Global().Get("devicePixelRatio").Float() }
	options.Session.Dial, options.Session.Secret = t.dial, t.page.Get("secret").String()
	options.Session.Settings, t.warning = t.loadSettings()
	if err := options.Session.Settings.Set("player.name=" + t.page.Get("name").String()); err != nil {
		return err
	}
	_, err := app.Run(context.Background(), options)
	if err != nil && t.drawnAt.IsZero() && len(options.Session.Settings.Keys) > 0 {
		// Keys that another build stored must not lock a player out, who has no file to mend.
		options.Session.Settings.Keys, t.warning = nil, cmp.Or(t.warning, err)
		_, err = app.Run(context.Background(), options)
	}
	return err
}

func (t *tab) dial(ctx context.Context, clock transport.Clock) (transport.Conn, string, error) {
	token, err := transport.ParseToken(t.page.Get("token").String())
	if err != nil {
		return nil, "", errors.New("this link is cut short or damaged: open the whole link that the host sent you")
	}
	conn, err := transport.DialWebSocket(ctx, t.page.Get("socket").String(), clock)
	if err != nil {
		// A browser keeps the cause from the page.
		return nil, "", errors.New("the server cannot be reached: it may have stopped, or may not take players from this page's address")
	}
	return conn, token.String(), nil
}
