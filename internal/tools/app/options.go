package app

import (
	"image"
	"io"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/orrery/orrery/internal/engine/session"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/net/transport"
)

// Options says what to play, and how.
type Options struct {
	Game      *display.Game
	Session   session.Options // without its Game. A scenario's file is reloaded when it is saved
	Autopilot bool
	Seed      *int64 // replaces the scenario's, and seeds the link

	Headless   bool
	FPS        float64         // zero is 60 when headless, and the display's rate in a window
	Limit      time.Duration   // game time after which to stop; zero is never
	Window     image.Rectangle // its place on the monitor; empty is the usual
	Screenshot string          // file for the last drawn frame
	Sound      io.Writer       // takes what the player hears, as a WAV file; may be nil

	Tools []Tool
	// Drive, if set, takes the place of the session: it is called once a drawn
	// frame to move a client on, and names that client with App.Show.
	Drive func(*App) error
	// Join turns what a player pastes in the menu into a Dialer. Without it the menu does not offer to join.
	Join func(invite string) (session.Dialer, error)
	// Density returns the device pixels to one of the system's, where that is not what Ebitengine says. It may be nil.
	Density func() float64
	// Secret returns what leads a player of a name back to their entity on a remote server. It may be nil.
	Secret func(name string) (string, error)
	// Store keeps the player's changes to settings. Without it they last for this run.
	Store settings.Store
	// Text gives text fields a clipboard and an input method. It may be nil.
	Text func(*ui.Kit)
	// Save hands the player a file, and says where it is. Without it files go to the working folder.
	Save func(name string, data []byte) (where string, err error)
	// Touch shows the touch controls from the start.
	Touch bool
	// NoQuit leaves quitting out of the menus, for a browser.
	NoQuit bool
}

// Tool extends the app. Any field may be nil. The functions are in the order of their calls.
type Tool struct {
	// Actions can be rebound in the menu, and the help panel lists those that have a Help.
	Actions []ui.Action
	// Attach is called for each new App.Client, before its first drawn frame.
	Attach func(*App)
	// Update is called once a drawn frame, before the client runs, unless a screen is open.
	Update func(*App)
	// Stepped is called once the client has run and the camera has followed it.
	Stepped func(*App)
	// Paint may pose and draw the world on the picture, which is nil when headless, and then returns true.
	Paint func(a *App, picture *ebiten.Image) bool
	// Help adds rows to the help panel.
	Help func(*App, *ui.Panel)
	// Panels draws with App.Kit, unless a screen is open.
	Panels func(*App)
	// Reads says that Drawn needs the picture of this drawn frame.
	Reads func(*App) bool
	// Drawn gets the finished picture. That is nil when headless, and may be unless a tool reads it.
	Drawn func(a *App, screen *ebiten.Image)
	// Detach is called before App.Client is closed or replaced.
	Detach func(*App)
	// Panicked is called as a panic leaves a drawn frame. The panic then goes on.
	Panicked func(a *App, cause string, stack []byte)
	// Close is called at the end, and its error fails the run.
	Close func(*App) error
}

// LoadSettings reads a settings file, and applies assignments for this run. With
// no file named, a window uses the user's own, and saves the menu's changes there.
func (o *Options) LoadSettings(file string, assignments []string) (err error) {
	o.Session.Settings, err = settings.Resolve(file, nil)
	if err != nil {
		return err
	}
	if own, missing := settings.DefaultPath(o.Game.Rules.Name); file == "" && !o.Headless && missing == nil {
		o.Store = settings.File(own)
		o.Session.Settings, err = settings.LoadIfPresent(own)
		if err != nil {
			return err
		}
	}
	for _, assignment := range assignments {
		if err := o.Session.Settings.Set(assignment); err != nil {
			return err
		}
	}
	_, err = ui.NewKeymap(nil, o.Session.Settings.Keys)
	return err
}

// JoinByInvite is the Join of a desktop.
func JoinByInvite(text string) (session.Dialer, error) {
	invite, err := transport.ParseInvite(text)
	if err != nil {
		return nil, err
	}
	return session.DialInvite(invite), nil
}
