// Package view draws the game's world.
//
//   - Make a [Scene] with [New], and give it to the client as its stage.Dresser.
//   - Once a drawn frame, call [Scene.Update] and [Camera.Update].
//   - For each picture of that drawn frame, call [Pane.Draw] and [Pane.Submit].
//
// Only Submit needs a window, and with a nil image it does not.
package view
