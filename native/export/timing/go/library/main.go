// This makes a shared library of a module, for "tune --lang go". A package with assembly cannot use cgo.
package main

import "C"

import (
	"sha1dc"
	"unsafe"
)

//export sha1scope_hash_each
func sha1scope_hash_each(id *C.char, data *byte, size uintptr, lengths *uint32, count uintptr, answers unsafe.Pointer) int64 {
	return sha1dc.HashEach(C.GoString(id), unsafe.Slice(data, size), unsafe.Slice(lengths, count),
		unsafe.Slice((*sha1dc.Answer)(answers), count))
}

func main() {}
