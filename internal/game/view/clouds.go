package view

import (
	"math"

	"github.com/orrery/orrery/internal/game/view/art"
	"github.com/orrery/orrery/render"
)

// cloudBank is one layer of clouds.
type cloudBank struct {
	share, drop float64 // as for layer
	width       float64 // units, seen from the ground
	low, high   float64 // shares of the sky's height
	opacity     float64
}

func (p *planet) drawClouds(bank cloudBank, opacity float64) {
	centre, scale := p.layer(bank.share, bank.drop)
	width := bank.width * bank.share * p.depth // m
	if p.sky == 0 || width*scale < 20 {
		return
	}
	color := render.White().Fade(bank.opacity * opacity * art.Smoothstep(20, 60, width*scale))
	count, pitch := max(int64(2*math.Pi*p.ground.Radius/(1.7*width)), 1), 0.55*width
	wind := 3 * p.scene.now * bank.share * p.depth / p.ground.Radius // rad
	reach := backdropRadius/scale + width
	lowest, highest := max(p.altitude-reach-bank.low*p.sky, 0)/pitch, (min(p.altitude+reach, bank.high*p.sky)-bank.low*p.sky)/pitch
	blown := *p
	blown.bearing += wind
	p.sprites = p.sprites[:0]
	for first, last := blown.columns(count, p.ground.Radius*scale, 2*width*scale); first <= last; first++ {
		for row := int64(lowest); float64(row) < highest; row++ {
			dice := art.DiceAt(uint64(count), (first%count+count)%count, row)
			if dice.Roll() > 0.3 {
				continue
			}
			angle, height := (float64(first)+dice.Roll())*2*math.Pi/float64(count)-wind, bank.low*p.sky+(float64(row)+0.7*dice.Roll())*pitch
			size, picture := width*scale*dice.Between(0.55, 1.15), &p.scene.art.Clouds[dice.Pick(len(p.scene.art.Clouds))]
			p.sprites = append(p.sprites, picture.At(standing(centre, angle, (p.ground.Radius+height)*scale), size*float64(2*dice.Pick(2)-1), 0.85*size, color))
		}
	}
	p.pen.Sprites(p.sprites)
}
