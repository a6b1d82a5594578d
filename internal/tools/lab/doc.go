// Package lab shows why a picture shakes, by drawing one stage in every mode
// and measuring each against exact arithmetic.
//
// Add [Tool] to an app's tools. It makes a [Lab] when the lab is opened and lets
// go of it when it is closed, so a closed lab costs nothing.
package lab
