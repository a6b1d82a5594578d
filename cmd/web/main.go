//go:build js

// Command web is the client for browsers. cmd/dist builds it, with the page that starts it.
package main

func main() { play.Main(view.Game()) }
