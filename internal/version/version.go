// Package version says which build this is.
package version

import (
	"cmp"
	"runtime"
	"runtime/debug"
)

// release is set only by the linker: -ldflags "-X MODULE/internal/version.release=v1.2.3".
var release string

// Name returns the release, or else the module's version, which names the commit.
func Name() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" {
		return cmp.Or(release, info.Main.Version, "development")
	}
	return cmp.Or(release, "development")
}

// String returns the release, the compiler and the platform.
func String() string {
	return "Orrery " + Name() + " (" + runtime.Version() + ", " + runtime.GOOS + "/" + runtime.GOARCH + ")"
}
