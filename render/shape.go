package render

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/text/unicode/norm"
)

// shapedLine is a line that cannot be set one character after another from the left: it has letters that join,
// marks, a part that runs from the right, or characters of another font. Lengths are in device pixels.
type shapedLine struct {
	glyphs   []shapedGlyph
	clusters []Cluster // in the order of the text
	width    float64
}

// shapedGlyph is a character of a Go font, or else a glyph of the system's.
type shapedGlyph struct {
	char     rune
	borrowed systemGlyph
	x, y     float64 // of the pen, from the start of the baseline; y is down
}

// textRun is a stretch of a line in one direction.
type textRun struct {
	clusters []Cluster
	level    bidi.Level // odd from the right
}

func (r textRun) rightToLeft() bool { return r.level%2 == 1 }

func (r textRun) text(line string) string {
	return line[r.clusters[0].Start:r.clusters[len(r.clusters)-1].End]
}

// Characters returns where each character of a line starts, in bytes, and then where the last one ends.
// A character is what a reader takes for one, such as a letter with its accents.
func Characters(line string) (starts []int) {
	var letters []rune
	var offsets []int
	for offset, letter := range line {
		letters, offsets = append(letters, letter), append(offsets, offset)
	}
	var segments segmenter.Segmenter
	segments.Init(letters)
	for each := segments.GraphemeIterator(); each.Next(); {
		starts = append(starts, offsets[each.Grapheme().Offset])
	}
	return append(starts, len(line))
}

func (c *glyphCache) shape(t *typeface, text string) *shapedLine {
	if line := t.shaped[text]; line != nil {
		return line
	}
	line, starts := &shapedLine{}, Characters(text)
	line.clusters = make([]Cluster, len(starts)-1)
	for i := range line.clusters {
		line.clusters[i] = Cluster{Start: starts[i], End: starts[i+1]}
	}
	for _, run := range fromTheLeft(directionalRuns(text, line.clusters)) {
		for i := range run.clusters {
			run.clusters[i].RightToLeft = run.rightToLeft()
		}
		if run.rightToLeft() {
			c.shaper.add(line, t, text, run)
			continue
		}
		// What the Go font has stays in it, so that one odd character does not change the look of a line.
		own := func(cluster Cluster) bool { return t.sets(text[cluster.Start:cluster.End]) }
		for _, part := range splitRun(run, own) {
			if own(part.clusters[0]) {
				line.addPlain(t, text, part)
			} else {
				c.shaper.add(line, t, text, part)
			}
		}
	}
	if len(t.shaped) >= maxLines {
		clear(t.shaped)
	}
	t.shaped[strings.Clone(text)] = line
	return line
}

// sets reports whether the font has a character, if need be as a letter that is composed with its accent.
func (t *typeface) sets(character string) bool {
	return t.isPlain(strings.TrimFunc(norm.NFC.String(character), isInvisible))
}

// splitRun cuts a run wherever the key of its clusters changes. The key is asked once for each, in order.
func splitRun[K comparable](run textRun, key func(Cluster) K) (parts []textRun) {
	var last K
	start := 0
	for i, cluster := range run.clusters {
		next := key(cluster)
		if i > 0 && next != last {
			parts, start = append(parts, textRun{run.clusters[start:i], run.level}), i
		}
		last = next
	}
	return append(parts, textRun{run.clusters[start:], run.level})
}

// addPlain sets a run in the Go font. A character that it lacks is a box, unless it is one that never shows.
func (line *shapedLine) addPlain(t *typeface, text string, run textRun) {
	for i := range run.clusters {
		cluster := &run.clusters[i]
		if run.rightToLeft() {
			cluster = &run.clusters[len(run.clusters)-1-i]
		}
		cluster.Left = line.width
		char, _ := utf8.DecodeRuneInString(norm.NFC.String(text[cluster.Start:cluster.End]))
		if !isInvisible(char) {
			line.glyphs = append(line.glyphs, shapedGlyph{char: char, x: line.width})
			line.width += t.metrics(char).advance
		}
		cluster.Right = line.width
	}
}

func isInvisible(char rune) bool { return unicode.In(char, unicode.Cf, unicode.Variation_Selector) }

// directionalRuns applies Unicode's bidirectional algorithm. The first letter gives the line its direction.
func directionalRuns(text string, clusters []Cluster) []textRun {
	if len(clusters) == 0 {
		return nil
	}
	letters := []rune(text)
	levels := make([]bidi.Level, len(letters)) // what follows a paragraph separator is left at zero
	var paragraph bidi.Paragraph
	runs := paragraph.Segment(letters, bidi.Neutral)
	fromRight := startsFromTheRight(letters)
	for i := range runs.NumRuns() {
		run := runs.Run(i)
		// The library joins runs of one direction and gives the first one's level. In a line from the
		// left, only the number that follows a word from the right belongs with that word.
		end := run.End
		if run.Level == 2 && !fromRight {
			end = run.Start + numberLength(letters[run.Start:run.End])
		}
		for j := run.Start; j < end; j++ {
			levels[j] = run.Level
		}
	}
	levelOf := func(cluster Cluster) bidi.Level { return levels[utf8.RuneCountInString(text[:cluster.Start])] }
	parts := splitRun(textRun{clusters: clusters}, levelOf)
	for i := range parts {
		parts[i].level = levelOf(parts[i].clusters[0])
	}
	return parts
}

// startsFromTheRight reports whether the first letter is of a script that runs from the right.
func startsFromTheRight(letters []rune) bool {
	// A neutral character before the text takes the direction of the line.
	var paragraph bidi.Paragraph
	runs := paragraph.Segment(append([]rune{'!'}, letters...), bidi.Neutral)
	return !runs.Run(0).IsLeftToRight()
}

// numberLength returns how far the digits at the start reach, with the signs and units among and just after them.
func numberLength(letters []rune) (length int) {
	for i, letter := range letters {
		if unicode.IsSpace(letter) || unicode.IsLetter(letter) {
			break
		}
		if unicode.IsDigit(letter) || unicode.Is(unicode.Sc, letter) || letter == '%' || letter == '°' {
			length = i + 1
		}
	}
	return length
}

// fromTheLeft puts runs in the order in which they stand: from the highest level down, each stretch at or above it is turned round.
func fromTheLeft(runs []textRun) []textRun {
	var highest bidi.Level
	for _, run := range runs {
		highest = max(highest, run.level)
	}
	for level := highest; level > 0; level-- {
		for start := 0; start < len(runs); start++ {
			end := start
			for end < len(runs) && runs[end].level >= level {
				end++
			}
			slices.Reverse(runs[start:end])
			start = end
		}
	}
	return runs
}

// place stands a run's clusters side by side between two places, from the end at which it is read.
func (r textRun) place(widths []float64, left, right float64) {
	for i, width := range widths {
		if r.rightToLeft() {
			r.clusters[i].Left, r.clusters[i].Right = right-width, right
			right -= width
		} else {
			r.clusters[i].Left, r.clusters[i].Right = left, left+width
			left += width
		}
	}
}
