// Package architecture holds only tests, of which package may import which.
package architecture
