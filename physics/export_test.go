package physics

// UseVectors makes the solver take at most so many constraints at once, until undo is called.
func UseVectors(width int) (undo func()) {
	was := vectorWidth
	vectorWidth = min(width, was)
	return func() { vectorWidth = was }
}
