package transport

import (
	"bytes"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"time"
)

// Credentials are the secrets behind an invite: a self-signed certificate, its key and the token.
// A new Token alone voids the old invite.
type Credentials struct {
	Token Token

	certificate []byte
	key         ed25519.PrivateKey
}

// NewCredentials returns random Credentials.
func NewCredentials() Credentials {
	// Neither can fail: the system's random bytes never do, and the template is fixed.
	public, key, _ := ed25519.GenerateKey(rand.Reader)
	template := &x509.Certificate{NotBefore: time.Now(), NotAfter: time.Now().AddDate(10, 0, 0)}
	certificate, _ := x509.CreateCertificate(rand.Reader, template, template, public, key)
	return Credentials{NewToken(), certificate, key}
}

// MarshalText returns three PEM blocks, for a file that only its owner may read.
func (c Credentials) MarshalText() ([]byte, error) {
	if c.key == nil {
		return nil, errNoCredentials
	}
	key, err := x509.MarshalPKCS8PrivateKey(c.key)
	return bytes.Join([][]byte{
		pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.certificate}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		pem.EncodeToMemory(&pem.Block{Type: "ORRERY TOKEN", Bytes: c.Token[:]}),
	}, nil), err
}

var errNoCredentials = errors.New("the credentials are empty: make them with NewCredentials")

// UnmarshalText reads what MarshalText wrote.
func (c *Credentials) UnmarshalText(text []byte) error {
	blocks := map[string][]byte{}
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		blocks[block.Type] = block.Bytes
	}
	certificate, err := x509.ParseCertificate(blocks["CERTIFICATE"])
	parsed, _ := x509.ParsePKCS8PrivateKey(blocks["PRIVATE KEY"])
	key, ok := parsed.(ed25519.PrivateKey)
	token := blocks["ORRERY TOKEN"]
	if err != nil || !ok || len(token) != len(c.Token) || !key.Public().(ed25519.PublicKey).Equal(certificate.PublicKey) {
		return errors.New("the credentials are damaged: they should hold a certificate, its key and a token")
	}
	*c = Credentials{Token(token), certificate.Raw, key}
	return nil
}
