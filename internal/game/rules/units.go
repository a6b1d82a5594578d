package rules

// Lengths, in metres.
const (
	AstronomicalUnit = 1.495978707e11
	LightYear        = 9.4607304725808e15
)
