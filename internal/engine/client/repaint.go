package client

import "github.com/orrery/orrery/internal/engine/world"

// RepaintBlobs has the pictures of edited blobs baked again. Each old one stays up until the new one is whole.
func RepaintBlobs(w *world.World, bakers map[*world.Declaration]Baker) {
	w.Ground.EachRepainted(func(key world.BlobKey, blob *world.Blob) bool {
		bake, frame := bakers[&w.Game.Layers[key.Layer].Declaration], w.Frame(key.Frame)
		if bake == nil || frame == nil {
			return true
		}
		if blob.Baking || !blob.Shown {
			return false
		}
		value := w.Ground.ReadBlob(key)
		if !value.IsValid() {
			return true
		}
		var picture world.Picture
		blob.Baking = true
		Rebake(w, frame, func() world.Picture {
			picture = bake(key.Cell, value)
			return picture
		}, func(attached bool) {
			blob.Baking = false
			if !attached {
				return
			}
			if w.Ground.Blob(key) == blob {
				blob.Picture, picture = picture, blob.Picture
			}
			if picture != nil {
				picture.Remove()
			}
		})
		return true
	})
}
