package sha1dc

// These tests give the data of witnesses.txt, which explains its lines, to every kernel that the CPU
// can run.

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"encoding/hex"
	"slices"
	"strings"
	"testing"
)

//go:embed testdata/witnesses.txt
var witnesses string

// rows returns the fields of each line of this kind.
func rows(t *testing.T, kind string) (found [][][]byte) {
	for _, line := range strings.Split(witnesses, "\n") {
		if rest, ok := strings.CutPrefix(line, kind+" "); ok {
			var row [][]byte
			for _, field := range strings.Fields(rest) {
				decoded, _ := hex.DecodeString(field)
				row = append(row, decoded)
			}
			found = append(found, row)
		}
	}
	if found == nil {
		t.Fatalf("there is no line of the kind %s", kind)
	}
	return found
}

func allBlocks(t *testing.T) (data []byte) {
	for _, row := range rows(t, "block") {
		data = append(data, row[0]...)
	}
	return data
}

func chainingOf(b []byte) (words [5]uint32) {
	for i := range words {
		words[i] = binary.BigEndian.Uint32(b[4*i:])
	}
	return words
}

func eachKernel(t *testing.T, test func(t *testing.T, k *kernel)) {
	for i, k := range kernels {
		t.Run(k.id, func(t *testing.T) {
			if !k.canRun {
				t.Skip("this CPU cannot run it")
			}
			test(t, &kernels[i])
		})
	}
}

func TestEveryBlockGetsItsMaskWhereverItIsInAScan(t *testing.T) {
	expected, data := rows(t, "block"), allBlocks(t)
	eachKernel(t, func(t *testing.T, k *kernel) {
		for _, most := range []int{1, 2, 3, 40} {
			masks := make([]uint32, len(expected))
			for at := 0; at < len(data); {
				pool := make([]slot, 16)
				done := k.scan(new([5]uint32), data[at:min(len(data), at+most*BlockSize)], pool)
				for _, s := range pool {
					masks[(at+s.offset)/BlockSize] |= k.survivors(&s)
				}
				at += done
			}
			for i, row := range expected {
				if masks[i] != binary.BigEndian.Uint32(row[1]) {
					t.Fatalf("block %x has the mask %x, not %08x", row[0], row[1], masks[i])
				}
			}
		}
	})
}

func TestAPlantedAttackIsFoundForEveryDVAndNotOnceABitIsChanged(t *testing.T) {
	eachKernel(t, func(t *testing.T, k *kernel) {
		for at, row := range rows(t, "planted") {
			for wrong := range 6 {
				d := digest{kernel: k, chaining: chainingOf(row[1])}
				output, pool := chainingOf(row[2]), make([]slot, 2)
				if wrong < 5 {
					output[wrong] ^= 1 << (at % 32)
				}
				blocks := slices.Concat(row[0], make([]byte, BlockSize))
				done := k.scan(&d.chaining, blocks, pool)
				for i, word := range output {
					*pool[0].at(atOutput + i) = word
				}
				done = d.settle(blocks[:done], pool)
				for range 2 {
					compress(&output, (*[BlockSize]byte)(blocks), &pool[0])
				}
				if d.attacked != (wrong == 5) || d.attacked && (done != BlockSize || d.chaining != output) {
					t.Errorf("row %d, case %d: attacked is %v after %d bytes", at, wrong, d.attacked, done)
				}
			}
		}
	})
}

func TestDigestsVerdictsAndSafeHashesAreRightHoweverTheInputIsSplit(t *testing.T) {
	blocks := allBlocks(t)
	eachKernel(t, func(t *testing.T, k *kernel) {
		for kind, attacked := range map[string]bool{"sound": false, "attacked": true} {
			for _, row := range rows(t, kind) {
				message := append(slices.Concat(row[2:]...), blocks[:binary.BigEndian.Uint32(row[0])]...)
				expect := func(sum []byte, found bool) {
					if !bytes.Equal(sum, row[1]) || found != attacked {
						t.Fatalf("%d bytes give %x and %v, not %x", len(message), sum, found, row[1])
					}
				}
				sum, found := Sum(message)
				expect(sum[:], found)
				for _, size := range []int{1, 7, 63, 64, 65, 128, 192, 320, 576, 640, 1000, 1 << 30} {
					d := begin(k)
					for at := 0; at < len(message); at += size {
						d.Write(message[at:min(len(message), at+size)])
						if size >= 320 {
							// Neither a sum nor a trip through the marshalled state changes anything.
							d.Sum(nil)
							state, _ := d.MarshalBinary()
							d = begin(k)
							if d.UnmarshalBinary(state[1:]) == nil || d.UnmarshalBinary(state) != nil {
								t.Fatal("only a whole state should be taken")
							}
						}
					}
					expect(d.CollisionResistantSum(nil))
					expect(d.Sum(nil), attacked)
				}
			}
		}
	})
}

func TestADigestAllocatesNothing(t *testing.T) {
	data, h, out := allBlocks(t), New().(Hash), make([]byte, 0, Size)
	allocations := testing.AllocsPerRun(3, func() {
		Sum(data)
		h.Reset()
		h.Write(data)
		h.Sum(out)
	})
	if allocations != 0 {
		t.Errorf("it allocates %v times", allocations)
	}
}
