package ui

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Lengths, in metres.
const (
	AstronomicalUnit = 149_597_870_700.0
	LightYear        = 9_460_730_472_580_800.0
)

// Figure returns a number with about three digits.
func Figure(value float64) string {
	decimals := 0
	if size := math.Abs(value); size < 9.995 {
		decimals = 2
	} else if size < 99.95 {
		decimals = 1
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Distance returns metres in a unit that suits them.
func Distance(metres float64) string {
	switch size := math.Abs(metres); {
	case size < 999.5:
		return strconv.Itoa(int(math.Round(metres))) + " m"
	case size < AstronomicalUnit/100:
		return Figure(metres/1000) + " km"
	case size < LightYear/100:
		return Figure(metres/AstronomicalUnit) + " AU"
	}
	return Figure(metres/LightYear) + " ly"
}

// Speed returns metres a second in a unit that suits them.
func Speed(speed float64) string {
	switch size := math.Abs(speed); {
	case size < 9.95:
		return strconv.FormatFloat(speed, 'f', 1, 64) + " m/s"
	case size < 999.5:
		return strconv.FormatFloat(speed, 'f', 0, 64) + " m/s"
	}
	return Figure(speed/1000) + " km/s"
}

// Sentence returns the text of an error with a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	if !strings.HasSuffix(text, ".") && !strings.HasSuffix(text, "?") {
		text += "."
	}
	return string(unicode.ToUpper(first)) + text[size:]
}
