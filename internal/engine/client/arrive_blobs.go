package client

import (
	"errors"
	"math"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
)

func (ar *arrivals) readBlob(data []byte) error {
	var sent wire.Blob
	if err := wire.Blobs.Read(data, &sent); err != nil {
		return err
	}
	key := sent.Key
	ar.reading += spawnWork
	if key.Layer < 0 || key.Layer >= len(ar.World.Game.Layers) {
		return errors.New("a blob is out of range")
	}
	ar.queue.Cancel(blobKey(key))
	if blob := ar.World.Ground.Blob(key); blob != nil && blob.Shown {
		blob.Shown = false
		ar.queue.Remove(blobKey(key), blobKind(key), func() { ar.emit(journal.Event{DropBlob: &key}) })
	}
	if len(sent.Data) > 0 {
		ar.blobsRead++
		ar.offerBlob(sent)
	}
	return nil
}

// blobKind counts down from the top, to stay clear of the entities' kinds.
func blobKind(key world.BlobKey) arrival.Kind { return arrival.Kind(math.MaxUint8 - key.Layer) }

func (ar *arrivals) offerBlob(sent wire.Blob) {
	var (
		key   = sent.Key
		ready prepared
		blob  *world.Blob
	)
	ar.queue.Defer(offer{
		Key: blobKey(key), Parent: entityKey(key.Frame), Kind: blobKind(key), Position: ar.World.Game.Layers[key.Layer].Middle(key.Cell),
		Prepare: func(payload []byte) (err error) {
			ready, err = ar.store.prepareBlob(wire.Blob{Key: key, Data: payload})
			return err
		},
		Admit: func(*waiting) (done bool, err error) {
			if blob == nil {
				ar.tape.note(journal.Event{AddBlob: &sent})
				blob, err = ar.store.addBlob(key, ready)
			}
			if err != nil {
				return false, err
			}
			blob.Shown = blob.Picture == nil || blob.Picture.Attach(ar.World.Frame(key.Frame))
			return blob.Shown, nil
		},
		Done: func(outcome arrival.Outcome, _ error) {
			if outcome != arrival.Admitted && blob != nil {
				ar.emit(journal.Event{DropBlob: &key})
			}
			if outcome == arrival.Failed {
				ar.request(wire.Request{Resend: &key}) // the server bounds how often
			}
		},
	}, arrival.Bytes(sent.Data))
}

// requireBlobs lets no budget keep a floor from under something predicted.
func (ar *arrivals) requireBlobs() {
	if ar.queue.Stats().PendingLoads == 0 {
		return
	}
	for _, e := range ar.World.Predicted {
		for _, layer := range ar.World.Game.Layers {
			if layer.Shapes == nil || e.Body == nil || e.In() == nil {
				continue
			}
			for key := range ar.World.Ground.BlobsNear(layer, e.In(), e) {
				if ar.queue.Value(blobKey(key)) != nil {
					_ = ar.queue.Require(blobKey(key)) // the queue reports a failure itself
				}
			}
		}
	}
}
