//go:build !js

package command

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/orrery/orrery/internal/engine/client"
	"github.com/orrery/orrery/internal/tools/app"
)

// runWithSound is app.Run, and writes what is heard to a file unless its path is empty.
func runWithSound(ctx context.Context, options app.Options, path string) (client.Stats, error) {
	if path == "" {
		return app.Run(ctx, options)
	}
	file, err := os.Create(path)
	if err != nil {
		return client.Stats{}, fmt.Errorf("cannot write the sound: %w", err)
	}
	options.Sound = file
	stats, err := app.Run(ctx, options)
	return stats, errors.Join(err, file.Close())
}
