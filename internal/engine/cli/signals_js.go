package cli

import "os"

func endings() []os.Signal { return []os.Signal{os.Interrupt} }
