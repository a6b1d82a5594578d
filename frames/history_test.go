package frames

import (
	"fmt"
	"os"
	"reflect"
	"testing"
)

// After all that the tests do to bodies, none may have written to the history that they share.
func TestMain(m *testing.M) {
	status := m.Run()
	if !reflect.ValueOf(noHistory).IsZero() {
		fmt.Printf("FAIL: a body has written to the shared history without calling own: %+v\n", noHistory)
		status = 1
	}
	os.Exit(status)
}
