// Package build says which build is running, and makes builds that can say so.
package build

import (
	"fmt"
	"runtime"
	"runtime/debug"
)

// stamp is written by the linker, and by nothing else.
var stamp string

// Version names the release, the compiler and the platform, as in "orrery v1.2.0 (go1.26.0, linux/amd64)".
func Version() string {
	return fmt.Sprintf("orrery %s (%s, %s/%s)", release(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func release() string {
	if stamp != "" {
		return stamp
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
