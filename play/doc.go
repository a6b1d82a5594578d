// Package play turns a game that is declared with package sim into a program.
//
// Call [Main] with a [Game]. That gives a window, a browser build and headless runs; an embedded server, or a remote
// one, and a serve command; settings, key bindings and a menu; the overlays, the precision lab and its
// inspector; recordings, replays, the bug key and the report; bots and plugins.
//
// The examples show each feature, and docs/play.md leads through them.
package play
