package play

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"
	"unsafe"

	"github.com/orrery/orrery/internal/engine/opaque"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/display"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
	"github.com/orrery/orrery/sim"
)

// erase returns the game as the tools see it, or what is wrong with it.
func (g Game[Input]) erase() (*display.Game, error) {
	if g.Rules == nil {
		return nil, errors.New("the game has no Rules")
	}
	rules := opaque.Open((*opaque.Of[world.Game])(g.Rules))
	if err := rules.Seal(); err != nil {
		return nil, err
	}
	if input := reflect.TypeFor[Input](); (g.Controls != nil || g.Autopilot != nil) && (rules.Input == nil || rules.Input.Codec.Type != input) {
		return nil, fmt.Errorf("the controls of %q give a %s, which is not what it gave to sim.NewInput", rules.Name, input)
	}
	erased := &display.Game{
		Rules: rules, Title: cmp.Or(g.Title, rules.Name), Root: cmp.Or(g.Root, "World"), Zoom: cmp.Or(g.Zoom, 40),
		Background: cmp.Or(g.Background, render.RGB(ui.Paper)), Load: g.Load,
		Camera: adapt(g.Camera, func(c *display.Camera) *Camera { return (*Camera)(c) }),
		Draw:   adapt(g.Draw, func(c *display.Canvas) *Canvas { return (*Canvas)(opaque.Hide(c)) }),
		HUD:    adapt(g.HUD, func(h *display.HUD) *HUD { return (*HUD)(opaque.Hide(h)) }),
		Help:   adapt(g.Help, panelOf), Menu: adapt(g.Menu, panelOf),
	}
	erased.Offered = map[string]func(*display.Display) bool{}
	for _, a := range g.Actions {
		if a.Offered != nil {
			erased.Offered[a.Name] = func(d *display.Display) bool { return a.Offered(clientOf(d)) }
		}
		erased.Actions = append(erased.Actions, ui.Action{Name: a.Name, Help: a.Help, Keys: a.Keys, Pad: ui.Pad(a.Pad), Click: a.Click, RightClick: a.RightClick})
	}
	if g.Start != nil {
		erased.Start = func(d *display.Display) error { return g.Start(clientOf(d)) }
	}
	if g.Update != nil {
		erased.Update = func(d *display.Display) { g.Update(clientOf(d)) }
	}
	if g.Controls != nil {
		erased.Controls = func(d *display.Display) reflect.Value { return reflect.ValueOf(new(g.Controls(clientOf(d)))) }
	}
	if g.Autopilot != nil {
		erased.Autopilot = func(d *display.Display) (reflect.Value, bool, error) {
			controls, done, err := g.Autopilot(clientOf(d))
			return reflect.ValueOf(&controls), done, err
		}
	}
	if g.Pick != nil {
		erased.Pick = func(d *display.Display) string { return g.Pick(clientOf(d)) }
	}
	if g.Goals != nil {
		erased.Goals = func(d *display.Display) (done, total int) { return g.Goals(clientOf(d)) }
	}
	if g.Tripod != nil {
		erased.Tripod = func(d *display.Display) (display.Camera, bool) {
			camera, has := g.Tripod(clientOf(d))
			return display.Camera(camera), has
		}
	}
	return erased, nil
}

func adapt[Inner, Outer any](call func(*Client, Outer), wrap func(Inner) Outer) func(*display.Display, Inner) {
	if call == nil {
		return nil
	}
	return func(d *display.Display, inner Inner) { call(clientOf(d), wrap(inner)) }
}

func clientOf(d *display.Display) *Client { return (*Client)(opaque.Hide(d)) }
func panelOf(p *ui.Panel) *Panel          { return (*Panel)(opaque.Hide(p)) }

func (c *Client) open() *display.Display { return opaque.Open((*opaque.Of[display.Display])(c)) }
func (c *Canvas) open() *display.Canvas  { return opaque.Open((*opaque.Of[display.Canvas])(c)) }
func (h *HUD) open() *display.HUD        { return opaque.Open((*opaque.Of[display.HUD])(h)) }
func (p *Panel) open() *ui.Panel         { return opaque.Open((*opaque.Of[ui.Panel])(p)) }

func replicaOf(e *sim.Entity) *world.Replica {
	return opaque.Open((*opaque.Of[world.Entity])(e)).Replica
}

// hideAll is opaque.Hide for a slice, which may be too long to copy in each drawn frame.
func hideAll(list []*world.Entity) []*sim.Entity {
	return unsafe.Slice((**sim.Entity)(unsafe.Pointer(unsafe.SliceData(list))), len(list))
}
