package client

import "github.com/orrery/orrery/internal/game"

// Hash is what one repeated tick came to.
type Hash struct {
	Tick    uint64
	Value   uint32
	Matches bool // it is what was recorded
}

type verifier struct{ hashes []Hash }

// Repeat does a recorded drawn frame again, in place of Frame, on a client from
// Restore. It returns its ticks' hashes, which are good until the next call.
func (c *Client) Repeat(script *Script) []Hash {
	t := &c.tape
	t.hashes, t.left, t.commands = t.hashes[:0], nil, t.commands[:0]
	if c.err != nil {
		return nil
	}
	for _, e := range script.events {
		switch e.kind {
		case newSettings:
			c.SetSettings(settingsFrom(e.words))
		case newWatch:
			c.watching = game.ID(e.number)
		case pluginPush, pluginGravity, pluginVerdict:
			t.commands = append(t.commands, e)
		default:
			t.left = append(t.left, e)
		}
	}
	if c.Welcome == nil {
		c.plan.Now, c.helloAt = script.plan.Now, script.plan.Now
		if c.receive(); c.Welcome == nil {
			c.tapeFrame()
			return nil
		}
	}
	c.run(script.plan)
	return t.hashes
}

// Undress takes down the pictures of a client that is no longer shown.
func (c *Client) Undress() {
	for _, t := range c.things {
		if t.costume != nil {
			t.costume.Remove()
		}
	}
	for _, g := range c.grounds {
		if g.costume != nil {
			g.costume.Remove()
		}
	}
	for key := range c.tape.teardowns {
		if key.Ground {
			c.tape.finishLeaving(key)
		}
	}
}

func (c *Client) compareHash(tick uint64, hash uint32) {
	t := &c.tape
	// Events that the tick did not ask for are a difference too, and must not hold up the next.
	matches := true
	for len(t.left) > 0 && t.left[0].kind != tickHash {
		t.left, matches = t.left[1:], false
	}
	recorded, found := t.take(tickHash)
	t.hashes = append(t.hashes, Hash{tick, hash, matches && found && recorded.number == uint64(hash)})
}
