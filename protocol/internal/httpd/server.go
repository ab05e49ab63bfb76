//go:build !offline

// Package httpd serves MCP over HTTP, to a team.
//
// Begin with routes.go, which is the whole surface and what each request passes on its way in. streamable.go and
// sse.go are the two transports; exchange.go takes their messages to the dispatcher in package protocol. This file
// listens and drains, origin.go keeps web pages out, limits.go bounds the work, request.go writes the log, and package
// access says who is calling.
package httpd

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"

	"cortexbuild.local/cortexbuild/protocol"
	"cortexbuild.local/cortexbuild/protocol/internal/httpd/access"
)

// Config describes one server.
type Config struct {
	Addr            string   // HOST:PORT
	TLSCert, TLSKey string   // PEM files; both or neither
	Origins         []string // admitted besides loopback

	MCP    *protocol.Server
	Access *access.Control
	// Guarded reports whether credentials are demanded. Once it has said so it is not asked again,
	// so nothing that happens later can open the server.
	Guarded func() bool

	Log io.Writer
}

type server struct {
	Config
	limits
	log      *slog.Logger
	origins  origins
	locked   atomic.Bool
	requests quota
	streams  quota
	open     sync.Map      // each *stream, by its session id
	draining chan struct{} // closed when the server begins to stop
}

// Serve listens until ctx ends, and then finishes the calls in flight.
func Serve(ctx context.Context, config Config) error {
	s, err := newServer(config, defaultLimits)
	if err != nil {
		return err
	}
	listener, err := s.listen()
	if err != nil {
		return err
	}
	return s.serve(ctx, listener)
}

func newServer(config Config, l limits) (*server, error) {
	origins, err := parseOrigins(config.Origins)
	return &server{
		Config:   config,
		limits:   l,
		log:      slog.New(slog.NewJSONHandler(config.Log, nil)),
		origins:  origins,
		requests: quota{what: "requests in flight", total: l.maxRequests, each: l.maxRequestsEach},
		streams:  quota{what: "open streams", total: l.maxStreams, each: l.maxStreamsEach},
		draining: make(chan struct{}),
	}, err
}

func (s *server) guarded() bool {
	if !s.locked.Load() && s.Guarded() {
		s.locked.Store(true)
	}
	return s.locked.Load()
}

// listen checks every setting before it opens the socket.
func (s *server) listen() (net.Listener, error) {
	// Resolve once, so that the address which is checked is the one which is bound.
	addr, err := net.ResolveTCPAddr("tcp", s.Addr)
	if err != nil {
		return nil, fmt.Errorf("--http: %w; give HOST:PORT, such as 127.0.0.1:8080", err)
	}
	s.origins.local = addr.IP.IsLoopback()
	if !s.guarded() && !s.origins.local {
		return nil, fmt.Errorf("--http %s reaches beyond loopback, and access control is off; add --auth, or listen on 127.0.0.1:%d", s.Addr, addr.Port)
	}
	var secure *tls.Config
	if s.TLSCert != "" || s.TLSKey != "" {
		pair, err := tls.LoadX509KeyPair(s.TLSCert, s.TLSKey)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert %s with --tls-key %s: %w; give a PEM certificate and its key", s.TLSCert, s.TLSKey, err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	listener, err := net.ListenTCP("tcp", addr)
	if err != nil {
		return nil, fmt.Errorf("--http: %w; choose another address, or port 0 for any free port", err)
	}
	if secure != nil {
		fmt.Fprintf(s.Log, "listening on https://%s\n", listener.Addr())
		return tls.NewListener(listener, secure), nil
	}
	fmt.Fprintf(s.Log, "listening on http://%s\n", listener.Addr())
	if !s.origins.local {
		s.log.Warn("credentials cross the network in clear text; use --tls-cert and --tls-key, or a proxy that ends TLS")
	}
	return listener, nil
}

func (s *server) serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler:           s,
		ErrorLog:          slog.NewLogLogger(s.log.Handler(), slog.LevelWarn),
		MaxHeaderBytes:    s.maxHeader,
		ReadHeaderTimeout: s.headerTime,
		ReadTimeout:       s.readTime,
		WriteTimeout:      s.readTime + s.callTime + s.writeTime,
		IdleTimeout:       s.idleTime,
	}
	defer web.Close()
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	close(s.draining)
	ctx, cancel := context.WithTimeout(context.Background(), s.callTime+s.writeTime)
	defer cancel()
	if web.Shutdown(ctx) != nil {
		return errors.New("stopped with requests unfinished: their clients were too slow to send or to read")
	}
	return nil
}
