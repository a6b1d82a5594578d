package replay

import "regexp"

// secrets matches an invite, stray spaces and all, and any word in the tokens'
// alphabet that is as long as one.
const secrets = `(?i)orrery:\s*/\s*/[^\s/]*(?:\s*/\s*[^\s/]*){0,3}|\b[a-z2-7]{32,}\b`

// Scrub takes invites and tokens out of text that is about to be stored.
func Scrub(text string) string {
	return regexp.MustCompile(secrets).ReplaceAllString(text, "(redacted)")
}

func scrubAll(texts []string) (clean []string) {
	for _, text := range texts {
		clean = append(clean, Scrub(text))
	}
	return clean
}
