package replay

import "time"

// A server's recording holds its whole world now and then, so that any build can play on from there.
const (
	leastBetweenCheckpoints = 2 * time.Second
	maxBetweenCheckpoints   = time.Minute
	// framesPerCheckpoint is how many times a checkpoint's bytes are written before the next, within those times.
	framesPerCheckpoint = 2
)

// WantsCheckpoint reports whether one is due.
func (r *Recorder) WantsCheckpoint() bool {
	since := r.now - r.checkpointAt
	if since < leastBetweenCheckpoints || r.Err() != nil {
		return false
	}
	return since >= maxBetweenCheckpoints || r.file.size() >= r.nextCheckpoint.Load()
}

// Checkpoint stores a server's world as of the last frame. Another goroutine calls encode.
func (r *Recorder) Checkpoint(encode func() []byte) {
	r.Flush()
	r.checkpointAt = r.now
	r.work <- func() {
		saved := encode()
		if len(saved) > maxBlock { // which the reader would refuse
			return
		}
		block := r.archive.packer.pack(checkpointBlock, saved)
		r.file.write(block)
		r.nextCheckpoint.Store(r.file.size() + framesPerCheckpoint*int64(len(block)))
	}
}

// NearlyFull reports whether the file is so near to a limit that the recording should go on in another.
// With a size above zero, that is the limit in bytes.
func (r *Recorder) NearlyFull(size int64) bool {
	const margin = 1 << 30 // bytes: far more than can wait to be packed
	if size <= 0 {
		size = maxFile - margin
	}
	return r.file.size() >= size || r.total >= maxFrames-maxBatch
}
