//go:build !offline

package httpd

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"time"

	"cortexbuild.local/cortexbuild/protocol/internal/httpd/access"
)

// A request is one HTTP request, the writer of its response, and what its log line will say.
type request struct {
	http.ResponseWriter
	in     *http.Request
	route  *route // nil if the path is unknown
	caller access.Caller
	began  time.Time

	status                int
	method, tool, outcome string

	later func() // work that goes on after the response, and then logs the request
}

func (r *request) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// header joins a repeated header's values, so that it equals none of them.
func (r *request) header(name string) string { return strings.Join(r.in.Header.Values(name), ", ") }

func (r *request) refuse(status int, why string) { http.Error(r, why, status) }

// refuseUnread does not wait for the body, as net/http would in order to use the connection again.
func (r *request) refuseUnread(status int, why string) {
	r.Header().Set("Connection", "close")
	r.refuse(status, why)
}

// log writes the request's one line. Apart from the caller's id it holds only the server's own words,
// because a client can put a secret anywhere: in a path, a query, or the name of a method or a tool.
func (r *request) log(to *slog.Logger) {
	status := cmp.Or(r.status, http.StatusOK)
	var route, role string
	if r.route != nil {
		route = r.route.path
		if slices.Contains(r.route.methods, r.in.Method) {
			route = r.in.Method + " " + route
		}
	}
	if r.caller.Role != 0 {
		role = r.caller.Role.String()
	}
	attrs := slices.DeleteFunc([]slog.Attr{
		slog.String("remote", r.in.RemoteAddr),
		slog.String("caller", cmp.Or(r.caller.ID, "anonymous")),
		slog.String("role", role),
		slog.String("route", route),
		slog.String("method", r.method),
		slog.String("tool", r.tool),
		slog.String("outcome", cmp.Or(r.outcome, strings.ReplaceAll(strings.ToLower(http.StatusText(status)), " ", "_"))),
	}, func(a slog.Attr) bool { return a.Value.String() == "" })
	attrs = append(attrs, slog.Int("status", status), slog.Float64("duration_ms", float64(time.Since(r.began).Microseconds())/1000))
	if r.caller.Fault != nil {
		attrs = append(attrs, slog.String("fault", r.caller.Fault.Error()))
	}
	to.LogAttrs(context.Background(), slog.LevelInfo, "request", attrs...)
}
