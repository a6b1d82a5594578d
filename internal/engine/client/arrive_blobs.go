package client

import (
	"errors"
	"math"

	"github.com/orrery/orrery/internal/engine/journal"
	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/net/arrival"
)

func (l *link) readBlob(data []byte) error {
	var sent wire.Blob
	if err := wire.Blobs.Read(data, &sent); err != nil {
		return err
	}
	key := sent.Key
	l.reading += spawnWork
	if key.Layer < 0 || key.Layer >= len(l.World.Game.Layers) {
		return errors.New("a blob is out of range")
	}
	l.queue.Cancel(blobKey(key))
	if blob := l.World.Blob(key); blob != nil && blob.Shown {
		blob.Shown = false
		l.queue.Remove(blobKey(key), blobKind(key), func() { l.emit(journal.Event{DropBlob: &key}) })
	}
	if len(sent.Data) > 0 {
		l.blobsRead++
		l.offerBlob(sent)
	}
	return nil
}

// blobKind counts down from the top, to stay clear of the entities' kinds.
func blobKind(key world.BlobKey) arrival.Kind { return arrival.Kind(math.MaxUint8 - key.Layer) }

func (l *link) offerBlob(sent wire.Blob) {
	var (
		key   = sent.Key
		ready prepared
		blob  *world.Blob
	)
	l.queue.Defer(offer{
		Key: blobKey(key), Parent: entityKey(key.Frame), Kind: blobKind(key), Position: l.World.Game.Layers[key.Layer].Middle(key.Cell),
		Prepare: func(payload []byte) (err error) {
			ready, err = l.prepareBlob(wire.Blob{Key: key, Data: payload})
			return err
		},
		Admit: func(*waiting) (done bool, err error) {
			if blob == nil {
				l.note(journal.Event{AddBlob: &sent})
				blob, err = l.addBlob(key, ready)
			}
			if err != nil {
				return false, err
			}
			blob.Shown = blob.Picture == nil || blob.Picture.Attach(l.World.Frame(key.Frame))
			return blob.Shown, nil
		},
		Done: func(outcome arrival.Outcome, _ error) {
			if outcome != arrival.Admitted && blob != nil {
				l.emit(journal.Event{DropBlob: &key})
			}
			if outcome == arrival.Failed {
				l.request(wire.Request{Resend: &key}) // the server bounds how often
			}
		},
	}, arrival.Bytes(sent.Data))
}

// requireBlobs lets no budget keep a floor from under something predicted.
func (l *link) requireBlobs() {
	if l.queue.Stats().PendingLoads == 0 {
		return
	}
	for _, e := range l.World.Predicted {
		for _, layer := range l.World.Game.Layers {
			if layer.Shapes == nil || e.Body == nil || e.In() == nil {
				continue
			}
			for key := range l.World.BlobsNear(layer, e.In(), e) {
				if l.queue.Value(blobKey(key)) != nil {
					_ = l.queue.Require(blobKey(key)) // the queue reports a failure itself
				}
			}
		}
	}
}
