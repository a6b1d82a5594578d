//go:build !js && !(linux && (amd64 || arm64))

package speaker

func quietenDrivers() {}
