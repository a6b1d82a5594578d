// Package view is the built-in game's side of a player: its controls, camera, pictures and HUD. Hand [Game] to package play.
//
// A kind's picture is one file, which calls drawAs for what is drawn afresh, or bakeAs for meshes that stand in its frame.
package view
