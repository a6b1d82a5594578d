// Command wasm is the LowGravity plugin as a file, for machines that have no Go toolchain:
//
//	GOOS=wasip1 GOARCH=wasm go build -buildmode=c-shared -o lowgravity.wasm ./examples/plugins/lowgravity/wasm
package main

import (
	"github.com/orrery/orrery/examples/plugins/lowgravity"
	"github.com/orrery/orrery/systems/plugin"
)

func init() { plugin.Export(lowgravity.New()) }

func main() {}
