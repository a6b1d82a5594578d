package app

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"time"
)

// SystemPaste reads the clipboard with the system's own command, since Ebitengine has no clipboard.
func SystemPaste() (string, error) {
	commands := [][]string{{"wl-paste", "--no-newline"}, {"xclip", "-selection", "clipboard", "-out"}, {"xsel", "--clipboard", "--output"}}
	problem := errors.New("pasting needs wl-paste, xclip or xsel, and none is installed; --join also takes an invite")
	switch runtime.GOOS {
	case "darwin":
		commands, problem = [][]string{{"pbpaste"}}, errors.New("pasting needs pbpaste, which is missing")
	case "windows":
		commands, problem = [][]string{{"powershell", "-NoProfile", "-Command", "Get-Clipboard"}}, errors.New("pasting needs PowerShell, which is missing")
	}
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Second)
	defer cancel()
	for _, command := range commands {
		text, err := exec.CommandContext(ctx, command[0], command[1:]...).Output()
		if err == nil {
			return string(text), nil
		}
		if !errors.Is(err, exec.ErrNotFound) {
			problem = errors.New("the clipboard holds no text")
		}
	}
	return "", problem
}
