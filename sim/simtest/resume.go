package simtest

// Resume saves the world, ends the server and its clients, and starts a new server from the save, as a
// host's restart does. Ask for [Stepper.Server] again afterwards. A name that joins again gets its entity back.
func (s *Stepper) Resume() {
	s.t.Helper()
	s.bed.Restart()
	s.bed.Server.World.Guard.PostTo(s.board)
}
