package pluginhost

import "fmt"

// Cache holds nothing in a browser.
type Cache struct{}

func newCache() *Cache { return &Cache{} }

type engine struct{}

func (*engine) close() {}

// Load fails in a browser, which has no plugin worker.
func (h *Host) Load(path string) error {
	return fmt.Errorf("plugin %s: a browser runs only plugins that are linked in", path)
}
