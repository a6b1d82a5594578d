//go:build !windows

package cli

// alert does nothing: only Windows takes away the console that has the message.
func alert(string, string) {}
