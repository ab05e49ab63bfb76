//go:build !offline

package access

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/artefacts/auth"
)

const (
	keysRoute     = "/admin/keys"
	maxKeyRequest = 4 << 10 // bytes; ample for a name, a role and an expiry
)

// ServeKeys answers GET and POST of /admin/keys, and DELETE of /admin/keys/{id}. It checks neither
// the route nor the credential: call it only for one of those, and for a caller who is an admin.
func (c *Control) ServeKeys(w http.ResponseWriter, r *http.Request) {
	switch {
	case c.keys == nil:
		fail(w, http.StatusNotFound, "not_found", "this server has no key file; start it with --keys FILE")
	case r.Method == http.MethodPost:
		c.createKey(w, r)
	case r.Method == http.MethodDelete:
		c.revokeKey(w, strings.Trim(strings.TrimPrefix(r.URL.Path, keysRoute), "/"))
	default:
		c.listKeys(w)
	}
}

func (c *Control) listKeys(w http.ResponseWriter) {
	keys, err := c.keys.List()
	if err != nil {
		keyFailure(w, err)
		return
	}
	reply(w, http.StatusOK, map[string][]auth.Key{"keys": keys})
}

func (c *Control) revokeKey(w http.ResponseWriter, id string) {
	if err := c.keys.Revoke(id, time.Now()); err != nil {
		keyFailure(w, err)
		return
	}
	w.WriteHeader(http.StatusNoContent)
}

type keyRequest struct {
	Name    string    `json:"name"`
	Role    auth.Role `json:"role"`
	Expires string    `json:"expires"`
}

func (c *Control) createKey(w http.ResponseWriter, r *http.Request) {
	request, lifetime, err := readKeyRequest(http.MaxBytesReader(w, r.Body, maxKeyRequest))
	if errors.As(err, new(*http.MaxBytesError)) {
		fail(w, http.StatusRequestEntityTooLarge, "invalid_request", fmt.Sprintf("the body is over the limit of %d bytes", maxKeyRequest))
		return
	} else if err != nil {
		fail(w, http.StatusBadRequest, "invalid_request", err.Error()+`; send {"name": "ci", "role": "viewer", "expires": "30d"}`)
		return
	}
	key, secret, err := c.keys.Create(request.Name, request.Role, lifetime, time.Now())
	if err != nil {
		keyFailure(w, err)
		return
	}
	w.Header().Set("Location", keysRoute+"/"+key.ID)
	reply(w, http.StatusCreated, auth.NewKey{Key: key, Secret: secret})
}

// readKeyRequest refuses unknown fields: a misspelt "expires" must not make a key that lasts for ever.
func readKeyRequest(body io.Reader) (keyRequest, time.Duration, error) {
	request := keyRequest{Role: auth.Viewer, Expires: "never"}
	decoder := json.NewDecoder(body)
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return request, 0, fmt.Errorf("cannot read the body: %w", err)
	}
	if _, err := decoder.Token(); err != io.EOF {
		return request, 0, errors.Join(errors.New("the body must be one JSON object"), err)
	}
	lifetime, err := auth.ParseExpiry(request.Expires)
	return request, lifetime, err
}

func keyFailure(w http.ResponseWriter, err error) {
	switch {
	case errors.Is(err, auth.ErrUnknownKey):
		fail(w, http.StatusNotFound, "not_found", "no key has that id; GET "+keysRoute+" lists them")
	case errors.Is(err, auth.ErrNotCreated):
		fail(w, http.StatusBadRequest, "invalid_request", err.Error())
	default:
		fail(w, http.StatusServiceUnavailable, "temporarily_unavailable", err.Error())
	}
}
