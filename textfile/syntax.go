package textfile

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"
)

// syntaxError gives the decoder's complaint its line and, for the usual slips, the cure.
func (l *locator) syntaxError(err error) error {
	fault, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return &Error{File: l.name, Cause: err}
	}
	line, _ := fault.Position()
	line = min(line, l.line(len(l.text)-1))
	start, end := 0, len(l.text)
	if line > 1 {
		start = l.lineEnds[line-2] + 1
	}
	if line <= len(l.lineEnds) {
		end = l.lineEnds[line-1]
	}
	whole, complaint := string(l.text[start:end]), strings.TrimPrefix(fault.Error(), "toml: ")
	typed := strings.Trim(whole[:min(len(whole), 1024)], " \t")
	first, repeated := l.firstOf[line]
	switch {
	case !utf8.ValidString(whole) || strings.Contains(whole, "\x00"):
		return Errorf(l.name, line, "this is neither UTF-8 nor UTF-16 with a byte-order mark; save the file as UTF-8")
	case repeated && strings.HasPrefix(typed, "[") && strings.Contains(complaint, "table"):
		return Errorf(l.name, line, "%s is repeated; it was first given on line %d; %s", Quote(typed), first, doubleBrackets)
	case repeated && strings.Contains(complaint, "already"):
		return Errorf(l.name, line, "the key in %s is repeated; it was first given on line %d", Quote(typed), first)
	}
	if cure := cureFor(typed, complaint); cure != "" {
		complaint = cure
	}
	return Errorf(l.name, line, "cannot read %s: %.200s", Quote(typed), complaint)
}

const doubleBrackets = "where several tables are allowed, each has [[double brackets]]"

func cureFor(line, complaint string) string {
	if strings.Contains(complaint, "escape") {
		return `a backslash between double quotes starts an escape; use single quotes, ' or '''`
	}
	if strings.Contains(complaint, "out of range") {
		return "it is too large to be a finite number"
	}
	line, _, _ = strings.Cut(line, "#")
	for _, slip := range []struct{ pattern, cure string }{
		{`[“”‘’„]`, `use straight quotes (")`},
		{`[\x{2000}-\x{200F}\x{3000}\x{FEFF}]`, "it holds a wide or invisible space; type a plain one"},
		{"^```", "remove this Markdown fence"},
		{`[−–][\d.]`, "use a plain minus sign (-)"},
		{`^(//|;)`, "comments start with #"},
		{`^[\w.]+\s*:`, "write key = value"},
		{`=\s*[+-]?\d+,\d`, "write numbers with a decimal point and no commas, and pairs as [x, y]"},
		{`[=\[,]\s*[+-]?(\.\d|\d+\.(\D|$))`, "a decimal point needs a digit on each side"},
		{`[=\[,]\s*[+-]?0\d+(\.\d+)?\s*([,\]]|$)`, "write numbers with no zero in front"},
		{`=\s*\(`, "write pairs as [x, y]"},
		{`(?i)[=\[,]\s*[+-]?(nan|inf|infinity)\s*([,\]]|$)`, "NaN and infinity are not finite numbers"},
		{`=\s*(True|TRUE|False|FALSE)\s*$`, "write true or false in lower case"},
		{`=\s*[+-]?[\d.]+\s*(\pL|[°/])+\s*$`, "leave the unit out or, for a setting, put the value in quotes"},
		{`^[\w.]+\s*=\s*\pL[\pL\d _-]*$`, "text needs quotes around it"},
	} {
		if regexp.MustCompile(slip.pattern).MatchString(line) {
			return slip.cure
		}
	}
	return ""
}
