package health

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/orrery/orrery/internal/engine/meter"
	"github.com/orrery/orrery/internal/engine/wire"
)

// Figure returns a number that is not negative with two or three digits, and no exponent.
func Figure(value float64) string {
	if value == 0 {
		return "0"
	}
	decimals := 1 - int(math.Floor(math.Log10(value)))
	text := strconv.FormatFloat(value, 'f', min(max(decimals, 0), 6), 64)
	if strings.Contains(text, ".") {
		text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	}
	return text
}

// Time writes a short time with its unit.
func Time(d time.Duration) string {
	if d >= 2*time.Second {
		return Figure(d.Seconds()) + " s"
	}
	return Figure(meter.Milliseconds(d)) + " ms"
}

// Length writes a length with its unit.
func Length(metres float64) string {
	if metres < 1 {
		return Figure(metres*1000) + " mm"
	}
	return Figure(metres) + " m"
}

// Count writes a number of things.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// sentence gives a client's words the form of a Moment's.
func sentence(words string) string {
	words = strings.TrimSuffix(wire.Printable(words, wire.MistakeLength), ".")
	first, size := utf8.DecodeRuneInString(words)
	if size == 0 {
		return "A predicted rule has a mistake"
	}
	return string(unicode.ToUpper(first)) + words[size:]
}
