// Package art paints the game's pictures at start-up. Call [Paint] once for an atlas.
//
// Everything is drawn in metres with y up, from shapes that know the distance to
// their edge, so each picture's resolution is one number.
package art

import (
	"errors"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/render"
)

// Picture is a region of the atlas, and the box that it covers about its own origin.
type Picture struct {
	Region    render.Region
	Low, High mgl64.Vec2 // m
}

// Size returns the picture's width and height in metres.
func (p *Picture) Size() mgl64.Vec2 { return p.High.Sub(p.Low) }

// At returns the picture with its origin at a pose. A negative width mirrors it.
func (p *Picture) At(pose frames.Pose, width, height float64, tint render.Color) render.Sprite {
	size, middle := p.Size(), p.Low.Add(p.High).Mul(0.5)
	if middle != (mgl64.Vec2{}) {
		pose = pose.Moved(fmath.Rotate(mgl64.Vec2{middle[0] * width, middle[1] * height}, pose.Angle))
	}
	return render.Sprite{Pose: pose, Size: mgl64.Vec2{size[0] * width, size[1] * height}, Region: p.Region, Color: tint}
}

// Set is all the pictures. Nothing changes it after Paint, so any goroutine may read it.
type Set struct {
	// Light and weather, white and one metre across.
	Glow, Dot, Sparkle, Puff, Streak Picture
	Flame                            Picture // from its origin along +x
	Clouds                           [3]Picture
	Globe, Moon, Night               Picture // of radius 1; Night is lit from +x

	Soil, Rock   Picture // grey patterns
	Turf, Crust  Picture // strips along a surface at y = 0
	Stones       [2]Picture
	Crystal      Picture
	Plants       [6]Picture
	Trees        [2]Picture
	FarTree      Picture // a white silhouette
	Props        Props
	PaleProps    Props   // to be tinted
	Button       Picture // a post, without its lamp
	Plating      Picture // opaque, and repeats
	Glass, Wall  Picture
	Porthole     Picture // takes the place of three by two tiles of wall
	Skin, Deck   Picture // strips along a hull's edge at y = 0, solid below
	Lining       Picture
	Engine, Leg  Picture
	Vernier      Picture // points along +x
	Lamp, Pipes  Picture
	Fittings     [4]Picture // stand against a wall
	Seat, Helm   Picture
	Door, Jamb   Picture
	Helmet, Pack Picture
	Torso, Limb  Picture // to be tinted
	LimbInk      Picture
	Boot, Glove  Picture
	Harness      Picture
}

// Props are one metre wide.
type Props struct{ Crate, Ball, Boulder Picture }

type job struct {
	picture *Picture
	paint   func() *canvas
}

// Paint paints every picture into an atlas.
func Paint(atlas *render.Atlas) (*Set, error) {
	s := &Set{}
	// Tall pictures go first, which packs the atlas's shelves best.
	work := []job{
		{&s.Globe, globe}, {&s.Soil, soil}, {&s.Rock, rock}, {&s.Plating, plating},
		{&s.Trees[0], parasolTree}, {&s.Trees[1], spireTree}, {&s.Moon, moon}, {&s.Night, night}, {&s.Wall, wall}, {&s.Porthole, porthole},
		{&s.Glass, glass}, {&s.Helmet, helmet}, {&s.Pack, pack}, {&s.Torso, torso}, {&s.Harness, harness},
		{&s.Seat, seat}, {&s.Helm, helm}, {&s.Props.Crate, crate}, {&s.Props.Ball, ball}, {&s.Props.Boulder, boulder},
		{&s.PaleProps.Crate, pale(crate)}, {&s.PaleProps.Ball, pale(ball)}, {&s.PaleProps.Boulder, pale(boulder)}, {&s.Button, button},
		{&s.Fittings[0], locker}, {&s.Fittings[1], monitor}, {&s.Fittings[2], tanks}, {&s.Fittings[3], planter},
		{&s.Turf, turf}, {&s.Crust, crust}, {&s.Engine, engine}, {&s.Leg, leg}, {&s.Vernier, vernier},
		{&s.Plants[0], tuft}, {&s.Plants[1], fern}, {&s.Plants[2], poppies}, {&s.Plants[3], lanterns},
		{&s.Plants[4], bush}, {&s.Plants[5], toadstools}, {&s.FarTree, farTree}, {&s.Crystal, crystal},
		{&s.Skin, skin}, {&s.Deck, deck}, {&s.Lining, lining}, {&s.Lamp, lamp}, {&s.Pipes, pipes},
		{&s.Door, door}, {&s.Jamb, jamb}, {&s.Limb, limb}, {&s.LimbInk, limbInk}, {&s.Boot, boot}, {&s.Glove, glove},
		{&s.Glow, glow}, {&s.Dot, dot}, {&s.Sparkle, sparkle}, {&s.Puff, puff}, {&s.Streak, streak}, {&s.Flame, flame},
	}
	for i := range s.Clouds {
		work = append(work, job{&s.Clouds[i], func() *canvas { return cloud(Dice(i + 1)) }})
	}
	for i := range s.Stones {
		work = append(work, job{&s.Stones[i], func() *canvas { return stone(Dice(i + 3)) }})
	}

	canvases := make([]*canvas, len(work))
	var painters sync.WaitGroup
	for i := range work {
		painters.Go(func() { canvases[i] = work[i].paint() })
	}
	painters.Wait()

	var failures []error
	for i, c := range canvases {
		p := Picture{Low: c.low, High: c.high}
		var err error
		if c.pattern {
			p.Region, err = atlas.AddPattern(c.image, p.Size()[0])
		} else {
			p.Region, err = atlas.Add(c.image)
		}
		*work[i].picture, failures = p, append(failures, err)
	}
	return s, errors.Join(failures...)
}
