package plugin

import (
	"slices"
	"unsafe"

	"github.com/orrery/orrery/systems/plugin/abi"
)

// worker is global because an exported function can reach nothing else. Each worker has a memory of its own.
var worker struct {
	guest   abi.Guest
	message []byte
	reply   []byte // kept alive until the host has read it
}

func export(p Plugin) {
	worker.guest = Serve(p, func(request, reply []byte) int {
		return int(hostRequest(address(request), uint32(len(request)), address(reply), uint32(len(reply))))
	})
}

//go:wasmexport orrery_call
func call(length uint32) uint64 {
	if worker.guest == nil {
		panic("plugin: no init function called plugin.Export")
	}
	worker.message = slices.Grow(worker.message[:0], int(length))[:length]
	hostReceive(address(worker.message), length)
	worker.reply = worker.guest(worker.message)
	return uint64(uintptr(address(worker.reply)))<<32 | uint64(len(worker.reply))
}

//go:wasmimport orrery receive
func hostReceive(message unsafe.Pointer, length uint32)

//go:wasmimport orrery request
func hostRequest(request unsafe.Pointer, requestLength uint32, reply unsafe.Pointer, replyLength uint32) uint32

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }
