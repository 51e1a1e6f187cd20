// A user's go-git program. It prints the type of its SHA-1, and the id of each object in a pack.
package main

import (
	"crypto"
	"fmt"
	"os"

	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/hash"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func main() {
	fmt.Printf("%T\n", hash.New(crypto.SHA1))
	index := new(idxfile.Writer)
	must(must(packfile.NewParser(packfile.NewScanner(must(os.Open(os.Args[1]))), index)).Parse())
	entries := must(must(index.Index()).Entries())
	for entry, err := entries.Next(); err == nil; entry, err = entries.Next() {
		fmt.Println(entry.Hash)
	}
}
