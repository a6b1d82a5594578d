// Package speaker plays a mixer on the machine's audio device, and is silent where there is none.
//
// A desktop goes through Oto, which is what Ebitengine's package audio plays through. That package itself ends the
// game when the device is missing or lost. A browser goes straight to Web Audio, with a queue that follows the frame rate.
package speaker
