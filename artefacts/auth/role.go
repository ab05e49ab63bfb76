package auth

import (
	"errors"
	"strings"
)

// A Role says what a caller may do. Each includes those below it, so roles compare with < and >=.
// The zero Role may do nothing.
type Role int

// The roles.
const (
	Viewer Role = 10 // calls tools that read
	Editor Role = 20 // also tools that write or use the network
	Admin  Role = 30 // also manages keys
)

var roleNames = map[Role]string{Viewer: "viewer", Editor: "editor", Admin: "admin"}

var errRole = errors.New("the role must be viewer, editor or admin")

// ParseRole reads a role's name, in any case. An unknown name is an error, never a default.
func ParseRole(name string) (Role, error) {
	for role, known := range roleNames {
		if strings.EqualFold(strings.TrimSpace(name), known) {
			return role, nil
		}
	}
	return 0, errRole
}

// String returns the role's name, or "none".
func (r Role) String() string {
	if name, ok := roleNames[r]; ok {
		return name
	}
	return "none"
}

// MarshalText makes JSON hold the name.
func (r Role) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText is ParseRole.
func (r *Role) UnmarshalText(text []byte) (err error) {
	*r, err = ParseRole(string(text))
	return err
}
