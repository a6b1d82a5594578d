// Package assets holds the files that are built into the client and the server.
//
// To list the built-in scenarios, call [ScenarioNames]. For the TOML text of
// one, to load or to start your own from, call [Scenario].
package assets
