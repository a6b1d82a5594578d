package app

import (
	"errors"

	"github.com/orrery/orrery/internal/tools/ui"
)

// upload is a bug report for the host, from when the player asks to send it until the server has answered.
type upload struct {
	bundle chan []byte
	result chan error
}

// SendToHost returns nil if no server takes bug reports. Otherwise it returns a function for
// another goroutine to call once, which sends a bundle and waits for the server's answer.
func (a *App) SendToHost() func(bundle []byte) error {
	if a.Session == nil || !a.Client.Offer().Reports {
		return nil
	}
	// With room in both, neither side ever waits for the other to be there.
	u := &upload{make(chan []byte, 1), make(chan error, 1)}
	a.uploads = append(a.uploads, u)
	return func(bundle []byte) error {
		u.bundle <- bundle
		return <-u.result
	}
}

func (a *App) tendUploads() {
	if a.Session == nil {
		return
	}
	for _, receipt := range a.Client.TakeReceipts() {
		var err error
		if receipt.Refusal != "" {
			err = errors.New(receipt.Refusal)
		}
		a.uploading.result <- err
		a.uploading = nil
	}
	for i, u := range a.uploads {
		if a.uploading != nil || len(u.bundle) == 0 {
			continue
		}
		a.uploads = append(a.uploads[:i], a.uploads[i+1:]...)
		if err := a.Client.SendReport(<-u.bundle); err != nil {
			u.result <- err
		} else {
			a.uploading = u
		}
		return
	}
}

// failUploads is called as a connection ends.
func (a *App) failUploads() {
	if a.uploading != nil {
		a.uploads = append(a.uploads, a.uploading)
	}
	for _, u := range a.uploads {
		u.result <- errors.New("the connection ended first")
	}
	a.uploads, a.uploading = nil, nil
}

func (a *App) drawUpload() {
	if share, sending := a.Client.ReportSent(); sending {
		a.Kit.Panel("upload", ui.Foot, 260, func(p *ui.Panel) {
			p.Text(ui.Body(ui.Faint), "Sending your bug report to the host")
			p.Bar(share, ui.Sky)
		})
	}
}
