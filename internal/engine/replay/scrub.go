package replay

import "regexp"

// secrets matches a whole invite, even one that a chat has broken over lines;
// then what is left of a damaged one; then any word that could be a token.
const secrets = `(?i)orrery:\s*/\s*/(?:[^/]{1,300}/){3}(?:[^a-z0-9]{0,8}[a-z2-7]){32}|orrery://[^\s"']*|\b[a-z2-7]{32}\b`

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
