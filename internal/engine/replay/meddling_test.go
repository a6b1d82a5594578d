package replay

import (
	"bytes"
	"testing"

	"github.com/orrery/orrery/examples/plugins/lowgravity"
	"github.com/orrery/orrery/internal/engine/testbed"
	"github.com/orrery/orrery/internal/engine/testbed/linked"
	"github.com/orrery/orrery/net/transport"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/plugin"
)

func TestAClientsPluginsAreRepeatedWithoutThem(t *testing.T) {
	k := record(t, "tour", "rtt=100ms,jitter=20ms")
	k.Run(1)
	judged := 0
	meddler := plugin.Plugin{Name: "Meddler", Enable: func(c *plugin.Context) error {
		c.SetCrossingPolicy(func(systems.Crossed) plugin.Verdict {
			judged++
			return plugin.Defer
		})
		_, err := c.Insert(systems.Before("orrery:physics"), systems.System{Name: "wind", Predicted: true, Run: func(step systems.Step) {
			if step.Tick%7 == 0 {
				c.Push(k.player.Pawn().Handle, [2]float64{0.01, 0})
			}
		}})
		return err
	}}
	host := k.player.Plugins.Host
	k.Check(linked.Link(host, lowgravity.New()))
	k.Check(linked.Link(k.Server.Plugins.Host, lowgravity.New()))
	k.Check(linked.Link(host, meddler))
	k.playRoute(11)
	host.Unload("LowGravity")
	k.Run(2)
	r := read(t, k.finish())
	mustVerify(t, r)
	verifyKeyframes(t, r)
	if judged == 0 || k.player.Stats().Corrections == 0 {
		t.Errorf("the plugin judged %d crossings, and caused %d corrections", judged, k.player.Stats().Corrections)
	}
}

// spoiler damages the first few chunks on their way in.
type spoiler struct {
	transport.Conn
	left int
}

func (s *spoiler) Receive() (transport.Message, bool) {
	m, ok := s.Conn.Receive()
	if ok && m.Channel == transport.Ground && len(m.Data) > 40 && s.left > 0 {
		s.left--
		m.Data = bytes.Clone(m.Data)
		m.Data[len(m.Data)-8] ^= 0xff
	}
	return m, ok
}

func TestFailedArrivalsAndMassRemovalsAreRepeated(t *testing.T) {
	k := start(t, "storm", "arrival.max_per_frame=100")
	k.join("rtt=40ms", func(o *testbed.Options) { o.Conn = &spoiler{o.Conn, 40} })
	k.Run(1)
	keys(k.player).Travel = true
	k.Run(2)
	keys(k.player).Travel = true
	k.Run(4)
	r := read(t, k.finish())
	mustVerify(t, r)
	verifyKeyframes(t, r)
	if a := k.player.Stats().Arrivals; a.Failed < 10 || a.Removed < 1000 || a.Cancelled == 0 {
		t.Errorf("%+v", a)
	}
}
