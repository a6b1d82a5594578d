// Command client plays Orrery, and holds its tools.
package main

func main() { play.Main(view.Game()) }
