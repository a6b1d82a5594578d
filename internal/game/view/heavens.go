package view

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/fmath"
	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

const (
	nebulaPatches = 10 // a side
	patchCells    = 3  // a side
	patchSide     = 2 * (backdropRadius + 2) / nebulaPatches
)

// heavens is what is fixed to the root's axes.
type heavens struct {
	nebula [nebulaPatches * nebulaPatches]patch
	stars  []star
}

type patch struct {
	middle mgl64.Vec2
	mesh   render.Mesh
}

type star struct {
	at    mgl64.Vec2
	size  float64 // px
	color render.Color
}

func nebulaColor(at mgl64.Vec2) render.Color {
	x, y := at[0]/backdropRadius, at[1]/backdropRadius
	band := art.Smoothstep(0.75, 0, math.Abs(y-0.45*x-0.1))
	return render.RGB(art.Space).
		Mix(render.RGB(0x351f58), band*art.Smoothstep(0.3, 0.8, art.Fractal(3, 2.2*x, 2.2*y, 3))).
		Mix(render.RGB(0x0f4560), (0.25+0.6*band)*art.Smoothstep(0.38, 0.8, art.Fractal(8, 2*x, 2*y, 3)))
}

func newPatch(column, row int) patch {
	const stride = patchCells + 1
	low := mgl64.Vec2{float64(column), float64(row)}.Sub(mgl64.Vec2{nebulaPatches / 2, nebulaPatches / 2}).Mul(patchSide)
	var vertices []render.Vertex
	var indices []uint32
	for i := range uint32(stride * stride) {
		at := low.Add(mgl64.Vec2{float64(i % stride), float64(i / stride)}.Mul(patchSide / patchCells))
		vertices = append(vertices, render.Vertex{Position: at, Color: nebulaColor(at)})
		if i%stride < patchCells && i/stride < patchCells {
			indices = append(indices, i, i+1, i+stride, i+1, i+stride+1, i+stride)
		}
	}
	p := patch{middle: low.Add(mgl64.Vec2{patchSide / 2, patchSide / 2})}
	p.mesh.AddTriangles(render.Region{}, vertices, indices)
	return p
}

func newHeavens() *heavens {
	h := &heavens{}
	for i := range h.nebula {
		h.nebula[i] = newPatch(i%nebulaPatches, i/nebulaPatches)
	}
	dice := art.Dice(77)
	for i := range 1100 {
		at := mgl64.Vec2{dice.Between(-1, 1), dice.Between(-1, 1)}
		size, brightness := dice.Between(2, 3), dice.Between(0.2, 0.6)
		switch {
		case i%50 == 0:
			size, brightness = dice.Between(12, 22), 0.95
		case i%7 == 0:
			size, brightness = dice.Between(3, 4.2), dice.Between(0.7, 1)
		case i%3 == 0: // along the nebula
			at[1] = 0.45*at[0] + 0.1 + 0.4*at[1]*dice.Roll()
		}
		color := render.RGB([...]uint32{0xffffff, 0xbcd4ff, 0xffe2c0, 0xd9e6ff}[dice.Pick(4)])
		h.stars = append(h.stars, star{at.Mul(backdropRadius), size, color.Fade(brightness)})
	}
	return h
}

// drawHeavens draws the nebula and the stars, but for what a circle is going to hide.
func (b *backdrop) drawHeavens(hidden mgl64.Vec2, radius float64) {
	set, h := b.scene.art, b.scene.heavens
	hidden = fmath.Rotate(hidden, -b.turn)
	sin, cos := math.Sincos(b.turn)
	screen, stars := b.view.Camera().Viewport, h.stars[:int(float64(len(h.stars))*min(b.unit*b.unit, 1))]
	right := screen.W/2/b.unit + 12
	top := screen.H/2/b.unit + 12
	reach := patchSide / 2 * (math.Abs(sin) + math.Abs(cos)) // of a patch, along the screen's sides
	for i := range h.nebula {
		p := &h.nebula[i]
		at := fmath.Turn(p.middle, sin, cos)
		onScreen := math.Abs(at[0]) < right+reach && math.Abs(at[1]) < top+reach
		if onScreen && fmath.Len(p.middle.Sub(hidden))+patchSide/math.Sqrt2+2 > radius {
			b.pen.Mesh(frames.Pose{Angle: b.turn}, &p.mesh, render.White())
		}
	}
	grown := 1 / min(b.unit, 1)
	b.sprites = slices.Grow(b.sprites[:0], len(stars))
	for i := range stars {
		s := &stars[i]
		x := cos*s.at[0] - sin*s.at[1]
		y := sin*s.at[0] + cos*s.at[1]
		dx := s.at[0] - hidden[0]
		dy := s.at[1] - hidden[1]
		if math.Abs(x) > right || math.Abs(y) > top || dx*dx+dy*dy < radius*radius {
			continue
		}
		b.sprites = b.sprites[:len(b.sprites)+1]
		sprite := &b.sprites[len(b.sprites)-1]
		sprite.Pose = frames.Pose{}
		sprite.Region = set.Dot.Region
		sprite.Color = s.color
		sprite.Pose.Position[0], sprite.Pose.Position[1], sprite.Size[0], sprite.Size[1] = x, y, s.size*grown, s.size*grown
		if s.size > 10 {
			sprite.Region, sprite.Color = set.Sparkle.Region, s.color.Fade(0.85+0.15*math.Sin(1.3*b.scene.now+float64(i)))
		}
	}
	b.pen.Sprites(b.sprites)
}
