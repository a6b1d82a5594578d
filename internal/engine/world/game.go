package world

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/codec"
	"github.com/orrery/orrery/systems"
)

// Sort is what a Declaration declares. Sorts are stored by name.
type Sort string

// The sorts.
const (
	SortKind      Sort = "kind"
	SortComponent Sort = "component"
	SortSection   Sort = "section" // one of the engine's
	SortInput     Sort = "input"
	SortMessage   Sort = "message"
	SortEffect    Sort = "effect"
	SortGlobal    Sort = "global"
	SortBlobs     Sort = "blobs"
)

// Declaration is a named type of a game's. On the wire it goes by its index among those of its sort.
type Declaration struct {
	Sort  Sort
	Name  string
	Index int
	Codec *codec.Codec

	Formerly   []string // names under which it may have been stored
	ServerOnly bool     // of a global: it is saved, and not sent
	Audience   Audience // of a kind or an effect; nil is everyone
	Range      float64  // m from a player within which an effect is sent; zero is as far as its entity
}

func (d *Declaration) String() string { return fmt.Sprintf("%s %q", d.Sort, d.Name) }

// Decode returns a pointer to the value that data holds, prepared.
func (d *Declaration) Decode(data []byte) (reflect.Value, error) {
	value := reflect.New(d.Codec.Type)
	if err := d.Codec.Read(data, value); err != nil {
		return value, fmt.Errorf("%s: %w", d, err)
	}
	return value, Prepare(value)
}

// Preparer is a value that works out more from what was sent, or checks it.
type Preparer interface{ Prepare() error }

// Prepares reports whether the type is a Preparer.
func (d *Declaration) Prepares() bool {
	return reflect.PointerTo(d.Codec.Type).Implements(reflect.TypeFor[Preparer]())
}

// Prepare calls a value's Prepare method, if it has one.
func Prepare(pointer reflect.Value) error {
	if preparer, ok := reflect.TypeAssert[Preparer](pointer); ok {
		return preparer.Prepare()
	}
	return nil
}

// Rule is one of a game's systems.
type Rule struct {
	Name, Description string
	Phase             systems.Phase
	Predicted         bool
	Run               func(*World)
}

// Message is a type of reliable message, with its handlers.
type Message struct {
	Declaration
	OnServer func(from *Player, value reflect.Value)
	OnClient func(w *World, value reflect.Value)
}

// Scenario is a world for a server to start with.
type Scenario struct {
	Name     string
	File     string // empty if it came from none
	Seed     int64
	Populate func(*World) error
	JSON     func() ([]byte, error)
}

// Sum returns the checksum of what a scenario means, however its file is written.
func (s *Scenario) Sum() (string, error) {
	content := fmt.Append(nil, s.Seed)
	if s.JSON != nil {
		meaning, err := s.JSON()
		if err != nil {
			return "", err
		}
		content = append(content, meaning...)
	}
	return fmt.Sprintf("%.16x", sha256.Sum256(content)), nil
}

// Game is all that a game declares. It does not change once it has been sealed.
type Game struct {
	Name, Version string

	Kinds      []*Kind
	Components []*Component
	Sections   []*Section // filled in by Seal: the engine's, and then the components
	Input      *Input     // nil if players have none
	Messages   []*Message
	Effects    []*Declaration
	Globals    []*Declaration
	Events     []*Event
	Tunables   []*Tunable
	Layers     []*Layer
	Locals     []reflect.Type
	Presets    []Preset
	Rules      []Rule
	Timers     []func(*World) // each fires what is due of one timer
	ForPlugins ForPlugins     // filled in by Seal

	Start, Resume       func(*World) error
	Join, Leave, Return func(*Player) error
	Crossing            func(e *Entity, from, to *frames.Frame) frames.Verdict
	Displace            func(e *Entity) // before a plugin sets it down elsewhere
	Rewind              time.Duration   // how far back a cast may look; zero keeps no past

	// SpawnPoints names the places to which Bring takes a player. Both are nil if the game lists none.
	SpawnPoints func(*World) []string
	Bring       func(p *Player, point int)
	// Scenarios are the names that a host can pick from.
	Scenarios []string
	// Load finds a scenario by its name or file, and the usual one for "". It is nil if the game has none.
	Load func(nameOrFile string) (*Scenario, error)

	Declared    []*Declaration // in order
	rootGravity *Declaration
	views       []*View
	builders    []*Component
	secrets     []secret
	hidesKinds  bool

	problems []error
	sealing  sync.Once
	sealed   atomic.Bool
}

// MaxRewind is as far back as a track of snapshots reaches.
const MaxRewind = time.Second

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Refuse notes a misuse, for Seal to report.
func (g *Game) Refuse(format string, args ...any) {
	g.Changing()
	g.problems = append(g.problems, fmt.Errorf(format, args...))
}

// Changing panics if the game is running, since nobody is left to report a misuse to.
func (g *Game) Changing() {
	if g.sealed.Load() {
		panic(fmt.Sprintf("sim: the game %q is changed after it has started", g.Name))
	}
}

