package transport

import "time"

const idleTimeout = 10 * time.Second
