// Command floor answers from canned bytes and parses nothing, which shows what the pipes and the client cost.
// Its argument is the payload's file.
package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
)

func main() {
	payload, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	text, _ := json.Marshal(string(payload)) // every string can be encoded
	result := fmt.Appendf(nil, `,"result":{"content":[{"type":"text","text":%s}],"structuredContent":%s}}`+"\n", text, payload)
	in, out := bufio.NewReader(os.Stdin), bufio.NewWriterSize(os.Stdout, 64<<10)
	for {
		line, err := in.ReadSlice('\n')
		if err != nil {
			return
		}
		// The client writes the id before the method, so a request starts as its reply must.
		if head, _, _ := bytes.Cut(line, []byte(`,"method"`)); bytes.Contains(head, []byte(`"id"`)) {
			out.Write(head)
			out.Write(result)
		}
		if in.Buffered() == 0 {
			out.Flush()
		}
	}
}
