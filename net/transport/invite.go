package transport

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base32"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"unicode"
)

const (
	inviteScheme  = "orrery://"
	inviteVersion = "1"
	maxInviteText = 4096
	redacted      = "redacted"
)

// Token is the secret that lets a client play.
type Token [20]byte

// NewToken returns a random Token.
func NewToken() Token {
	var t Token
	_, _ = rand.Read(t[:]) // it never fails
	return t
}

// ParseToken reads what Token.String wrote.
func ParseToken(text string) (Token, error) {
	var t Token
	err := decodePart("token", unwrap(text), t[:])
	return t, err
}

// String returns the secret, in letters and digits that are safe in a URL.
func (t Token) String() string { return encodePart(t[:]) }

// Equal compares in constant time, so that timing tells a stranger nothing.
func (t Token) Equal(other Token) bool { return subtle.ConstantTimeCompare(t[:], other[:]) == 1 }

// Invite is all that a client needs to join one run of a server.
type Invite struct {
	Address     string            // host:port
	Fingerprint [sha256.Size]byte // of the server's certificate
	Token       Token
}

// String returns orrery://ADDRESS/1/FINGERPRINT/TOKEN, which holds the secret.
func (i Invite) String() string { return i.with(i.Token.String()) }

// Redacted returns the invite without its token, for logs and recordings.
func (i Invite) Redacted() string { return i.with(redacted) }

func (i Invite) with(token string) string {
	return inviteScheme + strings.Join([]string{i.Address, inviteVersion, encodePart(i.Fingerprint[:]), token}, "/")
}

// ParseInvite reads an invite as it comes out of a chat or a terminal: quotes,
// spaces, line breaks, letter case and words before it do not matter. Its errors
// never repeat the token.
func ParseInvite(text string) (Invite, error) {
	if len(text) > maxInviteText {
		return Invite{}, fmt.Errorf("the invite is %d bytes long, and the limit is %d", len(text), maxInviteText)
	}
	text = unwrap(text)
	start := indexFold(text, inviteScheme)
	if start < 0 {
		return Invite{}, errors.New("this is not an invite: paste the whole line that the server printed, from " + inviteScheme)
	}
	parts := strings.Split(text[start+len(inviteScheme):], "/")
	if len(parts) > 1 && parts[1] != inviteVersion {
		if version, err := strconv.ParseUint(parts[1], 10, 16); err == nil {
			return Invite{}, fmt.Errorf("the invite has version %d, and this build reads version %s", version, inviteVersion)
		}
	}
	if len(parts) != 4 || parts[1] != inviteVersion {
		return Invite{}, errors.New("the invite is cut short or damaged: it should be " + inviteScheme + "HOST:PORT/1/FINGERPRINT/TOKEN")
	}
	if strings.EqualFold(parts[3], redacted) {
		return Invite{}, errors.New("the invite's token was taken out, as it is in logs: ask for the one that the server printed")
	}
	invite := Invite{Address: parts[0]}
	for _, err := range []error{
		checkAddress(invite.Address),
		decodePart("fingerprint", parts[2], invite.Fingerprint[:]),
		decodePart("token", parts[3], invite.Token[:]),
	} {
		if err != nil {
			return Invite{}, fmt.Errorf("the invite is cut short or damaged: %w", err)
		}
	}
	return invite, nil
}

// unwrap drops spaces and invisible characters, and the punctuation about the rest.
func unwrap(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || !unicode.IsGraphic(r) || r == unicode.ReplacementChar {
			return -1
		}
		return r
	}, text)
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) })
}

func indexFold(text, word string) int {
	for i := 0; i+len(word) <= len(text); i++ {
		if strings.EqualFold(text[i:i+len(word)], word) {
			return i
		}
	}
	return -1
}

func checkAddress(address string) error {
	host, port, err := net.SplitHostPort(address)
	if err != nil || host == "" {
		return errors.New("its address should be HOST:PORT")
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return errors.New("its port should be from 1 to 65535")
	}
	return nil
}

func encodePart(data []byte) string {
	return strings.ToLower(strings.TrimRight(base32.StdEncoding.EncodeToString(data), "="))
}

func decodePart(name, text string, into []byte) error {
	encoding := base32.StdEncoding.WithPadding(base32.NoPadding)
	if want := encoding.EncodedLen(len(into)); len(text) != want {
		return fmt.Errorf("the %s has %d characters, and should have %d", name, len(text), want)
	}
	data, err := encoding.DecodeString(strings.ToUpper(text))
	if err != nil || !strings.EqualFold(encodePart(data), text) || len(data) != len(into) {
		return fmt.Errorf("the %s has a character that does not belong in it", name)
	}
	copy(into, data)
	return nil
}
