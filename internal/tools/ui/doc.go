// Package ui is a small immediate-mode widget kit, and the overlays built on it.
//
// Each drawn frame, call Kit.Begin, then Kit.Panel for each panel, then Kit.End.
// The kit docks panels so that none overlaps another, and one that does not fit scrolls.
package ui
