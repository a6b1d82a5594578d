package server

import (
	"cmp"
	"crypto/subtle"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game"
	"github.com/orrery/orrery/internal/game/scenario"
	"github.com/orrery/orrery/internal/wire"
	"github.com/orrery/orrery/net/replica"
	"github.com/orrery/orrery/net/transport"
)

const (
	// pawnKeptFor is how long a pawn waits for its player to come back.
	pawnKeptFor = time.Minute
	// takeOverAfter is how long a connection must be silent before a new one of the same name replaces it.
	takeOverAfter = time.Second
	nameLength    = 24
	// shipsSeenFrom is the distance in metres from which ships and stations are sent.
	shipsSeenFrom = 500e3
)

// absence is a pawn whose player has left.
type absence struct {
	pawn   *game.Entity
	spawn  int
	cancel func()
}

func (s *Server) join(p *player, hello wire.Hello) error {
	switch {
	case hello.Protocol != wire.Protocol:
		return fmt.Errorf("the server speaks protocol version %d and this client %d: use builds of the same release", wire.Protocol, hello.Protocol)
	case subtle.ConstantTimeCompare([]byte(hello.Token), []byte(s.options.Token)) != 1:
		return errors.New("the invite's token is wrong: ask for the server's current invite")
	}
	name := s.claimName(hello.Name)
	if most := s.options.Settings.Server.MaxPlayers; s.playing() >= most {
		return fmt.Errorf("the server is full: it takes %d players", most)
	}
	if err := s.givePawn(p, name); err != nil {
		return err
	}
	world := s.options.Scenario
	p.name, p.heard, p.known, p.chunks = name, s.tick, map[game.ID]uint32{}, map[game.GroundKey]*chunkClaim{}
	p.interest = replica.Interest{Radius: world.Interest.Radius, CarrierRadius: shipsSeenFrom, Mask: ^game.GroupGround}
	welcome := wire.Welcome{
		Tick: s.tick, Rate: s.options.Settings.Tick.Rate, Pawn: p.pawn.ID, Name: name,
		Scenario: world.Name, Route: world.Route, Camera: world.Camera, Engine: s.options.Engine.Name(),
	}
	for _, spawn := range world.Spawns {
		welcome.Spawns = append(welcome.Spawns, spawn.Name)
	}
	p.send(transport.Control, wire.Notice{Welcome: &welcome}.Encode())
	if len(s.altered) > 0 {
		p.send(transport.Control, wire.Notice{Altered: &s.altered}.Encode())
	}
	s.scratch.rosterChanged = true
	s.log.Info("joined", "player", name)
	return nil
}

// claimName returns a printable name that no other player has.
func (s *Server) claimName(typed string) string {
	letters := slices.DeleteFunc([]rune(strings.TrimSpace(typed)), func(r rune) bool { return !unicode.IsGraphic(r) })
	base := cmp.Or(string(letters[:min(len(letters), nameLength)]), "Pilot")
	for name, number := base, 2; ; name, number = fmt.Sprintf("%s %d", base, number), number+1 {
		holder := slices.IndexFunc(s.players, func(p *player) bool { return p.pawn != nil && p.name == name })
		if holder < 0 {
			return name
		}
		if old := s.players[holder]; s.tick-old.heard > s.ticksIn(takeOverAfter) {
			s.drop(old, "someone joined under your name while you were silent")
			return name
		}
	}
}

func (s *Server) givePawn(p *player, name string) error {
	if back := s.away[name]; back != nil {
		back.cancel()
		delete(s.away, name)
		if pawn := s.World.Pawns.Get(back.pawn.Handle); pawn != nil {
			// The new client counts its presses from zero.
			pawn.Input, pawn.Next = game.Input{}, game.Input{}
			p.pawn, p.spawn = back.pawn, back.spawn
			return nil
		}
	}
	frame, state := s.spawnPoint(0, s.joined)
	s.joined++
	var err error
	p.pawn, err = s.World.Create(game.Def{Kind: game.KindPawn, Name: name}, game.Birth{In: frame, State: state})
	return err
}

