package app

// Failure says why there is no game. It is nil in a game, and while one is being joined.
func (a *App) Failure() error {
	if a.attempt != nil {
		return nil
	}
	return a.failure
}

// Reconnect joins the same server again, under the name in the settings.
func (a *App) Reconnect() { a.connect(a.options.Session, false) }
