package lab

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/orrery/orrery/frames"
	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
)

// figure writes a positive amount to two digits, or in full with its thousands marked.
func figure(v float64) string {
	switch {
	case v == 0:
		return "0"
	case v < 1e-5 || v >= 1e7:
		return scientific(v)
	case v < 9.95:
		two, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 1, 64), 64)
		return strconv.FormatFloat(two, 'f', -1, 64)
	}
	return grouped(v, 0)
}

func grouped(v float64, decimals int) string {
	text := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	whole, _, _ := strings.Cut(text, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	if v < 0 && strings.Trim(text, "0.") != "" {
		return "-" + text
	}
	return text
}

// length writes metres in the unit that suits them.
func length(metres float64) string {
	if math.IsInf(metres, 1) {
		return "off"
	}
	for _, unit := range [...]struct {
		name       string
		size, from float64
	}{
		{"ly", ui.LightYear, ui.LightYear / 10}, {"AU", ui.AstronomicalUnit, ui.AstronomicalUnit / 10}, {"km", 1e3, 1e3}, {"m", 1, 1},
		{"mm", 1e-3, 1e-3}, {"µm", 1e-6, 1e-6}, {"nm", 1e-9, 1e-9}, {"pm", 1e-12, 1e-12}, {"fm", 1e-15, 1e-17},
	} {
		if metres >= unit.from*0.9995 {
			return figure(metres/unit.size) + " " + unit.name
		}
	}
	return "0 m"
}

// coordinate writes metres to the millimetre while that stays short.
func coordinate(metres float64) string {
	if math.Abs(metres) >= 1e8 {
		return strings.Replace(strconv.FormatFloat(metres, 'e', 7, 64), "e+", "e", 1)
	}
	return grouped(metres, 3)
}

// step32 and step64 return the gap between neighbouring numbers at a point's larger coordinate.
func step32(p frames.Local) float64 {
	v := float32(max(math.Abs(p[0]), math.Abs(p[1])))
	return float64(math.Nextafter32(v, math.MaxFloat32) - v)
}

func step64(p frames.Local) float64 {
	v := max(math.Abs(p[0]), math.Abs(p[1]))
	return math.Nextafter(v, math.MaxFloat64) - v
}

func entityName(e *world.Entity) string {
	return cmp.Or(e.Name, fmt.Sprintf("%s %d", e.Kind.Name, e.ID))
}

// brief is figure in at most seven characters, for a table.
func brief(v float64) string {
	if v >= 1e-5 && v < 1e-3 {
		return strconv.FormatFloat(v, 'f', 5, 64)
	}
	if text := figure(v); len(text) <= 7 {
		return text
	}
	return scientific(v)
}

func scientific(v float64) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', 1, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return fmt.Sprintf("%se%d", mantissa, power)
}
