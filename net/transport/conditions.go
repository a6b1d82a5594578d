package transport

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/orrery/orrery/internal/suggest"
)

const (
	maxConditionsText = 1024
	maxDelay          = time.Minute
	maxBurst          = 1000
	minBandwidth      = 100
	maxBandwidth      = 2e9
)

// Conditions describe a bad network. Each acts on both directions, and the zero
// value is a perfect link. Streams lose nothing: loss delays them instead.
type Conditions struct {
	RTT       time.Duration // added to the round trip, half each way
	Jitter    time.Duration // a round trip varies by up to this much either side of RTT
	Loss      float64       // share of packets lost, from 0 to 1
	Burst     float64       // mean number of packets lost in a row; up to 1 means independent losses
	Duplicate float64       // share of datagrams that arrive twice
	Reorder   float64       // share of datagrams held for a further 20 to 60 ms
	Bandwidth int           // bytes a second each way; zero is no cap
}

// ParseConditions reads text such as "rtt=150ms,jitter=20ms,loss=5%". The other
// keys are burst=4, duplicate=1%, reorder=2% and bandwidth=64kB/s (or 2Mbit).
// Case and spaces do not matter. No text, "none" and "off" are a perfect link.
func ParseConditions(text string) (Conditions, error) {
	if len(text) > maxConditionsText {
		return Conditions{}, fmt.Errorf("link conditions are %d bytes long, and the limit is %d", len(text), maxConditionsText)
	}
	var c Conditions
	var seen []string
	for _, item := range splitConditions(text) {
		key, value, _ := strings.Cut(item, "=")
		key = conditionName(key)
		if slices.Contains(seen, key) {
			return Conditions{}, fmt.Errorf("link condition %s is given twice", key)
		}
		seen = append(seen, key)
		if err := c.set(key, value); err != nil {
			return Conditions{}, err
		}
	}
	if c.Burst > 1 && c.Loss == 0 {
		return Conditions{}, errors.New("link condition burst groups losses, so it needs loss too, as in loss=5%,burst=4")
	}
	return c, nil
}

// splitConditions returns key=value items, which commas, semicolons or spaces part.
func splitConditions(text string) []string {
	text = strings.Trim(strings.ToLower(text), "\"' \t\r\n\ufeff")
	if text == "none" || text == "off" {
		return nil
	}
	var items []string
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' }) {
		words := strings.Fields(strings.ReplaceAll(part, "=", " = "))
		for i, word := range words {
			if i == 0 || i+1 < len(words) && words[i+1] == "=" {
				items = append(items, "")
			}
			items[len(items)-1] += word
		}
	}
	return items
}

func conditionName(key string) string {
	switch key {
	case "dup", "duplication":
		return "duplicate"
	case "bw", "rate":
		return "bandwidth"
	}
	return key
}

func (c *Conditions) set(key, value string) error {
	var ok bool
	want := "a share from 0% to 100%, such as 5%"
	const wantTime = "a time from 0 to 60s with its unit, such as 150ms"
	switch key {
	case "rtt":
		c.RTT, ok = parseDelay(value)
		want = wantTime
	case "jitter":
		c.Jitter, ok = parseDelay(value)
		want = wantTime
	case "loss":
		c.Loss, ok = parseShare(value)
	case "duplicate":
		c.Duplicate, ok = parseShare(value)
	case "reorder":
		c.Reorder, ok = parseShare(value)
	case "burst":
		c.Burst, ok = parseNumber(value, maxBurst)
		want = "the mean number of packets lost in a row, up to 1000, such as 4"
	case "bandwidth":
		c.Bandwidth, ok = parseBandwidth(value)
		want = "a rate from 100B/s to 2000MB/s with its unit, such as 64kB/s or 2Mbit"
	default:
		return unknownCondition(key)
	}
	if !ok {
		return fmt.Errorf("link condition %s is %q, and should be %s", key, value, want)
	}
	return nil
}

func unknownCondition(key string) error {
	keys := []string{"rtt", "jitter", "loss", "burst", "duplicate", "reorder", "bandwidth"}
	near, _ := suggest.Nearest(key, keys)
	if key == "latency" || key == "ping" || key == "delay" || key == "lag" {
		near = "rtt"
	}
	if near != "" {
		return fmt.Errorf("unknown link condition %q: did you mean %q?", key, near)
	}
	return fmt.Errorf("unknown link condition %q: write key=value, with the keys %s", key, strings.Join(keys, ", "))
}

func parseNumber(text string, limit float64) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && n >= 0 && n <= limit
}

func parseDelay(text string) (time.Duration, bool) {
	d, err := time.ParseDuration(text)
	return d, err == nil && d >= 0 && d <= maxDelay
}

// parseShare refuses a bare 1, which could mean 1% or everything.
func parseShare(text string) (float64, bool) {
	if number, found := strings.CutSuffix(text, "%"); found {
		percent, ok := parseNumber(number, 100)
		return percent / 100, ok
	}
	share, ok := parseNumber(text, 1)
	return share, ok && share < 1
}

func parseBandwidth(text string) (int, bool) {
	text = strings.TrimSuffix(text, "/s")
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	bytes, known := map[string]float64{
		"b": 1, "kb": 1e3, "mb": 1e6, "kib": 1 << 10, "mib": 1 << 20,
		"kbit": 125, "kbps": 125, "mbit": 125e3, "mbps": 125e3, "gbit": 125e6, "gbps": 125e6,
	}[text[len(number):]]
	n, ok := parseNumber(number, maxBandwidth)
	rate := math.Round(n * bytes)
	return int(min(rate, maxBandwidth)), ok && (n == 0 || known && rate >= minBandwidth && rate <= maxBandwidth)
}

// String returns the text that ParseConditions reads, or "none".
func (c Conditions) String() string {
	var items []string
	add := func(key string, value float64, unit string) {
		// Six decimals keep nanoseconds, and hide the rounding of a percentage.
		number := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', 6, 64), "0"), ".")
		if number != "0" && value != 0 {
			items = append(items, key+"="+number+unit)
		}
	}
	add("rtt", float64(c.RTT)/1e6, "ms")
	add("jitter", float64(c.Jitter)/1e6, "ms")
	add("loss", c.Loss*100, "%")
	if c.Loss >= 1e-8 {
		add("burst", c.Burst, "")
	}
	add("duplicate", c.Duplicate*100, "%")
	add("reorder", c.Reorder*100, "%")
	add("bandwidth", float64(c.Bandwidth)/1e3, "kB/s")
	if items == nil {
		return "none"
	}
	return strings.Join(items, ",")
}

// MarshalText returns the String form.
func (c Conditions) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText is ParseConditions, for flags and settings files.
func (c *Conditions) UnmarshalText(text []byte) error {
	parsed, err := ParseConditions(string(text))
	if err == nil {
		*c = parsed
	}
	return err
}
