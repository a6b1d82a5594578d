// Package transport carries messages between a client and a server without ever
// blocking the tick.
//
//   - To talk, use a [Conn]: Send on a [Channel], call Receive until it is empty,
//     then check Err.
//   - To connect within one process, on any clock, call [Pair].
//   - To serve, call [Listen], hand out its [Invite], and poll Accept each tick.
//     For an invite that outlasts a restart, keep [Credentials] and call [ListenAs].
//     To take browsers as well, mount [Listener.WebSocket] on an HTTP server.
//   - To join, call [ParseInvite] and [Dial]; from a browser, [DialWebSocket].
//   - To make any of these a bad network, call [ParseConditions] and [NewLink].
//   - To send no more than the path carries, ask for its [Capacity].
//   - Before the process exits, Close each Conn and call [Linger].
//
// Over UDP, QUIC shakes hands and ends a connection. Messages travel beside it, in
// packets that are encrypted with keys from that handshake, so that random loss does
// not slow them. They back off from a queue, and from loss that a lower rate ends.
//
// The invite's token is only carried here. Send it in your first message, check
// it with [Token.Equal], and close connections that have not sent it in time.
package transport
