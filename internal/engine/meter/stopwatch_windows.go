package meter

import (
	"syscall"
	"time"
	"unsafe"
)

var (
	kernel    = syscall.NewLazyDLL("kernel32.dll")
	counter   = kernel.NewProc("QueryPerformanceCounter")
	frequency = kernel.NewProc("QueryPerformanceFrequency")
)

// Stopwatch returns a function that tells the real time since this call.
// It reads the performance counter, since Go's clock can be coarser than a tick here.
func Stopwatch() func() time.Duration {
	start, perSecond := query(counter), query(frequency)
	return func() time.Duration {
		counts := query(counter) - start
		return time.Duration(counts/perSecond*1e9 + counts%perSecond*1e9/perSecond)
	}
}

func query(procedure *syscall.LazyProc) (value int64) {
	_, _, _ = procedure.Call(uintptr(unsafe.Pointer(&value))) // it cannot fail since Windows XP
	return value
}
