package render

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/orrery/orrery/anchor"
	"github.com/orrery/orrery/frames"
)

// Sprite is a picture on a rectangle, centred on a pose.
type Sprite struct {
	Pose   frames.Pose
	Size   mgl64.Vec2 // m; a negative width or height mirrors the picture
	Region Region
	Color  Color // the tint: White for none
}

// Sprite draws one sprite.
func (p Pen) Sprite(sprite Sprite) { p.Sprites([]Sprite{sprite}) }

// Sprites draws many sprites, in order, faster than one call for each.
func (p Pen) Sprites(sprites []Sprite) {
	v := p.view
	plain := v.rig.Scaled().Mode == anchor.Shifted && v.Heat == nil
	for len(sprites) > 0 {
		taken := 0
		if plain {
			taken = p.appendQuads(sprites)
		}
		if taken == 0 {
			p.clipSprite(&sprites[0])
			taken = 1
		}
		sprites = sprites[taken:]
	}
}

// appendQuads draws sprites up to the first that needs clipping or another filter, and returns how many it took.
func (p Pen) appendQuads(sprites []Sprite) (taken int) {
	v := p.view
	to := p.batch()
	eye := p.placement.Eye()
	shading := sprites[0].Region.shading()
	to.open(material{shading, v.sheet}, true)
	sin, cos := p.placement.Turn()
	sin, cos = sin*v.perMetre, cos*v.perMetre
	half, count := v.perMetre/2, len(to.quads)
	quads := slices.Grow(to.quads, len(sprites))[:count+len(sprites)]
	halfWidth, halfHeight := v.shape.visible.max.Sub(v.centre).Elem()
	for ; taken < len(sprites); taken++ {
		s := &sprites[taken]
		dx := (s.Pose.Position[0] - eye.Position[0]) + (s.Pose.Fine[0] - eye.Fine[0])
		dy := (s.Pose.Position[1] - eye.Position[1]) + (s.Pose.Fine[1] - eye.Fine[1])
		x, y := cos*dx-sin*dy, sin*dx+cos*dy
		w := s.Size[0] * half
		h := s.Size[1] * half
		angle := s.Pose.Angle - eye.Angle
		reach := math.Sqrt(w*w + h*h)
		if across, up := halfWidth+reach, halfHeight+reach; !(x*x <= across*across && y*y <= up*up) {
			continue
		}
		if !(reach < guardBand/2 && angle*angle < maxTableAngle*maxTableAngle) || s.Region.shading() != shading {
			break
		}
		q := &quads[count]
		q.color, q.cell = s.Color, s.Region.cellFor(math.Abs(4*w*h))
		turnSin, turnCos := v.turns.sincos(angle)
		fallX, fallY := w*turnCos+h*turnSin, h*turnCos-w*turnSin  // to the bottom right corner
		riseX, riseY := w*turnCos-h*turnSin, -h*turnCos-w*turnSin // and the top right
		x, y = v.centre[0]+x, v.centre[1]-y
		q.corners[0][0], q.corners[0][1] = float32(x-fallX), float32(y-fallY)
		q.corners[1][0], q.corners[1][1] = float32(x+riseX), float32(y+riseY)
		q.corners[2][0], q.corners[2][1] = float32(x-riseX), float32(y-riseY)
		q.corners[3][0], q.corners[3][1] = float32(x+fallX), float32(y+fallY)
		count++
	}
	v.stats.Sprites += count - len(to.quads)
	to.quads = quads[:count]
	return taken
}

func (p Pen) clipSprite(s *Sprite) {
	v, a := p.view, p.axes(s.Pose, 0.5)
	if !v.sees(a.at, (math.Abs(s.Size[0])+math.Abs(s.Size[1]))*v.perMetre/2) {
		return
	}
	cell := s.Region.cellFor(math.Abs(s.Size[0]*s.Size[1]) * v.perMetre * v.perMetre)
	v.shape.picture(a.at, a.right.Mul(s.Size[0]), a.up.Mul(-s.Size[1]), cell, p.heated(s.Color, s.Pose))
	v.shape.flush(p.batch(), material{s.Region.shading(), v.sheet}, cell)
	v.stats.Sprites++
}

const (
	tableTurns    = 512
	maxTableAngle = 1e5 // rad
)

// turnTable gives a sine and cosine within 1e-10, in a fraction of math.Sincos's time.
type turnTable [tableTurns]struct{ sin, cos float64 }

func newTurnTable() *turnTable {
	var t turnTable
	for i := range t {
		t[i].sin, t[i].cos = math.Sincos(float64(i) * (2 * math.Pi / tableTurns))
	}
	return &t
}

func (t *turnTable) sincos(angle float64) (sin, cos float64) {
	// Adding 1.5 × 2^52 rounds to a whole number, and leaves that in the low bits.
	steps := angle*(tableTurns/(2*math.Pi)) + 0x1.8p52
	near := &t[math.Float64bits(steps)%tableTurns]
	angle -= (steps - 0x1.8p52) * (2 * math.Pi / tableTurns)
	sin, cos = angle-angle*angle*angle*(1.0/6), 1-angle*angle*0.5
	return near.sin*cos + near.cos*sin, near.cos*cos - near.sin*sin
}
