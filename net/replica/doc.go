// Package replica keeps clients' copies of a server's entities up to date over
// datagrams that may be lost, repeated or reordered.
//
//   - To learn which bodies a client should know of, use an [Interest]. Those of a crowd can share a [Census].
//   - To write snapshots, keep a [Sender] for each client: [Sender.Add] what
//     it knows, [Sender.Touch] what changed, [Sender.Append] a snapshot, and pass
//     acknowledgements to [Sender.Ack].
//   - To read them, use a [Receiver], and send its [Receiver.Ack] back.
//   - To turn an entity into a [Record] and back, use [Coarse] for what is only
//     drawn, and [Exact] for what the client predicts.
//
// A snapshot is bit-packed, and each record in it is the difference from one
// that the client has acknowledged. What does not change costs nothing.
// Spawns and despawns are the caller's, on a reliable stream.
package replica
