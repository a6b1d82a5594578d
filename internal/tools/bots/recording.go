package bots

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"time"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/engine/disk"
	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/replay"
	"github.com/orrery/orrery/internal/engine/settings"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/physics"
)

// witness is a bot that records. That takes a whole client, which predicts, and so costs far more.
type witness struct {
	options       client.Options
	phase         float64
	token, secret string
	lasting       bool // the server has said that it outlasts a restart
	client        *client.Client
	recorder      *replay.Recorder
	err           error
}

func newWitness(options Options, index int, conn transport.Conn, clock transport.Clock) *witness {
	w := &witness{phase: phaseOf(index), options: client.Options{Game: options.Game, Settings: settings.Default(), Clock: clock, Stopwatch: meter.Stopwatch(), Bot: true}}
	w.options.Settings.Player.Name = nameOf(index)
	path := disk.FreeName(filepath.Join(options.Record, fmt.Sprintf("bot%d.orec", index+1)))
	w.recorder = replay.NewRecorder(replay.Options{Game: options.Game, Path: path, Engine: physics.Builtin{}.Name(), FileOnly: true})
	w.token, w.secret = options.Invite.Token.String(), rand.Text()
	w.join(conn)
	return w
}

func (w *witness) join(conn transport.Conn) {
	w.renew()
	if w.err == nil {
		w.client.Connect(conn, w.token, w.secret)
	}
}

func (w *witness) rejoin(conn transport.Conn, _ time.Duration) {
	w.client.Close()
	w.err, w.options.Resuming = nil, true
	w.join(conn)
}

func (w *witness) expectsServerBack() bool { return w.lasting }

func (w *witness) renew() {
	c, err := client.New(w.options)
	if err != nil {
		w.err = err
		return
	}
	if in := w.options.Game.Input; in != nil && in.Bot != nil {
		c.Pilot = func() reflect.Value { return in.Bot(c.World.Time(c.World.Step.Tick)+w.phase, c.World.Step.Delta) }
	}
	w.client = c
	w.recorder.Attach(c)
}

func (w *witness) poll(time.Duration) {
	if w.err != nil {
		return
	}
	w.client.Frame(reflect.Value{})
	w.lasting = w.lasting || w.client.Offer().Lasting
	old := w.client
	if !errors.Is(old.Err(), client.ErrNewWorld) {
		w.err = errors.Join(old.Err(), w.recorder.Err())
		return
	}
	old.Close()
	w.renew()
	if w.err == nil {
		w.client.Succeed(old)
	}
}

func (w *witness) failure() error { return w.err }

func (w *witness) finish(time.Duration) (tally, error) {
	if w.client == nil {
		return tally{}, w.recorder.Close()
	}
	stats := w.client.Stats()
	w.client.Close()
	return tally{stats.Snapshots, stats.LateInputs, stats.BytesInPerS}, w.recorder.Close()
}
