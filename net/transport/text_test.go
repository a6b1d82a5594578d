package transport

import (
	"strings"
	"testing"
	"time"
	"unicode"
)

func TestConditionsAsPeopleTypeThem(t *testing.T) {
	usual := Conditions{RTT: 150 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
	for text, want := range map[string]Conditions{
		"rtt=150ms,jitter=20ms,loss=5%":                 usual,
		" RTT = 150 MS , Jitter=20ms; LOSS = 5 % ,\r\n": usual,
		`"loss=0.05 jitter=20ms rtt=0.15s"`:             usual,
		"":                                              {},
		"Off":                                           {},
		"bandwidth=64kB/s":                              {Bandwidth: 64_000},
		"bw=2 Mbit":                                     {Bandwidth: 250_000},
		"loss=100%,burst=4,dup=1%,reorder=2%":           {Loss: 1, Burst: 4, Duplicate: 0.01, Reorder: 0.02},
	} {
		var got Conditions
		if err := got.UnmarshalText([]byte(text)); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	if got := usual.String(); got != "rtt=150ms,jitter=20ms,loss=5%" {
		t.Errorf("printed %q", got)
	}
}

func TestBadConditionsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"jiter=20ms":              `did you mean "jitter"`,
		"latency=20ms":            `did you mean "rtt"`,
		"150ms":                   "write key=value",
		"rtt":                     "such as 150ms",
		"rtt=150":                 "with its unit",
		"rtt=-1ms":                "from 0 to 60s",
		"loss=5":                  "such as 5%",
		"loss=1":                  "such as 5%",
		"loss=NaN%":               "from 0% to 100%",
		"loss=101%":               "from 0% to 100%",
		"loss=1%,LOSS=2%":         "given twice",
		"burst=3":                 "needs loss",
		"bandwidth=64":            "with its unit",
		strings.Repeat("x", 2000): "the limit is 1024",
	} {
		if _, err := ParseConditions(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParseConditions(f *testing.F) {
	f.Add("rtt=150ms,jitter=20ms,loss=5%")
	f.Add("loss=0.5 burst=3;dup=1% reorder=7%,bandwidth=2Mbit")
	f.Fuzz(func(t *testing.T, text string) {
		c, err := ParseConditions(text)
		if err != nil {
			return
		}
		again, err := ParseConditions(c.String())
		if err != nil || again.String() != c.String() || !(c.Loss >= 0 && c.Loss <= 1) || c.RTT < 0 || c.Bandwidth < 0 {
			t.Fatalf("%q printed as %q, which gave %v, %v", text, c, again, err)
		}
	})
}

// The bytes 0 to 31, and 100 to 119, in base 32.
const (
	sampleFingerprint = "aaaqeayeaudaocajbifqydiob4ibceqtcqkrmfyydenbwha5dypq"
	sampleToken       = "mrswmz3infvgw3dnnzxxa4lson2hk5tx"
	sampleInvite      = "orrery://[::1]:4000/1/" + sampleFingerprint + "/" + sampleToken
)

func TestInviteAsItIsPasted(t *testing.T) {
	want := Invite{Address: "[::1]:4000"}
	for i := range want.Fingerprint {
		want.Fingerprint[i] = byte(i)
	}
	for i := range want.Token {
		want.Token[i] = byte(100 + i)
	}
	if want.String() != sampleInvite || strings.Contains(want.Redacted(), sampleToken[:6]) {
		t.Fatalf("printed %s and %s", want, want.Redacted())
	}
	for _, text := range []string{
		sampleInvite, "\ufeff  " + sampleInvite + "\r\n", `"` + sampleInvite + `"`, "“" + sampleInvite + "”.", "<" + sampleInvite + "/>",
		"Join me: `" + sampleInvite + "`", sampleInvite[:40] + "\r\n  " + sampleInvite[40:80] + "\u200b" + sampleInvite[80:],
		strings.ToUpper(sampleInvite),
	} {
		if got, err := ParseInvite(text); err != nil || got != want {
			t.Errorf("%q gave %v, %v", text, got, err)
		}
	}
	if token, err := ParseToken(" " + sampleToken); err != nil || !token.Equal(want.Token) || NewToken().Equal(NewToken()) {
		t.Errorf("tokens compare wrongly: %v", err)
	}
}

func TestBadInvitesNameTheCauseAndKeepTheSecret(t *testing.T) {
	change := func(old, replacement string) string { return strings.Replace(sampleInvite, old, replacement, 1) }
	for text, want := range map[string]string{
		"":                                 "not an invite",
		sampleInvite[:50]:                  "cut short",
		sampleInvite[:len(sampleInvite)-1]: "the token has 31 characters",
		change("aaaq", "aa1q"):             "the fingerprint has a character",
		change("/1/", "/2/"):               "version 2",
		change(":4000", ""):                "HOST:PORT",
		change("4000", "70000"):            "from 1 to 65535",
		change(sampleToken, "redacted"):    "taken out",
		strings.Repeat(sampleInvite, 50):   "the limit is 4096",
	} {
		_, err := ParseInvite(text)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), sampleToken[:8]) {
			t.Errorf("%.120q gave %v, want %q", text, err, want)
		}
	}
}

func FuzzParseInvite(f *testing.F) {
	f.Add(sampleInvite)
	f.Add("see 'ORRERY://host:1/1/" + sampleFingerprint + "\n/" + sampleToken + "'")
	f.Fuzz(func(t *testing.T, text string) {
		if invite, err := ParseInvite(text); err == nil {
			if again, err := ParseInvite(invite.String()); err != nil || again != invite {
				t.Fatalf("%q gave %v, and then %v, %v", text, invite, again, err)
			}
		}
	})
}

func TestReasonIsOneShortPrintableLine(t *testing.T) {
	reason := closed("\x1b[2J\nbad \xff"+strings.Repeat("é", 1000), true).Reason
	if len(reason) > maxReason || !strings.HasSuffix(reason, "é") || strings.ContainsFunc(reason, unicode.IsControl) {
		t.Fatalf("kept %q", reason)
	}
}
