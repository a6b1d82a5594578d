package cli

import (
	"strings"
	"unsafe"

	"golang.org/x/sys/windows"
)

// alert shows a failure in a box after a double click, when the console is gone or goes with the program.
func alert(title, text string) {
	var ids [2]uint32
	sharing, _, _ := windows.NewLazySystemDLL("kernel32.dll").NewProc("GetConsoleProcessList").Call(uintptr(unsafe.Pointer(&ids)), uintptr(len(ids)))
	kind, _ := windows.GetFileType(windows.Stderr) // that of a freed console is unknown
	if sharing > 1 || kind == windows.FILE_TYPE_DISK || kind == windows.FILE_TYPE_PIPE {
		return
	}
	wide := func(s string) *uint16 { return windows.StringToUTF16Ptr(strings.ReplaceAll(s, "\x00", "")) }
	_, _ = windows.MessageBox(0, wide(text), wide(title), windows.MB_ICONERROR)
}
