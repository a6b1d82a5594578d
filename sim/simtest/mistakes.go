package simtest

// Mistakes returns the words for each mistake that has been found in the game's rules since the last call, on the
// server or a client. Any that a test has not asked for fail it when it ends.
func (s *Stepper) Mistakes() (words []string) {
	for _, mistake := range s.board.Take() {
		words = append(words, mistake.Error())
	}
	return words
}

func (s *Stepper) failOnMistakes() {
	s.t.Helper()
	for _, words := range s.Mistakes() {
		s.t.Error(words)
	}
}
