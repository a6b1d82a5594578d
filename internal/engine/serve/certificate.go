package serve

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"fmt"
	"log/slog"
	"os"
	"sync"

	"github.com/orrery/orrery/textfile"
)

// certificate is the host's TLS certificate as its files now have it, so that a renewal needs no restart.
type certificate struct {
	certFile, keyFile string
	log               *slog.Logger

	mutex      sync.Mutex
	chain, key []byte // the PEM that was last read, usable or not
	usable     *tls.Certificate
	problem    string // the last that was logged
}

// loadTLS returns nil for plain HTTP.
func (w Web) loadTLS(log *slog.Logger) (*tls.Config, error) {
	if w.CertFile == "" && w.KeyFile == "" {
		return nil, nil
	}
	c := &certificate{certFile: w.CertFile, keyFile: w.KeyFile, log: log}
	if _, err := c.read(); err != nil {
		return nil, &textfile.Error{Cause: err}
	}
	return &tls.Config{GetCertificate: c.current, MinVersion: tls.VersionTLS12}, nil
}

// current reads the files at each handshake, which costs far less than the handshake does. A renewal
// writes them one after the other, so a pair that does not fit leaves the last good one in use.
func (c *certificate) current(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	renewed, err := c.read()
	switch {
	case err != nil && err.Error() != c.problem:
		c.problem = err.Error()
		c.log.Warn("kept the old certificate", "cause", err)
	case renewed:
		c.problem = ""
		c.log.Info("took up a renewed certificate", "file", c.certFile)
	}
	return c.usable, nil
}

func (c *certificate) read() (renewed bool, err error) {
	unusable := func(cause error) error {
		return fmt.Errorf("cannot use the certificate %s with the key %s: %w", c.certFile, c.keyFile, cause)
	}
	chain, chainErr := os.ReadFile(c.certFile)
	key, keyErr := os.ReadFile(c.keyFile)
	if err := cmp.Or(chainErr, keyErr); err != nil {
		return false, unusable(err)
	}
	if c.usable != nil && bytes.Equal(chain, c.chain) && bytes.Equal(key, c.key) {
		return false, nil
	}
	c.chain, c.key = chain, key
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return false, unusable(err)
	}
	c.usable = &pair
	return true, nil
}
