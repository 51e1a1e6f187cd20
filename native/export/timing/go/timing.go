package sha1dc

// Answer is as in native/timing/trial.cc.
type Answer struct {
	digest   [Size]byte
	attacked bool
}

// HashEach is sha1scope_hash_each of that file. It does for each message what Sum does.
func HashEach(id string, data []byte, lengths []uint32, answers []Answer) (tailEntries int64) {
	for i := range kernels {
		if kernels[i].id != id || !kernels[i].canRun {
			continue
		}
		for at, length := range lengths {
			d := begin(&kernels[i])
			d.Write(data[:length])
			answers[at].digest, answers[at].attacked = d.finish()
			tailEntries += int64(d.tailEntries)
			data = data[length:]
		}
		return tailEntries
	}
	return -1
}
