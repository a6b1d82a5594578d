//go:build unix

package transport

import (
	"syscall"
	"testing"
	"time"
)

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	must(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkCrowd has 64 clients on loopback send an input and get a snapshot 60
// times a second. The processor time is that of both sides together.
func BenchmarkCrowd(b *testing.B) {
	for _, kind := range []string{"quic", "websocket"} {
		b.Run(kind, func(b *testing.B) {
			s := newServer(b, Limits{})
			var clients, peers []Conn
			for range 64 {
				clients, peers = append(clients, s.dial(b, kind)), append(peers, s.accept(b))
			}
			data, received := make([]byte, 500), 0
			exchange := func(ends []Conn, size int) {
				for _, end := range ends {
					for _, ok := end.Receive(); ok; _, ok = end.Receive() {
						received++
					}
					must(b, end.Send(Datagram, data[:size]))
				}
			}
			ticker := time.NewTicker(time.Second / 60)
			defer ticker.Stop()
			before := processorTime(b)
			for b.Loop() {
				exchange(clients, 40)
				exchange(peers, 500)
				<-ticker.C
			}
			b.ReportMetric((processorTime(b)-before).Seconds()*1e3/float64(b.N), "cpu-ms/tick")
			b.ReportMetric(100*float64(received)/float64(128*b.N), "%received")
		})
	}
}
