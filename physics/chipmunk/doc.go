// Package chipmunk runs physics scenes on the C library Chipmunk2D.
//
// Call [New] for the engine, and use it as any other [physics.Engine]. It needs
// cgo, the library and the build tag chipmunk. In any other build New returns
// an error that says so.
//
// Its scenes do not rewind and have no continuous collision.
package chipmunk
