package guidance

import (
	"encoding/json"
	"sync"

	"cortexbuild.local/cortexbuild/artefacts"
)

// Memory keeps what is slow to find out. A server holds one, and a hook stores it between runs. The zero value is ready.
type Memory struct {
	Load func() []byte // gives what Encode last returned; it may be nil

	mu      sync.Mutex
	known   *known
	learned bool
}

// known is replaced a field at a time, and what a field refers to is never changed.
type known struct {
	Release   string            `json:"release"`
	Scopes    []scope           `json:"scopes"`
	Reads     artefacts.Reads   `json:"reads"`      // what Scopes was made from
	Renamed   map[string]string `json:"renamed"`    // the next name of each file that history was searched for; "" if it has none
	RenamedAt string            `json:"renamed_at"` // the commit, and the names, that Renamed is complete for
}

func (m *Memory) recall() known {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.known == nil {
		m.known = &known{}
		if m.Load == nil || json.Unmarshal(m.Load(), m.known) != nil || m.known.Release != artefacts.Version {
			m.known = &known{Release: artefacts.Version}
		}
	}
	return *m.known
}

// learn follows a recall.
func (m *Memory) learn(change func(*known)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change(m.known)
	m.learned = m.learned || len(m.known.Scopes)+len(m.known.Renamed) > 0
}

// Encode returns the memory for storing, or nil if it has learned nothing worth that.
func (m *Memory) Encode() []byte {
	m.mu.Lock()
	defer m.mu.Unlock()
	if !m.learned {
		return nil
	}
	content, _ := json.Marshal(m.known) // strings always encode
	return content
}
