//go:build !offline

package oauth

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

const (
	fetchTimeout = 10 * time.Second // for the metadata and the keys together
	maxRedirects = 3                // enough for a moved path and a final slash
)

var client = &http.Client{CheckRedirect: func(next *http.Request, via []*http.Request) error {
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host {
		return errors.New("a redirect to another origin is not followed")
	}
	if len(via) > maxRedirects {
		return fmt.Errorf("more than %d redirects", maxRedirects)
	}
	return nil
}}

// checkURL's errors continue a sentence. They leave the address out, as it may hold a password.
func checkURL(address string) error {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.User != nil {
		return errors.New("must be a URL such as https://login.example.com, with no user or password")
	}
	ip, _ := netip.ParseAddr(u.Hostname()) // a name gives the zero address, which is not loopback
	loopback := ip.IsLoopback() || strings.EqualFold(u.Hostname(), "localhost")
	if u.Scheme == "https" || u.Scheme == "http" && loopback {
		return nil
	}
	return errors.New("must use https; http is allowed only on loopback")
}

func fetchKeys(issuer, jwks string) (keys []key, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), fetchTimeout)
	defer cancel()
	if jwks == "" {
		if jwks, err = discover(ctx, issuer); err != nil {
			return nil, err
		}
	}
	text, err := get(ctx, jwks)
	if err != nil {
		return nil, err
	}
	return parseKeys(jwks, text)
}

// discover returns the address of the issuer's keys. RFC 8414 puts the
// well-known name before the issuer's path, and OpenID Connect after it. These
// are the places, and the order, in which MCP has its clients look.
func discover(ctx context.Context, issuer string) (string, error) {
	u, err := url.Parse(issuer)
	if err != nil {
		return "", err
	}
	origin, path := u.Scheme+"://"+u.Host, strings.TrimSuffix(u.EscapedPath(), "/")
	var causes []string
	for _, address := range slices.Compact([]string{
		origin + "/.well-known/oauth-authorization-server" + path,
		origin + "/.well-known/openid-configuration" + path,
		origin + path + "/.well-known/openid-configuration",
	}) {
		jwks, err := readMetadata(ctx, address, issuer)
		if err == nil {
			return jwks, nil
		}
		causes = append(causes, err.Error())
	}
	return "", fmt.Errorf("%s; check --issuer, or name its keys with --jwks", strings.Join(causes, "; "))
}

func readMetadata(ctx context.Context, address, issuer string) (jwks string, err error) {
	text, err := get(ctx, address)
	if err != nil {
		return "", err
	}
	var metadata struct {
		Issuer string `json:"issuer"`
		JWKS   string `json:"jwks_uri"`
	}
	if json.Unmarshal(text, &metadata) != nil {
		return "", fmt.Errorf("%s is not JSON metadata", address)
	}
	if !sameURL(metadata.Issuer, issuer) {
		return "", fmt.Errorf("%s describes another issuer, %.200q", address, metadata.Issuer)
	}
	if err := checkURL(metadata.JWKS); err != nil {
		return "", fmt.Errorf("%s: jwks_uri %w", address, err)
	}
	// The loopback exception is the operator's to use, not a distant issuer's.
	if strings.HasPrefix(address, "https:") && !strings.HasPrefix(metadata.JWKS, "https:") {
		return "", fmt.Errorf("%s: jwks_uri must use https, as the issuer does", address)
	}
	return metadata.JWKS, nil
}

func get(ctx context.Context, address string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d", address, response.StatusCode)
	}
	return readDocument(address, response.Body)
}
