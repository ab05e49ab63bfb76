//go:build !offline

package connector

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
)

// readEvents passes on the data of each server-sent event, until the stream
// ends or each fails. Names and ids are ignored: the data says what an event is.
func readEvents(stream io.Reader, each func(data []byte) error) error {
	in := bufio.NewReader(stream)
	var line, data []byte
	var previous byte
	for total := 0; total <= maxStreamBytes; total++ {
		c, err := in.ReadByte()
		if err != nil && err != io.EOF {
			return fmt.Errorf("the stream broke off: %w", err)
		}
		ended, secondOfCRLF := err == io.EOF, previous == '\r' && c == '\n'
		previous = c
		if secondOfCRLF {
			continue
		}
		if !ended && c != '\r' && c != '\n' {
			if line = append(line, c); len(line)+len(data) > maxReplyBytes {
				return tooLarge("event", maxReplyBytes)
			}
			continue
		}
		if value, ok := bytes.CutPrefix(bytes.TrimPrefix(line, []byte("\ufeff")), []byte("data:")); ok {
			data = append(append(data, bytes.TrimPrefix(value, []byte(" "))...), '\n')
		}
		// Some servers omit the last blank line. An event that was cut short is not JSON, and fails later.
		if len(line) == 0 || ended {
			if len(bytes.TrimSpace(data)) > 0 {
				if err := each(data[:len(data)-1]); err != nil {
					return err
				}
			}
			data = nil
		}
		if ended {
			return nil
		}
		line = line[:0]
	}
	return tooLarge("stream", maxStreamBytes)
}
