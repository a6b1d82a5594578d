//go:build !js

package render

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func newTextOverlay() *Overlay {
	if !systemFontsFound() {
		findSystemFonts()
	}
	o := NewOverlay(NewAtlas())
	o.Begin(Rect{W: 800, H: 600}, 1)
	return o
}

// asSeen returns the characters of a line from the left.
func asSeen(o *Overlay, line string) string {
	clusters := slices.Collect(o.Clusters(TextStyle{}, line))
	slices.SortStableFunc(clusters, func(a, b Cluster) int { return cmp.Compare(a.Left, b.Left) })
	var seen strings.Builder
	for _, cluster := range clusters {
		seen.WriteString(line[cluster.Start:cluster.End])
	}
	return seen.String()
}

func TestTextFromTheRightStandsInItsOrder(t *testing.T) {
	// Capitals stand for Hebrew letters, so that the cases can be read. The orders follow from Unicode's annex 9.
	hebrew := strings.NewReplacer("A", "א", "B", "ב", "C", "ג", "D", "ד").Replace
	o := newTextOverlay()
	for typed, want := range map[string]string{
		"ABC":               "CBA",
		"AB CD!":            "!DC BA",
		"go AB CD now":      "go DC BA now",
		"AB go on CD":       "DC go on BA",
		"AB 120 CD":         "DC 120 BA",
		"go AB 12.5% now":   "go 12.5% BA now",
		"12 AB":             "BA 12",
		"\u200eABC joined.": "\u200eCBA joined.",
	} {
		if got := asSeen(o, hebrew(typed)); got != hebrew(want) {
			t.Errorf("%q is seen as %q, want %q", typed, got, hebrew(want))
		}
	}
}

func TestArabicJoinsUnlessItIsToldNotTo(t *testing.T) {
	const beh, nonJoiner, joiner = "ب", "\u200c", "\u200d"
	const alone, final, initial, medial = '\u0628', '\ufe90', '\ufe91', '\ufe92' // Unicode has a character for each form
	o := newTextOverlay()
	for typed, forms := range map[string][]rune{
		beh + beh + beh:       {final, medial, initial},
		beh + nonJoiner + beh: {alone, alone},
		beh + joiner:          {initial},
	} {
		var got, want []systemGlyph
		for _, g := range o.glyphs.shape(o.glyphs.face(Regular, 40), typed).glyphs {
			if g.borrowed.face == nil {
				t.Fatal("this test needs a font with Arabic, such as DejaVu Sans")
			}
			if !g.borrowed.draw(40, 0).ink.Empty() {
				got = append(got, g.borrowed)
			}
		}
		for _, form := range forms {
			id, _ := got[0].face.NominalGlyph(form)
			want = append(want, systemGlyph{got[0].face, id})
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+q is drawn with the glyphs %v, want %v", typed, got, want)
		}
	}
}

func TestAnAccentIsPartOfItsLetterAndAJoinerTakesNoRoom(t *testing.T) {
	o := newTextOverlay()
	for typed, like := range map[string]string{"cafe\u0301": "café", "a\u200db\u200c": "ab"} {
		if got, want := o.TextWidth(TextStyle{}, typed), o.TextWidth(TextStyle{}, like); got != want || len(Characters(typed)) != len(Characters(like)) {
			t.Errorf("%+q is %v px wide in the characters %v, and %q is %v", typed, got, Characters(typed), like, want)
		}
	}
}

func FuzzClustersCoverTheirLine(f *testing.F) {
	for _, seed := range []string{"", "plain", "لا 12 (ok)", "א\u2029b", "\xff\u200d", "👩\u200d🚀 क्षि", "\u202eab\u2067ג", "\u2029"} {
		f.Add(seed)
	}
	o := newTextOverlay()
	f.Fuzz(func(t *testing.T, line string) {
		line, _, _ = strings.Cut(line, "\n")
		o.Begin(Rect{W: 800, H: 600}, 1)
		end, sum := 0, 0.0
		for cluster := range o.Clusters(TextStyle{}, line) {
			if cluster.Start != end || utf8.ValidString(line) && !utf8.ValidString(line[cluster.Start:cluster.End]) {
				t.Fatalf("%+v follows byte %d", cluster, end)
			}
			end, sum = cluster.End, sum+cluster.Right-cluster.Left
		}
		if drawn := o.Text(Point{}, TextStyle{}, line); end != len(line) || math.Abs(sum-drawn) > 1e-6 {
			t.Errorf("the clusters end at byte %d and are %v px wide, and the line is drawn %v px wide", end, sum, drawn)
		}
	})
}
