// Package arrival lets streamed things into a world a few at a time, so that a
// storm of them causes no hitch. It knows nothing of what they are.
//
//   - Make a [Queue] with [New], and call [Queue.Pump] once per drawn frame.
//   - For a spawn, call [Queue.Offer]. For a payload to decode, call [Queue.Defer].
//   - For an update to something that waits, use [Queue.Value] and [Queue.Move].
//   - For a despawn, call [Queue.Cancel]. If that finds nothing, hide the thing
//     and hand its teardown to [Queue.Remove].
//   - For what the player cannot wait for, call [Queue.Require].
//   - Decode, offer and hide inside [Queue.Spend], so that the budget covers those too.
//   - To push back on the sender, grant it credit from [Queue.Room].
//   - On a disconnect, call [Queue.Clear].
//
// Parents go before children, then the nearest goes first, and waiting makes a
// thing count as nearer. Every offer is resolved exactly once.
//
// A Queue belongs to one goroutine, the tick thread. Only Prepare functions run
// elsewhere. The others may call the Queue, except for Pump.
package arrival
