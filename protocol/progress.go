package protocol

import "fmt"

// progress returns the function by which a call says that it still waits for the index.
// It notifies the client if that gave a token, and only of a count that has risen, as MCP requires.
func (c *call) progress() func(done, total int) {
	token, last := c.Params.Get("_meta").Get("progressToken"), -1
	_, isText := token.Text()
	isNumber := len(token) > 0 && (token[0] == '-' || '0' <= token[0] && token[0] <= '9')
	wanted := c.notify != nil && (isText || isNumber)
	return func(done, total int) {
		if c.waiting != nil {
			c.waiting()
		}
		if !wanted || done <= last {
			return
		}
		last = done
		message := fmt.Appendf(nil, `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":%s,"progress":%d`, token, done)
		if total > 0 {
			message = fmt.Appendf(message, `,"total":%d`, total)
		}
		c.notify(append(message, "}}"...))
	}
}
