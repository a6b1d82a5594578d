package assets

import _ "embed" // for the shader sources

var (
	//go:embed shaders/flat.kage
	flatShader string
	//go:embed shaders/pattern.kage
	patternShader string
	//go:embed shaders/speck.kage
	speckShader string
)

// FlatShader returns the Kage source that fills triangles with their vertex colours.
func FlatShader() []byte { return []byte(flatShader) }

// PatternShader returns the Kage source that repeats one cell of an atlas.
func PatternShader() []byte { return []byte(patternShader) }

// SpeckShader returns the Kage source that paints a small sprite with one triangle.
// Package render does not use it.
func SpeckShader() []byte { return []byte(speckShader) }
