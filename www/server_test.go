package www_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// A host serves the site under a sub-path, with no types and no headers, and other paths by extra.
type host struct {
	*httptest.Server
	mutex    sync.Mutex
	requests []*http.Request
	bytes    int
	extra    map[string]http.HandlerFunc
}

func serve(t *testing.T, extra map[string]http.HandlerFunc) *host {
	h := &host{extra: extra}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name, _ := strings.CutPrefix(r.URL.Path, "/some/where/")
		data, err := os.ReadFile(filepath.Join("../dist/site", filepath.Base(name)))
		h.mutex.Lock()
		handler := h.extra[name]
		h.requests, h.bytes = append(h.requests, r), h.bytes+len(data)
		h.mutex.Unlock()
		if strings.HasSuffix(name, ".js") { // a service worker needs its type
			w.Header().Set("Content-Type", "text/javascript")
		}
		if handler != nil {
			handler(w, r)
		} else if err != nil {
			http.NotFound(w, r)
		} else {
			_, _ = w.Write(data)
		}
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *host) url(name string) string { return h.URL + "/some/where/" + name }

func (h *host) set(name string, handler http.HandlerFunc) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.extra[name] = handler
}

// asked returns the requests whose paths hold a text.
func (h *host) asked(part string) (found []*http.Request) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	for _, r := range h.requests {
		if strings.Contains(r.URL.Path, part) {
			found = append(found, r)
		}
	}
	return found
}

// answer returns a handler that sends a body, and headers given as names and values in turn.
func answer[T string | []byte](body T, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		_, _ = w.Write([]byte(body))
	}
}
