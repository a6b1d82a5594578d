package render

import (
	"iter"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/go-gl/mathgl/mgl64"
)

// Font is one of the Go fonts. A character that they lack comes from the system's fonts, or the
// browser's, and is shaped as its script asks: Arabic joins. A line runs the way that its first letter does.
type Font uint8

// The fonts.
const (
	Regular Font = iota
	Bold
	Mono
)

// Align says which part of a line of text stands at the given point.
type Align uint8

// The alignments.
const (
	Left Align = iota
	Centre
	Right
)

// TextStyle is how text looks.
type TextStyle struct {
	Font  Font
	Size  float64 // logical pixels to the em; zero means 14
	Color Color
	Align Align
	// Glide is for labels that follow something: the text is not snapped to
	// pixels, so it moves smoothly and is a little softer.
	Glide bool
}

func (s TextStyle) size() float64 {
	if s.Size > 0 {
		return s.Size
	}
	return 14
}

// LineHeight returns the distance from one line to the next, in logical pixels.
func (s TextStyle) LineHeight() float64 { return math.Round(1.35 * s.size()) }

// Text draws lines of text, the first with its top at the given point, and returns
// the width of the widest. Glyphs are drawn at the display's own resolution.
func (o *Overlay) Text(at Point, style TextStyle, text string) (width float64) {
	face := o.glyphs.face(style.Font, style.size()*o.scale)
	// Capitals, which are 0.72 em tall, stand in the middle of the line.
	at[1] += style.LineHeight()/2 + 0.36*style.size()
	for line := range strings.SplitSeq(text, "\n") {
		pen, laid := o.device(at), o.glyphs.layOut(face, line)
		pen[0] -= laid.width * float64(style.Align) / 2
		m := material{textured, o.glyphs.sheet}
		if !style.Glide { // each pixel is then one texel
			pen, m.shading = mgl64.Vec2{math.Round(pen[0]), math.Round(pen[1])}, texturedNearest
		}
		o.line(m, laid, pen, style.Color)
		width = max(width, laid.width/o.scale)
		at[1] += style.LineHeight()
	}
	return width
}

// TextWidth returns the width of the widest line, in logical pixels.
func (o *Overlay) TextWidth(style TextStyle, text string) (width float64) {
	face := o.glyphs.face(style.Font, style.size()*o.scale)
	for line := range strings.SplitSeq(text, "\n") {
		width = max(width, o.glyphs.measure(face, line)/o.scale)
	}
	return width
}

// Cluster is what a reader takes for one character, where it stands in its line.
type Cluster struct {
	Start, End  int     // in the line's bytes
	Left, Right float64 // logical pixels from the line's left end
	RightToLeft bool
}

// Clusters returns the characters of one line in the order of the text, to break it or to place a caret by.
func (o *Overlay) Clusters(style TextStyle, line string) iter.Seq[Cluster] {
	return func(yield func(Cluster) bool) {
		face := o.glyphs.face(style.Font, style.size()*o.scale)
		if !face.isPlain(line) {
			for _, cluster := range o.glyphs.shape(face, line).clusters {
				cluster.Left, cluster.Right = cluster.Left/o.scale, cluster.Right/o.scale
				if !yield(cluster) {
					return
				}
			}
			return
		}
		for cluster := (Cluster{}); cluster.End < len(line); {
			char, size := utf8.DecodeRuneInString(line[cluster.End:])
			cluster = Cluster{Start: cluster.End, End: cluster.End + size, Left: cluster.Right, Right: cluster.Right + face.metrics(char).advance/o.scale}
			if !yield(cluster) {
				return
			}
		}
	}
}

func (o *Overlay) line(m material, line *textLine, start mgl64.Vec2, color Color) {
	to := &o.batch[0]
	if !o.shape.guard.holds(box{line.bounds.min.Add(start), line.bounds.max.Add(start)}) {
		for _, g := range line.glyphs {
			at := start.Add(g.corner)
			o.stamp(m, box{at, at.Add(mgl64.Vec2{float64(g.right - g.left), float64(g.bottom - g.top)})}, g.cell, color)
		}
		return
	}
	to.open(m, true)
	for _, g := range line.glyphs {
		left, top := float32(start[0]+g.corner[0]), float32(start[1]+g.corner[1])
		right, bottom := left+float32(g.right-g.left), top+float32(g.bottom-g.top)
		to.quads = append(to.quads, quad{[4][2]float32{{left, top}, {right, top}, {left, bottom}, {right, bottom}}, color, g.cell})
	}
}
