// Package abi is the protocol between a plugin and its host. A plugin has no need of it: import package
// plugin instead.
//
//   - To carry messages: [Guest] and [Host].
//   - To build one: [Begin], [Put] and [PutString].
//   - To take one apart: [NewReader], [Take] and [Reader.Text].
//
// A message is an [Op] and then its fields. A plain value travels as its memory, and a string as its length
// and its bytes. The same messages pass whether the plugin is linked in or runs in a worker.
package abi
