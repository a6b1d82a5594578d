package wire

import "testing"

func TestAFinalJoinerStaysOnlyWhereItShapesALetter(t *testing.T) {
	const malayalam = "\u0d05\u0d35\u0d28\u0d4d\u200d" // it ends in a chillu
	for typed, want := range map[string]string{
		malayalam:             malayalam,
		malayalam + "\u200d ": malayalam,
		"\u200cAnn\u200d":     "Ann",
		"\u200d \u200c":       "",
	} {
		if got := Printable(typed, 32); got != want {
			t.Errorf("%+q became %+q, and not %+q", typed, got, want)
		}
	}
}
