package report

import (
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"
)

// Clock writes a time as minutes and seconds, with some decimals.
func Clock(at time.Duration, decimals int) string {
	unit := time.Second / time.Duration(math.Pow10(decimals))
	at = at.Round(unit)
	seconds := fmt.Sprintf("%0*.*f", 2+decimals+min(decimals, 1), decimals, (at % time.Minute).Seconds())
	if at >= time.Hour {
		return fmt.Sprintf("%d:%02d:%s", at/time.Hour, at/time.Minute%60, seconds)
	}
	return fmt.Sprintf("%d:%s", at/time.Minute, seconds)
}

// Printable makes a stranger's text fit for a terminal, a page or a screen: of
// bounded length, and with no control character but the line break.
func Printable(text string) string {
	const limit = 20000
	if len(text) > limit {
		text = text[:limit] + "…"
	}
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, strings.ToValidUTF8(text, "\uFFFD"))
}

func oneLine(text string) string { return strings.ReplaceAll(Printable(text), "\n", " ") }

// shellWord returns a path as one argument for a shell.
func shellWord(path string) string {
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return quoted(path)
}

// quoted returns text as one argument for a shell.
func quoted(text string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-/:+=", r)
	}
	if !strings.ContainsFunc(text, special) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
