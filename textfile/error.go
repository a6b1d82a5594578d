package textfile

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/suggest"
)

// Error is a fault in what the user supplied, as opposed to a failure of the program.
type Error struct {
	File  string // empty for text that came from no file
	Line  int    // from 1; zero if the fault has no line
	Cause error
}

func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Cause.Error()
	case e.Line == 0:
		return fmt.Sprintf("%s: %v", e.File, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Cause)
}

func (e *Error) Unwrap() error { return e.Cause }

// Errorf returns an *Error.
func Errorf(file string, line int, format string, args ...any) error {
	return &Error{File: file, Line: line, Cause: fmt.Errorf(format, args...)}
}

// Quote quotes what the user typed for an error message, and cuts it short if it is long.
func Quote(text string) string {
	const most = 60
	if utf8.RuneCountInString(text) > most {
		return fmt.Sprintf("%.*q...", most, text)
	}
	return fmt.Sprintf("%q", text)
}

// Suggest ends the message about an unknown word with `; did you mean "x"?`.
// It returns "" if no known word is near.
func Suggest(word string, known []string) string { return suggest.Hint(word, known) }

// Choices is Suggest, but lists the known words if none is near.
func Choices(word string, known []string) string {
	if hint := Suggest(word, known); hint != "" {
		return hint
	}
	return "; expected one of " + strings.Join(known, ", ")
}
