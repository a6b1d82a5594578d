package textfile

import (
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// syntaxError gives the parser's complaint its line and, for the usual slips, the cure.
func (b *builder) syntaxError(fault *unstable.ParserError) error {
	// The highlight is a slice of the text, so its capacity tells where it starts.
	offset := cap(b.text) - cap(fault.Highlight)
	line := b.line(max(0, min(offset, len(b.text)-1)))
	start, end := 0, len(b.text)
	if line > 1 {
		start = b.lineEnds[line-2] + 1
	}
	if line <= len(b.lineEnds) {
		end = b.lineEnds[line-1]
	}
	typed := strings.Trim(string(b.text[start:min(end, start+1024)]), " \t")
	if cure := cureFor(typed, fault.Message); cure != "" {
		return Errorf(b.name, line, "cannot read %s: %s", Quote(typed), cure)
	}
	return Errorf(b.name, line, "cannot read %s: %.200s", Quote(typed), fault.Message)
}

func cureFor(line, complaint string) string {
	if strings.Contains(complaint, "escape") {
		return `a backslash between double quotes starts an escape; use single quotes, ' or '''`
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
