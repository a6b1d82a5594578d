package world

import (
	"strings"

	"github.com/orrery/orrery/internal/engine/codec"
)

// Audience says whether a player may see something of an entity. It runs on the server's own goroutine.
type Audience func(viewer *Player, e *Entity) bool

// Secrets has a bit for each component and each field of the input that not everyone is sent.
type Secrets uint64

const maxSecrets = 64

// secret is a component, or some words of the input.
type secret struct {
	audience  Audience
	component *Component
	words     []int
}

func (g *Game) addSecret(s secret) Secrets {
	g.Changing()
	if s.audience == nil || len(g.secrets) == maxSecrets {
		g.Refuse("SeenBy needs a function, and serves at most %d components and fields of the input", maxSecrets)
		return 0
	}
	g.secrets = append(g.secrets, s)
	return 1 << (len(g.secrets) - 1)
}

// Restrict has a component sent only to an audience.
func (c *Component) Restrict(audience Audience) {
	if c.secret != 0 {
		c.game.Refuse("%s is given SeenBy twice", c)
	}
	c.secret = c.game.addSecret(secret{audience: audience, component: c})
}

// Restrict has a field of the input, such as "Aim" or "Held.X", sent only to an audience.
func (in *Input) Restrict(field string, audience Audience) {
	var words []int
	for i, leaf := range codec.Fields(in.Codec.Type) {
		if leaf.Path == field || strings.HasPrefix(leaf.Path, field+".") || strings.HasPrefix(leaf.Path, field+"[") {
			words = append(words, i)
		}
	}
	if words == nil {
		in.game.Refuse("the input has no field %q", field)
	}
	in.game.addSecret(secret{audience: audience, words: words})
}

// HasSecrets reports whether any part of a record is kept from some players.
func (g *Game) HasSecrets() bool { return len(g.secrets) > 0 }

// EachWithSecrets visits the entities whose records have such a part, some of them more than once.
func (w *World) EachWithSecrets(visit func(*Entity)) {
	for _, s := range w.Game.secrets {
		if s.component != nil {
			for e := range s.component.Holders(w, false) {
				visit(e)
			}
			continue
		}
		for _, p := range w.Players {
			if e := p.Entity(); e != nil {
				visit(e)
			}
		}
	}
}

// Shown returns which of an entity's secrets a player may see. A player sees their own input.
func (p *Player) Shown(e *Entity) (shown Secrets) {
	for i, s := range p.World.Game.secrets {
		switch {
		case s.component != nil && !s.component.Value(e).IsValid():
		case s.component == nil && e.NextSpawn == 0:
		case s.component == nil && e.ID == p.Pawn, s.audience(p, e):
			shown |= 1 << i
		}
	}
	return shown
}

// AppendShown appends a run of sections without the secrets that are not shown. Any goroutine may call it.
func (g *Game) AppendShown(dst, sections []uint64, shown Secrets) []uint64 {
	for number, words := range Sections(sections) {
		if s := g.Section(number); s != nil && s.secret&^shown != 0 {
			continue
		}
		dst = AppendSection(dst, number, words)
		if number == controlSection {
			g.HideInput(dst[len(dst)-len(words)+controlWords:], shown)
		}
	}
	return dst
}

// HideInput zeroes the fields of an input that are not shown.
func (g *Game) HideInput(input []uint64, shown Secrets) {
	for i, s := range g.secrets {
		for _, word := range s.words {
			if shown>>i&1 == 0 && word < len(input) {
				input[word] = 0
			}
		}
	}
}

// Sees reports whether a player may be sent an entity at all. What rides in a hidden entity is hidden
// with it, and a player always sees their own entity and the frames around it.
func (p *Player) Sees(e *Entity) bool {
	w := p.World
	if !w.Game.hidesKinds {
		return true
	}
	pawn := p.Entity()
	for ; e != nil && e != pawn; e = w.Owner(e.In()) {
		if pawn != nil && e.Frame != nil && e.Frame.Contains(pawn.In()) {
			return true
		}
		if e.Kind.Audience != nil && !e.Kind.Audience(p, e) {
			return false
		}
	}
	return true
}
