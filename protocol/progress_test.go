package protocol

import (
	"io"
	"strings"
	"testing"
	"testing/synctest"

	"cortexbuild.local/cortexbuild/tools"
)

func TestCallsThatWaitForTheIndexSendProgressAndHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		release := make(chan struct{})
		slow := tools.Define(tools.Tool{Name: "slow", Toolset: "code", Effect: tools.Read},
			func(req *tools.Request, _ struct{}) (struct{}, tools.Guidance, error) {
				for _, done := range []int{0, 0, 7, 5} {
					req.Progress()(done, 9)
				}
				<-release
				return struct{}{}, tools.Guidance{}, nil
			})
		say := converse(t, newServer(t, nil, nil, io.Discard, slow, actor("act", tools.Read, nil)))
		const notice = `{"jsonrpc":"2.0","method":"notifications/progress","params":{"progressToken":"t","progress":`
		if got := say(request(0, "tools/call", `"name":"slow","_meta":{"progressToken":"t"}`)); got != notice+`0,"total":9}}`+"\n"+notice+`7,"total":9}}`+"\n" {
			t.Errorf("with a token: %s", got)
		}
		for id := range 3 * workers {
			if got := say(request(1+id, "tools/call", `"name":"slow","_meta":{"progressToken":null}`)); got != "" {
				t.Errorf("without a token: %s", got)
			}
		}
		if got := say(request(99, "tools/call", `"name":"act"`)); !strings.Contains(got, `"id":99,"result"`) {
			t.Errorf("another call gets %q", got)
		}
		close(release)
		if got := strings.Count(say(""), `"result"`); got != 1+3*workers {
			t.Errorf("%d of the waiting calls were answered", got)
		}
	})
}