// Declare fills in a declaration and lists it.
func (g *Game) Declare(d *Declaration, sort Sort, name string, t reflect.Type) {
	g.Changing()
	*d = Declaration{Sort: sort, Name: name}
	for _, other := range g.Declared {
		if other.Sort != sort {
			continue
		}
		d.Index++
		if other.Name == name {
			g.Refuse("%s is declared twice", d)
		}
	}
	if !validName.MatchString(name) {
		g.Refuse("%s needs a name of letters, digits, '-' and '_'", d)
	}
	var err error
	d.Codec, err = codec.New(t)
	if err != nil {
		g.Refuse("%s cannot be sent: %w", d, err)
		d.Codec, _ = codec.New(reflect.TypeFor[struct{}]())
	}
	g.Declared = append(g.Declared, d)
}

// Find returns a declaration, or nil.
func (g *Game) Find(sort Sort, name string) *Declaration {
	i := slices.IndexFunc(g.Declared, func(d *Declaration) bool { return d.Sort == sort && d.Name == name })
	if i < 0 {
		return nil
	}
	return g.Declared[i]
}

// AddRule lists a rule.
func (g *Game) AddRule(rule Rule) {
	last := systems.Tracking
	if rule.Predicted {
		last = systems.PostTick
	}
	switch {
	case !validName.MatchString(rule.Name) || rule.Run == nil:
		g.Refuse("rule %q needs a function, and a name of letters, digits, '-' and '_'", rule.Name)
	case slices.ContainsFunc(g.Rules, func(r Rule) bool { return r.Name == rule.Name }):
		g.Refuse("rule %q is declared twice", rule.Name)
	case rule.Phase < systems.PreTick || rule.Phase > last:
		g.Refuse("rule %q is in the phase %v, and must be in one from PreTick to %v", rule.Name, rule.Phase, last)
	}
	g.Changing()
	g.Rules = append(g.Rules, rule)
}

// complete adds the engine's declarations to the game's.
func (g *Game) complete() {
	g.declareForPlugins()
	g.declareRoot()
	for _, c := range g.Components {
		c.seal()
	}
	g.declareSections()
	g.hidesKinds = slices.ContainsFunc(g.Kinds, func(k *Kind) bool { return k.Audience != nil })
}

// Seal ends the declaring, and reports every misuse. Any goroutine may call it, any number of times.
func (g *Game) Seal() error {
	g.sealing.Do(g.complete)
	g.sealed.Store(true)
	problems := slices.Clone(g.problems)
	if !validName.MatchString(g.Name) {
		problems = append(problems, errors.New("its name must be of letters, digits, '-' and '_'"))
	}
	if len(problems) > 0 {
		return fmt.Errorf("the game %q is declared wrongly: %w", g.Name, errors.Join(problems...))
	}
	return nil
}

// Scenario returns the scenario with a name or a file, or the usual one for "".
func (g *Game) Scenario(nameOrFile string) (*Scenario, error) {
	if g.Load != nil {
		return g.Load(nameOrFile)
	}
	if nameOrFile != "" && nameOrFile != g.Name {
		return nil, fmt.Errorf("%s has no scenarios, so it cannot play %q", g.Name, nameOrFile)
	}
	return &Scenario{Name: g.Name}, nil
}

// Clause is one thing on which a client and its server must agree.
type Clause struct {
	What string `json:"what"`
	Sum  uint32 `json:"sum"`
}

// Signature lists all on which a client and its server must agree.
func (g *Game) Signature() []Clause {
	g.sealing.Do(g.complete)
	clause := func(what string, details ...any) Clause {
		return Clause{what, crc32.ChecksumIEEE(fmt.Appendln(nil, details...))}
	}
	list := []Clause{clause(fmt.Sprintf("game %q", g.Name)), clause(fmt.Sprintf("version %q", g.Version))}
	for _, d := range g.Declared {
		var sharing Sharing
		if d.Sort == SortComponent {
			sharing = g.Components[d.Index].Sharing
		}
		list = append(list, clause(d.String(), d.Index, &d.Codec.Schema, sharing))
	}
	place := 0
	for _, rule := range g.Rules {
		if rule.Predicted {
			place++
			list = append(list, clause(fmt.Sprintf("predicted rule %q", rule.Name), rule.Phase, place))
		}
	}
	return list
}

// Differs names the first thing on which a client's signature differs from its server's, or returns nil.
func Differs(server, client []Clause) error {
	only := func(side string, has, other []Clause) error {
		for _, clause := range has {
			if !slices.ContainsFunc(other, func(c Clause) bool { return c.What == clause.What }) {
				return fmt.Errorf("only the %s has the %.100s", side, clause.What)
			}
		}
		return nil
	}
	err := cmp.Or(only("server", server, client), only("client", client, server))
	for _, clause := range server {
		if err == nil && !slices.Contains(client, clause) {
			err = fmt.Errorf("the %s is declared otherwise", clause.What)
		}
	}
	if err != nil {
		return fmt.Errorf("this client's game differs from the server's: %w; use the same build", err)
	}
	return nil
}
