package server

import (
	"errors"
	"fmt"
	"time"

	"github.com/orrery/orrery/internal/engine/wire"
	"github.com/orrery/orrery/net/transport"
)

const (
	// One connection may send reportBurst bug reports at once, and then one every so often.
	reportBurst = 3
	reportEvery = 20 * time.Second
	// maxUploading is the bytes of reports that are on their way in at once, from all players.
	maxUploading = 8 * wire.MaxReport
)

// Report is a bug report that a player has sent.
type Report struct {
	From   string
	Bundle []byte
	// Answer tells the player that it has been kept, or why not. Any goroutine may call it.
	Answer func(refusal error)
}

func answer(conn transport.Conn, refusal error) {
	var receipt wire.Receipt
	if refusal != nil {
		receipt.Refusal = refusal.Error()
	}
	_ = conn.Send(transport.Control, wire.Notices.Append(nil, &wire.Notice{Receipt: &receipt})) // the player may have left
}

func (r *receiver) readReport(p *player, data []byte) error {
	var part wire.Part
	if err := wire.Parts.Read(data, &part); err != nil || part.Size < 0 {
		return errors.New("the client sent a malformed bug report")
	}
	if part.Size > 0 {
		p.upload = nil
		if err := r.refuseReport(p, part.Size); err != nil {
			answer(p.conn, err)
			return nil
		}
		p.upload = make([]byte, 0, part.Size)
	}
	switch {
	case p.upload == nil: // the rest of one that was refused
		return nil
	case len(p.upload)+len(part.Data) > cap(p.upload):
		return errors.New("the client sent a bug report that is longer than it said")
	}
	p.upload = append(p.upload, part.Data...)
	if conn := p.conn; len(p.upload) == cap(p.upload) {
		r.options.TakeReport(Report{From: p.name, Bundle: p.upload, Answer: func(refusal error) { answer(conn, refusal) }})
		p.upload = nil
	}
	return nil
}

func (r *receiver) refuseReport(p *player, size int) error {
	uploading := size
	for _, other := range r.players {
		uploading += cap(other.upload)
	}
	switch {
	case r.options.TakeReport == nil:
		return errors.New("this server takes no bug reports")
	case size > wire.MaxReport:
		return fmt.Errorf("it is over the %d MiB that a server takes", wire.MaxReport>>20)
	case uploading > maxUploading:
		return errors.New("too many are coming in at once")
	case !r.allows(p.reports):
		return fmt.Errorf("after %d in a row, the server takes one every %v", reportBurst, reportEvery)
	}
	return nil
}
