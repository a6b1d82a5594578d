package report

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// figure returns a number with two or three digits, and no exponent.
func figure(value float64) string {
	if value == 0 {
		return "0"
	}
	text := strconv.FormatFloat(value, 'f', min(max(1-int(math.Floor(math.Log10(value))), 0), 6), 64)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

func millis(value float64) string {
	if value >= 2000 {
		return figure(value/1000) + " s"
	}
	return figure(value) + " ms"
}

func length(metres float64) string {
	if metres < 1 {
		return figure(metres*1000) + " mm"
	}
	return figure(metres) + " m"
}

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
