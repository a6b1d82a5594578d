// Package suggest finds the word that someone meant to type.
package suggest

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxLength bounds the quadratic comparison; nobody mistypes a longer word by hand.
const maxLength = 256

// Nearest returns the candidate closest to word, if one is close enough to be
// a slip: about one edit in three letters, or a word that was cut short or run
// on. Case and width are ignored, and the first of equally close candidates wins.
func Nearest(word string, candidates []string) (string, bool) {
	if word == "" || len(word) > maxLength {
		return "", false
	}
	word = plain(word)
	typed := []rune(word)
	allowed := max(1, len(typed)/3)
	best, bestEdits := "", allowed+2
	for _, candidate := range candidates {
		if candidate == "" || len(candidate) > maxLength {
			continue
		}
		lower := plain(candidate)
		letters := []rune(lower)
		edits := distance(typed, letters)
		if edits > allowed || edits >= max(len(typed), len(letters)) {
			if !begins(word, lower) && !begins(lower, word) {
				continue
			}
			edits = allowed + 1
		}
		if edits < bestEdits {
			best, bestEdits = candidate, edits
		}
	}
	return best, best != ""
}

// Hint returns `; did you mean "x"?` to end an error message with, or "" if nothing is near.
func Hint(word string, candidates []string) string {
	if nearest, ok := Nearest(word, candidates); ok {
		return "; did you mean " + strconv.Quote(nearest) + "?"
	}
	return ""
}

// Fold reduces a key to what tells it from others, so that pool_size, PoolSize and POOL-SIZE are one.
func Fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

func plain(word string) string { return strings.ToLower(norm.NFKC.String(word)) }

func begins(word, start string) bool {
	return utf8.RuneCountInString(start) >= 3 && strings.HasPrefix(word, start)
}

// distance counts insertions, deletions, replacements and swaps of neighbours.
func distance(a, b []rune) int {
	older := make([]int, len(b)+1)
	last := make([]int, len(b)+1)
	row := make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := last[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, last[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
