// Package sound reads sounds and mixes them. It touches no device, so a mix can be tested or written to a file.
//
// [Decode] reads a WAV or Ogg Vorbis file, and package synth makes a [Sound] from a formula. A game hands those to
// package play, which places them in the world. A program without play gives a [Mixer] its [Cue]s, and reads the mix.
package sound
