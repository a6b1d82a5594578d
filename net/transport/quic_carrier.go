//go:build !js

package transport

import (
	"context"
	"encoding/binary"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"
)

// How many pieces of one stream wait unread at each end.
const (
	clientRoom = streamWindow / maxPiece
	serverRoom = 128
)

// quicCarrier is a direct beside a QUIC connection on the same socket. QUIC proves who the server is, makes the
// keys, follows a client to a new address, and says when and why the connection has ended. The messages go by the direct.
type quicCarrier struct {
	*direct
	conn    *quic.Conn
	socket  *socket
	source  atomic.Pointer[[]byte] // the control message for what it sends; see sourceFor
	serves  bool
	heard   bool // a packet has been the peer's; only the socket's reader uses this
	running sync.WaitGroup
}

// acceptCarrier is the server's side. It tells the client the id of its packets once it is ready for them.
func acceptCarrier(conn *quic.Conn, socket *socket, streams int) (*quicCarrier, error) {
	clientKey, serverKey, err := exportKeys(conn.ConnectionState().TLS)
	if err != nil {
		return nil, err
	}
	id := socket.reserve()
	q := startCarrier(conn, socket, newSealer(id, serverKey, clientKey), streams, true)
	q.running.Go(func() {
		q.awaitEnd()
		socket.release(id)
	})
	out, err := conn.OpenUniStream()
	if err == nil {
		_, err = out.Write(binary.LittleEndian.AppendUint32(nil, id))
	}
	if err != nil {
		q.close("")
		return nil, err
	}
	return q, nil
}

// dialCarrier is the client's side. It calls stop once the connection has ended.
func dialCarrier(ctx context.Context, conn *quic.Conn, socket *socket, stop func()) (*quicCarrier, error) {
	clientKey, serverKey, err := exportKeys(conn.ConnectionState().TLS)
	if err != nil {
		return nil, err
	}
	id, err := awaitID(ctx, conn)
	if err != nil && ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil { // if the server has closed it with a reason, the Conn gives that
		_ = conn.CloseWithError(codeLost, "")
	}
	q := startCarrier(conn, socket, newSealer(id, clientKey, serverKey), MaxChannels, false)
	q.running.Go(q.checkPath)
	q.running.Go(func() {
		q.awaitEnd()
		stop()
	})
	return q, nil
}

func awaitID(ctx context.Context, conn *quic.Conn) (uint32, error) {
	ctx, cancel := context.WithTimeout(ctx, idleTimeout)
	defer cancel()
	in, err := conn.AcceptUniStream(ctx)
	if err != nil {
		return 0, err
	}
	defer context.AfterFunc(ctx, func() { in.CancelRead(0) })()
	var id [4]byte
	_, err = io.ReadFull(in, id[:])
	return binary.LittleEndian.Uint32(id[:]), err
}

func startCarrier(conn *quic.Conn, socket *socket, sealer *sealer, streams int, serves bool) *quicCarrier {
	room := uint32(clientRoom)
	if serves {
		room = serverRoom
	}
	q := &quicCarrier{conn: conn, socket: socket, serves: serves}
	q.direct = newDirect(sealer, conn.ConnectionStats().SmoothedRTT, q.writePacket, streams, room)
	socket.route(sealer.id, q)
	return q
}

// awaitEnd ends the direct with the QUIC connection, and both once the peer has been silent on both.
// QUIC alone sends so little that on a lossy path it could take a game in full flow for silence.
func (q *quicCarrier) awaitEnd() {
	ticker := time.NewTicker(silenceStep)
	defer ticker.Stop()
	var heard uint64
	for silence := time.Duration(0); silence < idleTimeout; {
		select {
		case <-q.conn.Context().Done():
			q.end(quicCause(context.Cause(q.conn.Context())))
			return
		case <-ticker.C:
		}
		silence += silenceStep
		if total := q.conn.ConnectionStats().PacketsReceived + uint64(q.newestReceived()); total != heard {
			heard, silence = total, 0
		}
	}
	_ = q.conn.CloseWithError(codeLost, "")
	q.end(errSilent)
}

// writePacket sends to the address that QUIC has proven, and not to where a packet says that it came from.
// So a client cannot turn the server's traffic on someone else.
func (q *quicCarrier) writePacket(packet []byte) {
	var control []byte
	if source := q.source.Load(); source != nil {
		control = *source
	}
	q.socket.sendTo(packet, control, q.conn.RemoteAddr().(*net.UDPAddr).AddrPort())
}

// take is handle for the socket. A server learns from the client's first packet which of its addresses was dialled.
func (q *quicCarrier) take(packet, control []byte) bool {
	if q.serves && !q.heard {
		q.source.Store(new(sourceFor(control)))
	}
	taken := q.handle(packet)
	q.heard = q.heard || taken
	return taken
}

// checkPath sends something over QUIC while the server does not answer. If a NAT has changed the client's address,
// the server then learns the new one. If the server has restarted, it says that the connection is gone.
func (q *quicCarrier) checkPath() {
	const answeredSize = 64 // bytes: a restarted server ignores a packet that is shorter than its answer
	for {
		select {
		case <-q.doubts:
			_ = q.conn.SendDatagram(make([]byte, answeredSize)) // the next doubt tries again
		case <-q.conn.Context().Done():
			return
		}
	}
}

func (q *quicCarrier) close(reason string) {
	_ = q.conn.CloseWithError(0, reason)
	q.running.Wait()
}
