package ui

import "github.com/orrery/orrery/render"

// The colours of the panels, as 0xRRGGBB. The last seven are Okabe and Ito's,
// which stay distinct with any common kind of colour blindness.
const (
	Ink     = 0xf2f4f8
	Faint   = 0xa3adc2
	Paper   = 0x0b1020
	keyFace = 0x2b3550

	Orange    = 0xe69f00
	Sky       = 0x56b4e9
	Green     = 0x009e73
	Yellow    = 0xf0e442
	Blue      = 0x0072b2
	Vermilion = 0xd55e00
	Purple    = 0xcc79a7
)

// Lengths, in logical pixels.
const (
	margin     = 8 // between panels
	padding    = 10
	rowHeight  = 24
	corner     = 6
	wheelNotch = 2 * rowHeight // that a panel scrolls
	fingertip  = 44            // of the system's pixels: the least height of what is to be tapped
)

// Shade returns the colour that dims the world behind a menu.
func Shade() render.Color { return render.RGB(Paper).Fade(0.55) }

func wash(opacity float64) render.Color { return render.RGB(Ink).Fade(opacity) }

// Body returns the style of ordinary text in a colour.
func Body(color uint32) render.TextStyle { return render.TextStyle{Size: 13, Color: render.RGB(color)} }

// Small returns the style of captions in a colour.
func Small(color uint32) render.TextStyle {
	return render.TextStyle{Size: 11, Color: render.RGB(color)}
}

// Heading returns the style of bold text of a size.
func Heading(size float64) render.TextStyle {
	return render.TextStyle{Font: render.Bold, Size: size, Color: render.RGB(Ink)}
}

// Aligned returns a style with another alignment.
func Aligned(style render.TextStyle, align render.Align) render.TextStyle {
	style.Align = align
	return style
}
