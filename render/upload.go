package render

import (
	"image"

	"github.com/hajimehoshi/ebiten/v2"
)

// Upload sends the GPU all that Submit will need, so that Submit then does nothing but draw.
//
// Only a program that paints on Ebitengine's final screen needs it, for every view and overlay, before its first
// Submit there. On Metal an upload ends the render pass, and the next pass on the screen begins by clearing it.
func (v *View) Upload() { v.submitter.upload(v.layers) }

// Upload is [View.Upload] for an overlay.
func (o *Overlay) Upload() { o.submitter.upload(o.batch[:]) }

func (s *submitter) upload(batches []batch) {
	for i := range batches {
		for _, r := range batches[i].runs {
			if r.shading != textured && r.shading != texturedNearest {
				s.atlas.shader(r.material)
			}
			if r.sheet != nil && r.sheet.outdated() {
				s.atlas.flush(r.sheet.upload())
			}
		}
	}
}

// flush makes Ebitengine send a texture's new pixels now. It keeps them back until the texture is next drawn from.
func (a *Atlas) flush(texture *ebiten.Image) {
	if a.scratch == nil {
		a.scratch = ebiten.NewImageWithOptions(image.Rect(0, 0, 1, 1), &ebiten.NewImageOptions{Unmanaged: true})
	}
	a.scratch.DrawImage(texture, nil)
}
