// Package plugin is what a plugin is written against. It is a remote face of the declarations that a game makes with sim.
//
//   - To be a plugin: export `func New() plugin.Plugin` from a package, and pass its directory to --plugin.
//   - To add, replace or switch systems: [Context.Add], [Context.Insert] and [Context.SetEnabled].
//   - To hear of events and to run timers: [Subscribe], [NewTimer], [Context.After] and [Context.Every].
//   - To keep data on entities: [Declare] for what the engine sends, rewinds and saves, or [Define] for the plugin's own use.
//   - To read and write other components: [Open] or [Read], then [View.Get], [View.Each], [View.Chunks], [Join] or [Store.Set].
//   - To read and write the game's globals: [OpenGlobal].
//   - To give players something to do: [Context.AddAction] and [Context.Aim].
//   - To put things of its own in the world: [Context.Create] and [Context.CreateBy].
//   - To look at the world: [Context.Players], [Context.Inspect], [Context.Cast], [Context.Hits] and [Context.Convert].
//   - To talk between the server and its clients: [NewMessage].
//   - To put a panel on the screen: [Context.Show].
//   - To act: [Context.Spawn], [Context.Despawn], [Context.Push], [Context.SetGravity], [Context.Draw],
//     [Context.Logf] and [Context.SetCrossingPolicy].
//   - To keep state through a reload or a restart: [Plugin.Save] and [Context.Inherited].
//   - To build a .wasm file: [Export].
//
// Use a [Context] only from the hooks, systems, handlers and timers that the host calls.
package plugin
