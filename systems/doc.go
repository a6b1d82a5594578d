// Package systems runs a game's tick as a list of named systems that can change while the game runs.
//
//   - To run a tick: [NewRegistry], then [Registry.Run]. [Registry.Replay] runs the predicted systems again.
//   - To add a system: [Scope.Add], or [Scope.Insert] with [Before], [After] or [InsteadOf].
//   - To switch one off and on: [Scope.SetEnabled].
//   - To give a plugin changes that end with it: [Registry.NewScope]; to reload it, [Scope.Successor].
//   - To time work that belongs to no tick: [Registry.AddStage].
//   - To list the systems with their timings: [Registry.AppendInfo].
//   - To tell others that something happened: [Event] and [Events].
//   - To do work later, or periodically: [Scheduler].
//
// Nothing here is safe for concurrent use: systems, handlers and timers run one after another on the
// goroutine that runs the tick.
package systems
