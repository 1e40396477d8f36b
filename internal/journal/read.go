package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
)

// Read calls visit for each event from offset on, and returns the offset after
// the last whole line. A journal that does not exist is empty, and a damaged
// line is passed over. Unless keep is nil, only the lines that it accepts are
// decoded, which is most of the cost.
func Read(path string, offset int64, keep func(line []byte) bool, visit func(Event)) (int64, error) {
	return Lines(path, offset, func(line []byte) {
		var e Event
		if (keep == nil || keep(line)) && json.Unmarshal(line, &e) == nil {
			visit(e)
		}
	})
}

// Lines is Read for the lines as they are, each of which is valid until the next.
func Lines(path string, offset int64, visit func(line []byte)) (int64, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return offset, err
	}
	defer f.Close()
	r := bufio.NewReaderSize(io.NewSectionReader(f, offset, 1<<62), 64<<10)
	for {
		line, err := r.ReadSlice('\n')
		if errors.Is(err, bufio.ErrBufferFull) {
			var rest []byte
			line = bytes.Clone(line)
			rest, err = r.ReadBytes('\n')
			line = append(line, rest...)
		}
		if errors.Is(err, io.EOF) {
			return offset, nil
		}
		if err != nil {
			return offset, err
		}
		offset += int64(len(line))
		visit(line)
	}
}
