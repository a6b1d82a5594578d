// Package endtoend has the tests that run a server and its clients together, with the built-in game and with small ones.
package endtoend
