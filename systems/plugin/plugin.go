package plugin

import (
	"errors"
	"fmt"

	"github.com/orrery/orrery/systems/ecs"
	"github.com/orrery/orrery/systems/plugin/abi"
)

// Plugin is a plugin's name and hooks. Every hook is optional.
type Plugin struct {
	Name    string // letters, digits, '-' and '_'; the prefix of its systems
	Version string

	// Enable registers what the plugin does. If it fails, all of that is undone, and a predecessor keeps running.
	Enable func(*Context) error
	// Disable runs before the plugin is released, unless it has crashed. Its systems, switches,
	// subscriptions, timers and policy go by themselves.
	Disable func(*Context)
	// Save returns the state that the successor finds in [Context.Inherited], after a reload or a server's restart.
	// It runs for each save of the world, so it must change nothing. Name entities in it by their [SharedID].
	Save func() []byte
}

// Side says which program a plugin is loaded into.
type Side uint8

// The sides. A client with an embedded server loads a plugin once for each.
const (
	Server Side = iota
	Client
)

// String returns "server" or "client".
func (s Side) String() string {
	if s == Client {
		return "client"
	}
	return "server"
}

// Context is a plugin's way into the game.
type Context struct {
	plugin    Plugin
	host      abi.Host
	side      Side
	inherited []byte

	callbacks map[uint64]func(*abi.Reader)
	lastID    uint64
	policy    uint64

	clock      abi.Clock
	components []ownComponent
	handedOver map[string]savedComponent
	spare      [][]byte // chunk buffers

	message          abi.Reader
	out, reply, last []byte // the request being built, the host's answer, the answer to the host
}

// Serve starts a plugin for a host in the same process.
func Serve(p Plugin, host abi.Host) abi.Guest {
	c := &Context{plugin: p, host: host, callbacks: map[uint64]func(*abi.Reader){}, reply: make([]byte, 1024)}
	return c.receive
}

// Side returns where the plugin runs.
func (c *Context) Side() Side { return c.side }

// Inherited returns what the predecessor's [Plugin.Save] returned, or nil on a first load into a new world.
func (c *Context) Inherited() []byte { return c.inherited }

func (c *Context) receive(message []byte) []byte {
	c.message, c.last = abi.NewReader(message), c.last[:0]
	r := &c.message
	op := abi.Take[abi.Op](r)
	if op == abi.Describe {
		description := abi.PutString(abi.PutString(abi.Put(nil, abi.Version), c.plugin.Name), c.plugin.Version)
		return abi.Put(description, true)
	}
	c.follow(abi.Take[abi.Clock](r))
	switch op {
	case abi.Invoke:
		if callback := c.callbacks[abi.Take[uint64](r)]; callback != nil {
			callback(r)
		}
	case abi.Enable:
		c.side = abi.Take[Side](r)
		c.inherit(r.Bytes())
		return abi.PutString(nil, c.enable())
	case abi.Disable:
		if c.plugin.Disable != nil {
			c.plugin.Disable(c)
		}
	case abi.Restore:
		c.restore(r.Text(), r.Text(), abi.Take[ecs.ID](r), r.Bytes())
	case abi.Save:
		return c.save()
	default:
		panic(fmt.Sprintf("plugin: unknown message %d", op))
	}
	return c.last
}

func (c *Context) enable() (failure string) {
	if c.plugin.Enable != nil {
		if err := c.plugin.Enable(c); err != nil {
			return "Enable: " + err.Error()
		}
	}
	return ""
}

func (c *Context) begin(op abi.Op) []byte { return abi.Begin(c.out, op) }

// ask sends a request that begin started. The answer is good until the next.
func (c *Context) ask(request []byte) abi.Reader {
	c.out = request
	return abi.NewReader(c.reply[:c.host(request, c.reply)])
}

// askAll is ask for an answer of any length. The request may be sent more than once.
func (c *Context) askAll(request []byte) abi.Reader {
	for {
		if r := c.ask(request); r.Len() < len(c.reply) {
			return r
		}
		c.reserve(2 * len(c.reply))
	}
}

func (c *Context) reserve(replyBytes int) {
	if len(c.reply) < replyBytes {
		c.reply = make([]byte, replyBytes)
	}
}

func takeError(r *abi.Reader) error {
	if text := r.Text(); text != "" {
		return errors.New(text)
	}
	return r.Err()
}

// Export makes p the plugin of a .wasm file. Call it from an init function of a main package, and build that with
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared
//
// On other systems it does nothing.
func Export(p Plugin) { export(p) }
