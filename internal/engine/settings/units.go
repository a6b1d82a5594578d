package settings

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"
)

const (
	metres         = "m"
	seconds        = "s"
	hertz          = "Hz"
	bytesPerSecond = "B/s"
)

// unit is a multiple of a setting's own unit, as a fraction so that 35 cm is exactly 0.35.
type unit struct {
	spellings   string // the first is shown in errors
	times, over float64
}

func (o Option) units() []unit {
	switch {
	case o.Unit == metres:
		return []unit{{"m metre metres meter meters", 1, 1}, {"km", 1000, 1}, {"cm", 1, 100}, {"mm", 1, 1000}}
	case o.Unit == seconds:
		return []unit{{"ms msec millisecond milliseconds", 1, 1e3}, {"s sec second seconds", 1, 1}, {"us μs", 1, 1e6}, {"ns", 1, 1e9}}
	case o.Unit == hertz:
		return []unit{{"Hz /s tps ticks/s", 1, 1}}
	case o.Unit == bytesPerSecond:
		return []unit{{"B/s bytes/s", 1, 1}, {"kB/s", 1e3, 1}, {"KiB/s", 1 << 10, 1}, {"MB/s", 1e6, 1}, {"MiB/s", 1 << 20, 1}}
	case o.Unit != "":
		return []unit{ownUnit(o.Unit)}
	case o.Kind == Number:
		return []unit{{"x ×", 1, 1}, {"%", 1, 100}}
	}
	return nil
}

// simplify folds letter case, full-width digits and the many spaces of pasted text.
func simplify(text string) string {
	return strings.ToLower(strings.TrimSpace(norm.NFKC.String(text)))
}

func parseSwitch(text string) (bool, error) {
	switch simplify(text) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, errors.New("write on or off")
}

// parse reads an amount with or without its unit, and returns it in the option's own unit.
func (o Option) parse(text string) (float64, error) {
	text = simplify(text)
	parts := regexp.MustCompile(`^([+-]?(?:(?:\d+(?:_\d+)*\.?\d*|\.\d+)(?:e[+-]?\d+)?|infinity|inf|∞))\s*(.*)$`).FindStringSubmatch(text)
	switch {
	case o.AllowsInf && text == "off":
		return math.Inf(1), nil
	case strings.Contains(text, ","):
		return 0, errors.New("write numbers with a decimal point and no commas")
	case parts == nil:
		return 0, fmt.Errorf("it takes a %s from %s", o.Kind, o.Range())
	}
	amount, err := strconv.ParseFloat(strings.NewReplacer("_", "", "∞", "inf").Replace(parts[1]), 64)
	if err != nil {
		return 0, fmt.Errorf("the range is %s", o.Range())
	}
	amount, err = o.convert(amount, parts[2])
	if err != nil {
		return 0, err
	}
	if (amount < o.Min || amount > o.Max) && (!o.AllowsInf || !math.IsInf(amount, 1)) {
		return 0, fmt.Errorf("the range is %s", o.Range())
	}
	if o.Kind == Whole && math.Abs(amount-math.Round(amount)) > 1e-6 {
		return 0, errors.New("it takes a whole number")
	}
	return amount, nil
}

func (o Option) convert(amount float64, typed string) (float64, error) {
	if typed == "" {
		if o.Kind == Duration && amount > 0 && !math.IsInf(amount, 1) {
			return 0, fmt.Errorf("give a unit, such as %gms", amount)
		}
		return amount, nil
	}
	var known []string
	for _, u := range o.units() {
		spellings := strings.Fields(u.spellings)
		for _, spelling := range spellings {
			if strings.EqualFold(spelling, typed) {
				return amount * u.times / u.over, nil
			}
		}
		known = append(known, spellings[0])
	}
	if known == nil {
		return 0, errors.New("it takes a plain whole number, with no unit")
	}
	return 0, fmt.Errorf("its units are %s", strings.Join(known, ", "))
}

// format writes an amount so that parse reads it back exactly.
func (o Option) format(amount float64) string {
	switch {
	case math.IsInf(amount, 1):
		return "inf"
	case o.Kind == Duration:
		return toDuration(amount).String()
	}
	return strings.TrimSpace(strconv.FormatFloat(amount, 'f', -1, 64) + " " + o.Unit)
}

func toDuration(amount float64) time.Duration {
	return time.Duration(math.Round(amount * float64(time.Second)))
}
