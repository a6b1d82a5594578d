package plugins

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/pluginhost"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/physics"
	"github.com/orrery/orrery/systems"
	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin"
)

const (
	maxPanels = 8       // a tick
	maxSent   = 1 << 20 // bytes of messages a tick
)

func handleOf(e *world.Entity) ecs.ID {
	if e == nil || e.In() == nil {
		return 0
	}
	return e.Handle
}

func checkKind(kind plugin.Kind) error {
	const smallest, largest, heaviest = 0.01, 1000, 1e9 // m, m and kg
	fits := func(length float64) bool { return length >= smallest && length <= largest }
	switch {
	case !fits(kind.Radius) && (kind.Radius != 0 || !fits(kind.Size[0]) || !fits(kind.Size[1])):
		return fmt.Errorf("the kind %s needs a radius, or else a size, from %v to %v m", kind.Name, smallest, largest)
	case kind.Mass != 0 && (kind.Mass < 1e-3 || kind.Mass > heaviest):
		return fmt.Errorf("the kind %s needs a mass from 0.001 to %g kg, or none", kind.Name, heaviest)
	case kind.Friction < 0 || kind.Friction > 10 || kind.Restitution < 0 || kind.Restitution > 1:
		return fmt.Errorf("the kind %s needs a friction from 0 to 10, and a restitution from 0 to 1", kind.Name)
	}
	return nil
}

func (c *commands) Create(by ecs.ID, kind plugin.Kind, at plugin.Motion) (ecs.ID, error) {
	if err := checkKind(kind); err != nil {
		return 0, err
	}
	if err := c.mayBear(at); err != nil {
		return 0, err
	}
	w, pawn := c.world, c.entity(by)
	switch {
	case by != 0 && handleOf(pawn) == 0:
		return 0, fmt.Errorf("there is no entity %v", by)
	case w.Client && (pawn == nil || pawn.NextSpawn == 0 || !pawn.Simulated):
		return 0, errors.New("a client creates only with CreateBy, for a player's entity that it predicts")
	}
	return c.create(pawn, &world.Creation{Kind: kind, At: at})
}

func (c *commands) Inspect(entity ecs.ID) plugin.Entity {
	e := c.entity(entity)
	if handleOf(e) == 0 {
		return plugin.Entity{}
	}
	described := plugin.Entity{ID: plugin.SharedID(e.ID), Simulated: e.Simulated, Kind: e.Kind.Name, Name: e.Name}
	if kind := e.PluginKind(); kind != nil {
		described.Kind = kind.Name
	}
	return described
}

func (c *commands) Find(id plugin.SharedID) ecs.ID { return handleOf(c.world.Entity(world.ID(id))) }

func playerOf(p *world.Player) plugin.Player {
	return plugin.Player{Name: p.Name, Pawn: handleOf(p.Entity()), Self: p == &p.World.Scene.Self}
}

func (c *commands) Players() (players []plugin.Player) {
	for _, p := range c.world.Players {
		players = append(players, playerOf(p))
	}
	return players
}

func (c *commands) Cast(by ecs.ID, from, to [2]float64) (plugin.Struck, bool) {
	e := c.entity(by)
	if handleOf(e) == 0 || !within(farthestCommand, from[0], from[1], to[0], to[1]) {
		return plugin.Struck{}, false
	}
	hit, found := c.world.Past.CastAsSeen(e, from, to, physics.All)
	return plugin.Struck{Entity: handleOf(hit.Entity), Point: hit.Point, Normal: hit.Normal}, found
}

func (c *commands) Hits() (hits []plugin.Hit) {
	w := c.world
	for _, i := range w.Frames.AppendImpacts(nil) {
		hits = append(hits, plugin.Hit{
			A: handleOf(w.Of(i.A.Key())), B: handleOf(w.Of(i.B.Key())), Frame: systems.FrameID(w.FrameID(i.In)),
			Point: i.Point, Normal: i.Normal, Speed: i.Speed, Impulse: i.Impulse,
		})
	}
	return hits
}

func (c *commands) Convert(motion plugin.Motion, to systems.FrameID) (plugin.Motion, bool) {
	from, into := c.world.PluginFrame(motion.Frame), c.world.PluginFrame(to)
	if from == nil || into == nil {
		return plugin.Motion{}, false
	}
	state := frames.Convert(world.StateOf(motion), from, into)
	return plugin.Motion{Frame: to, Position: state.Point(), Velocity: state.Velocity, Angle: state.Angle, Spin: state.Spin}, true
}

func (c *commands) Send(name, player string, data []byte) error {
	const overhead = 1 << 10 // so that many small ones count too
	w := c.world
	var to *world.Player
	if i := slices.IndexFunc(w.Players, func(p *world.Player) bool { return p.Name == player }); i >= 0 {
		to = w.Players[i]
	}
	c.sent += len(name) + len(data) + overhead
	switch {
	case to == nil && player != "":
		return fmt.Errorf("there is no player %.40q", player)
	case c.sent > maxSent:
		return fmt.Errorf("plugins send at most %d kB a tick, counting 1 kB more for each message", maxSent>>10)
	}
	m := w.Game.ForPlugins.Message
	return w.Side.Send(m, to, m.Codec.Append(nil, reflect.ValueOf(&world.PluginMessage{Name: name, Data: data})))
}

func (c *commands) Show(panel plugin.Panel) {
	if len(c.panels) < maxPanels {
		c.panels = append(c.panels, panel)
	}
}

// Panels returns what the plugins showed in the last tick. It belongs to the goroutine that runs the ticks.
func (p *Plugins) Panels() []plugin.Panel { return p.panels }

// publishRoster tells a server's clients of its plugins, and despawns what belongs to one that has just gone.
func (p *Plugins) publishRoster() {
	w, places := p.world, p.commands.places[:]
	for len(places) > 0 && places[len(places)-1] == "" {
		places = places[:len(places)-1]
	}
	before := p.offers
	p.offers = p.Host.AppendOffers(nil)
	for _, was := range before {
		if !slices.ContainsFunc(p.offers, func(o pluginhost.Offer) bool { return o.Name == was.Name }) {
			p.despawnKindsOf(was.Name)
		}
	}
	roster := w.Roster()
	same := func(a world.Offer, b pluginhost.Offer) bool { return a == world.Offer(b) }
	if slices.EqualFunc(roster.Plugins, p.offers, same) && slices.Equal(roster.Actions, places) {
		return
	}
	*roster = world.Roster{Actions: slices.Clone(places)}
	for _, offer := range p.offers {
		roster.Plugins = append(roster.Plugins, world.Offer(offer))
	}
	w.Side.GlobalSet(w.Game.ForPlugins.Roster)
	if len(p.offers) > pluginhost.MaxSent {
		p.commands.log.Warn(fmt.Sprintf("clients take only the first %d plugins", pluginhost.MaxSent))
	}
}

// Follow brings a client's plugins into line with its server's roster, as Host.Follow describes.
func (p *Plugins) Follow(accept bool, ask func(hash string)) (awaited bool) {
	p.offers = p.offers[:0]
	for _, offer := range p.world.Roster().Plugins {
		p.offers = append(p.offers, pluginhost.Offer(offer))
	}
	return p.Host.Follow(p.offers, accept, ask)
}

func (p *Plugins) deliver(from *world.Player, message *world.PluginMessage) {
	var sender plugin.Player
	if from != nil {
		sender = playerOf(from)
	}
	owner, name, _ := strings.Cut(message.Name, ":")
	p.Host.Deliver(owner, name, sender, message.Data)
}
