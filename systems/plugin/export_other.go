//go:build !wasip1

package plugin

func export(Plugin) {}
