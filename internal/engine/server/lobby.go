package server

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/transport"
)

// lobby is who may come in, and who may come back.
type lobby struct {
	*shared

	signature []world.Clause
	away      map[Identity]*Seat
	nextDue   uint64 // no entity stops waiting for its player before this tick
	following map[world.ID]follower
	blocks    map[int]world.ID // of ids for predicted spawns, and whose each is
	nextBlock int
	joins     uint64
	visitors  int // connections so far
	altered   []string
	changed   bool // the list of players
}

// takeBlock goes round, so that a block is reused as late as can be.
func (l *lobby) takeBlock(owner world.ID) (int, error) {
	for range world.Blocks {
		block := l.nextBlock
		l.nextBlock = (block + 1) % world.Blocks
		if l.blocks[block] == 0 {
			l.blocks[block] = owner
			return block, nil
		}
	}
	return 0, fmt.Errorf("at most %d entities that players have controlled can be in the world", world.Blocks)
}

func (l *lobby) join(p *player, hello wire.Hello) error {
	if err := l.admit(p, hello); err != nil {
		return err
	}
	p.typed, p.header.Round = cmp.Or(wire.Printable(hello.Name, wire.NameLength), "Pilot"), hello.Round
	p.name = l.uniqueName(p)
	return l.enter(p)
}

// enter puts a player who has been admitted and named in the game.
func (l *lobby) enter(p *player) error {
	l.tape.noteServed(p, journal.Served{Join: &journal.Join{Name: p.name, Typed: p.typed, Identity: string(p.identity), Bot: p.bot}})
	l.addPlayer(p)
	if err := l.givePawn(p); err != nil {
		return err
	}
	l.greet(p)
	return nil
}

func (l *lobby) addPlayer(p *player) {
	w := l.World
	p.Player = world.Player{World: w, Name: p.name, Predicts: func(e *world.Entity) bool { return l.tape.saw(p, e) }}
	p.heard = l.tick
	p.turn = l.joins
	p.input = make([]uint64, w.Game.Input.Len())
	p.fresh = map[world.ID]bool{}
	p.blobs = map[world.BlobKey]*claim{}
	p.shown, p.concealed = map[world.ID]world.Secrets{}, map[world.ID]bool{}
	w.Players = append(w.Players, &p.Player)
	l.joins++
}

func (l *lobby) greet(p *player) {
	p.welcomed, p.invited = true, true
	p.notify(wire.Notice{Welcome: l.welcome(p)})
	p.notify(wire.Notice{Offer: &wire.Offer{Lasting: l.options.Lasting, Reports: l.options.TakeReport != nil}})
	if len(l.altered) > 0 {
		p.notify(wire.Notice{Altered: &l.altered})
	}
	for _, notice := range p.held {
		p.notify(notice)
	}
	p.held, l.changed = nil, true
	l.log.Info("joined", "player", p.Name)
}

func (l *lobby) welcome(p *player) *wire.Welcome {
	w := l.World
	welcome := &wire.Welcome{
		Tick: l.tick, Rate: l.options.Settings.Tick.Rate, Name: p.Name, Pawn: p.Pawn,
		Scenario: l.options.Scenario.Name, Seed: w.Seed, Engine: w.Engine.Name(), Run: l.tape.run,
	}
	welcome.Globals = slices.Clone(l.streamer.globals) // as the others have them, so that all get the same changes
	return welcome
}

// admit says why a client may not come in, or makes room for it.
func (l *lobby) admit(p *player, hello wire.Hello) error {
	if !p.invited {
		p.identity, p.bot = identityOf(hello.Secret), hello.Bot
	}
	switch uninvited := l.host.checkDoor(p, hello); {
	case hello.Protocol != wire.Protocol:
		return fmt.Errorf("the server speaks protocol version %d and this client %d: use builds of the same release", wire.Protocol, hello.Protocol)
	case uninvited != nil:
		return uninvited
	case hello.Game != wire.Sum(l.signature):
		p.send(transport.Control, wire.Notices.Append(nil, &wire.Notice{Signature: &l.signature}))
		return errors.New("the client's game differs from the server's")
	}
	for _, old := range l.players {
		if old != p && old.invited && old.identity == p.identity && p.identity != "" {
			l.drop(old, wire.Replaced)
		}
	}
	most := l.options.Settings.Server.MaxPlayers
	for _, other := range slices.Backward(l.players) {
		if len(l.World.Players) >= most && !p.bot && other.bot && other.playing() {
			l.drop(other, wire.GaveWay)
		}
	}
	if len(l.World.Players) >= most {
		return fmt.Errorf("the server is full: it takes %d players", most)
	}
	return nil
}

// uniqueName returns a name that no other player has, here or away.
func (l *lobby) uniqueName(p *player) string {
	taken := map[string]bool{}
	for _, other := range l.players {
		taken[other.name] = taken[other.name] || other != p && !other.dropped
	}
	name := cmp.Or(p.name, p.typed)
	own := l.seatFor(p)
	for _, away := range l.away {
		if away != own {
			taken[away.Name] = true
		} else if away.Typed == p.typed || away.Open {
			name = away.Name
		}
	}
	for number := 2; taken[name]; number++ {
		suffix := fmt.Sprint(" ", number)
		name = wire.Printable(p.typed, wire.NameLength-len(suffix)) + suffix
	}
	return name
}

// drop ends a connection. The player's entity stays for a while, in case they come back.
func (l *lobby) drop(p *player, reason string) {
	if p.dropped {
		return
	}
	p.dropped = true
	l.tape.noteServed(p, journal.Served{Leave: true})
	l.notebook.noteLeft(p, reason)
	p.releaseBlobs()
	p.conn.Close(reason)
	l.World.Players = slices.DeleteFunc(l.World.Players, func(other *world.Player) bool { return other == &p.Player })
	if !p.welcomed {
		l.log.Info("turned a connection away", "cause", reason)
		return
	}
	l.log.Info("left", "player", p.Name, "cause", reason)
	l.changed = true
	l.leave(&p.Player, p.seat(), keptFor)
}

func (l *lobby) sendRoster() {
	if !l.changed {
		return
	}
	l.changed = false
	var roster []wire.Player
	for _, p := range l.World.Players {
		roster = append(roster, wire.Player{Name: p.Name, Pawn: p.Pawn})
	}
	l.broadcast(wire.Notice{Players: &roster})
}

// SetAltered tells the clients which predicted systems the server no longer runs as they do.
func (s *Server) SetAltered(names []string) {
	if !slices.Equal(names, s.lobby.altered) {
		s.lobby.altered = slices.Clone(names)
		s.broadcast(wire.Notice{Altered: &s.lobby.altered})
	}
}

// keepBlock notes the block of an entity that has come from a record, or gives it another if that one has been taken since.
func (l *lobby) keepBlock(e *world.Entity) {
	if block := e.NextSpawn.Block(); l.blocks[block] == 0 {
		l.blocks[block] = e.ID
		return
	}
	e.NextSpawn = 0 // Control takes one
}
