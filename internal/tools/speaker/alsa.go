//go:build linux && (amd64 || arm64)

package speaker

import "github.com/ebitengine/purego"

// quietenDrivers stops ALSA from writing dozens of lines to standard error as Oto tries each device in turn.
func quietenDrivers() {
	library, err := purego.Dlopen("libasound.so.2", purego.RTLD_LAZY|purego.RTLD_GLOBAL)
	if err != nil {
		return
	}
	setHandler, err := purego.Dlsym(library, "snd_lib_error_set_handler")
	if err != nil {
		return
	}
	purego.SyscallN(setHandler, purego.NewCallback(func() {}))
}
