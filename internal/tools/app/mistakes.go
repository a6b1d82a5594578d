package app

import "github.com/orrery/orrery/internal/tools/ui"

// showMistakes tells a developer what has been found in the rules. On another's server there is no board, and they only go to the log.
func (a *App) showMistakes() {
	if a.Session == nil || a.Session.Board == nil {
		return
	}
	for _, mistake := range a.Session.Board.Take() {
		a.Warn(ui.Sentence(mistake.Error()))
	}
}