// spawnPoint returns where the nth pawn stands at one of the scenario's spawn points.
func (s *Server) spawnPoint(index, nth int) (*frames.Frame, frames.State) {
	var spawn scenario.Spawn
	if world := s.options.Scenario; len(world.Spawns) > 0 {
		spawn = world.Spawns[index]
	} else if world.Camera != nil {
		spawn.Frame, spawn.Position = world.Camera.Frame, world.Camera.Position
	}
	frame := cmp.Or(s.World.FrameNamed(spawn.Frame), s.World.Frames.Root())
	// Steps of the golden ratio spread any number of pawns evenly, with the first in the middle.
	_, share := math.Modf(0.5 + float64(nth)*(math.Phi-1))
	position := mgl64.Vec2{spawn.Position[0] + float64((share-0.5)*spawn.Spread), spawn.Position[1]}
	if owner := s.World.Owner(frame); owner != nil && owner.Kind == game.KindPlanet {
		// Ground is solid only at its surface, and nobody can tell from the file how high a hill is.
		angle := fmath.Atan2(position[1], position[0])
		if ground := owner.Planet().Height(angle, 0); fmath.Len(position) < ground+0.5 {
			position = fmath.Rotate(mgl64.Vec2{ground + 3, 0}, angle)
		}
	}
	return frame, frames.State{Pose: frames.Pose{Position: frames.Local(position), Angle: game.UpAngle(frame.Gravity().At(position))}}
}

func (s *Server) travel() {
	s.eachPlaying(func(p *player) {
		if !s.World.Pawns.Get(p.pawn.Handle).WantsTravel {
			return
		}
		p.spawn = (p.spawn + 1) % max(len(s.options.Scenario.Spawns), 1)
		s.World.Unseat(p.pawn)
		if err := p.pawn.Body.Put(s.spawnPoint(p.spawn, slices.Index(s.players, p))); err != nil {
			s.log.Error("cannot travel", "player", p.name, "cause", err)
		}
		p.pawn.Teleports++
		p.lookSoon(s.tick)
	})
}

// drop ends a connection. The pawn stays for a while, in case its player comes back.
func (s *Server) drop(p *player, reason string) {
	if p.dropped {
		return
	}
	p.dropped = true
	p.releaseGround()
	p.conn.Close(reason)
	pawn, name := p.pawn, p.name
	if p.pawn = nil; pawn == nil {
		s.log.Info("turned a connection away", "cause", reason)
		return
	}
	s.log.Info("left", "player", name, "cause", reason)
	s.scratch.rosterChanged = true
	if state := s.World.Pawns.Get(pawn.Handle); state != nil {
		state.Next = state.Next.Released()
	}
	// Bounded, or a client that joins under ever new names could fill the world with pawns.
	if len(s.away) >= 4*s.options.Settings.Server.MaxPlayers {
		s.Despawn(pawn)
		return
	}
	s.away[name] = &absence{pawn, p.spawn, s.Scheduler.After(pawnKeptFor, func() {
		delete(s.away, name)
		s.Despawn(pawn)
	})}
}

func (s *Server) sendRoster() {
	var roster wire.Notice
	s.eachPlaying(func(p *player) { roster.Players = append(roster.Players, wire.Player{Pawn: p.pawn.ID, Name: p.name}) })
	s.broadcast(roster)
}

func (s *Server) broadcast(notice wire.Notice) {
	data := notice.Encode()
	s.eachPlaying(func(p *player) { p.send(transport.Control, data) })
}

// SetAltered tells the clients which predicted systems the server no longer runs as they do.
func (s *Server) SetAltered(names []string) {
	if !slices.Equal(names, s.altered) {
		s.altered = append([]string{}, names...)
		s.broadcast(wire.Notice{Altered: &s.altered})
	}
}
