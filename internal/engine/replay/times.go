package replay

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// FormatTime writes a time to the hundredth of a second, as ParseTime reads it.
func FormatTime(at time.Duration) string {
	if at < time.Second {
		return strconv.FormatFloat(at.Round(10*time.Millisecond).Seconds(), 'f', -1, 64) + "s"
	}
	return at.Round(10 * time.Millisecond).String()
}

// ParseTime reads a time as 1m23.5s, 1:23.5 or 83.5.
func ParseTime(text string) (time.Duration, error) {
	spelled := strings.ToLower(strings.Join(strings.Fields(text), ""))
	if parts := strings.Split(spelled, ":"); len(parts) <= 3 && strings.Trim(spelled, "0123456789.:") == "" {
		spelled = ""
		for i, part := range parts {
			spelled += part + string("hms"[3-len(parts)+i])
		}
	}
	at, err := time.ParseDuration(spelled)
	if err != nil || at < 0 {
		return 0, fmt.Errorf("%q is not a time such as 1m23.5s, 1:23.5 or 83.5", text)
	}
	return at, nil
}
