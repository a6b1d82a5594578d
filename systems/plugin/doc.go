// Package plugin is what a plugin is written against. The same source runs linked into the game or in the
// plugin worker, and behaves the same in both.
//
//   - To be a plugin: export `func New() plugin.Plugin` from a package, and pass its directory to --plugin.
//   - To add, replace or switch systems: [Context.Add], [Context.Insert] and [Context.SetEnabled].
//   - To hear of events and to run timers: [Subscribe], [Context.After] and [Context.Every].
//   - To keep data on entities: [Define].
//   - To read the engine's components: [Read], then [View.Get], [View.Chunks] or [Join].
//   - To act: [Context.Spawn], [Context.Despawn], [Context.Push], [Context.SetGravity], [Context.Draw],
//     [Context.Logf] and [Context.SetCrossingPolicy].
//   - To keep state through a reload: [Plugin.Save] and [Context.Inherited].
//   - To build a .wasm file: [Export].
//
// Use a [Context] only from the hooks, systems, handlers and timers that the host calls.
package plugin
