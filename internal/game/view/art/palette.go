package art

// The palette, as 0xRRGGBB: a warm dusk over teal and plum, with white and orange machines.
const (
	Ink   = 0x171a2e // outlines
	Space = 0x070a1a
	Navy  = 0x2a3354
	Slate = 0x4b587c
	Steel = 0x8593b3
	Mist  = 0xc5cddd
	Ivory = 0xf3f0e8
	White = 0xffffff

	Orange = 0xf2762e
	Amber  = 0xffc15e
	Cream  = 0xffe9c2
	Coral  = 0xf2686b
	Cyan   = 0x6fe3f2
	Mint   = 0x8cf0b4

	Leaf  = 0x6fd39a
	Grass = 0x37a585
	Pine  = 0x1f6f6e
	Plum  = 0x7d4f5c // soil
	Basal = 0x565078 // rock
	Ash   = 0xa39bab // regolith
)
