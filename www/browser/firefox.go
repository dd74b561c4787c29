package browser

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrNoFirefox is the error of [LaunchFirefox] where none is installed.
var ErrNoFirefox = errors.New("no Firefox found: install one (on Debian, apt-get install firefox-esr) or set FIREFOX to its path")

// A Firefox is a headless one with one tab. It is driven by WebDriver's commands over Marionette, which
// is built in: JSON on a socket, each message after its length and a colon.
type Firefox struct {
	process *exec.Cmd
	socket  net.Conn
	replies *bufio.Reader
}

// LaunchFirefox starts one with a new profile in a folder.
func LaunchFirefox(profile string) (*Firefox, error) {
	f := &Firefox{}
	for _, name := range []string{os.Getenv("FIREFOX"), "firefox-esr", "firefox"} {
		if path, err := exec.LookPath(name); err == nil && f.process == nil {
			f.process = exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", fmt.Sprint(Width, ",", Height))
		}
	}
	if f.process == nil {
		return nil, ErrNoFirefox
	}
	if err := errors.Join(os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("marionette.port", 0);`), 0o644), f.process.Start()); err != nil {
		return nil, err
	}
	err := f.connect(filepath.Join(profile, "MarionetteActivePort"))
	if err == nil {
		err = f.Send("NewSession", map[string]any{"timeouts": map[string]int{"script": 90_000}}, nil)
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// connect waits for the file in which Firefox names the port that it has taken.
func (f *Firefox) connect(portFile string) (err error) {
	for start := time.Now(); time.Since(start) < 90*time.Second; time.Sleep(50 * time.Millisecond) {
		if port, _ := os.ReadFile(portFile); len(port) > 0 {
			if f.socket, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port))); err != nil {
				return err
			}
			f.replies = bufio.NewReader(f.socket)
			return f.receive(new(any)) // its greeting
		}
	}
	return errors.New("the browser did not start")
}

func (f *Firefox) receive(into any) error {
	var size int64
	if _, err := fmt.Fscanf(f.replies, "%d:", &size); err != nil {
		return err
	}
	return json.UnmarshalRead(io.LimitReader(f.replies, size), into)
}

// Send carries out a WebDriver command, and decodes its value unless into is nil.
func (f *Firefox) Send(command string, parameters map[string]any, into any) error {
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.socket, "%d:%s", len(message), message)
	}
	var reply [4]jsontext.Value
	if err == nil {
		err = f.receive(&reply)
	}
	switch {
	case err != nil:
		return err
	case reply[2].Kind() != 'n':
		return fmt.Errorf("%s: %.400s", command, reply[2])
	case into == nil:
		return nil
	}
	return json.Unmarshal(reply[3], &struct {
		Value any `json:"value"`
	}{into})
}

// Eval decodes the value of an expression, which may use await, in the page's own realm.
func (f *Firefox) Eval(expression string, into any) error {
	var text string
	err := f.Send("ExecuteScript", map[string]any{"script": "return (async () => JSON.stringify((await (" + expression + ")) ?? null))()", "args": []any{}}, &text)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// Choose puts files into a file input.
func (f *Firefox) Choose(selector string, paths ...string) error {
	var element map[string]string
	err := f.Send("FindElement", map[string]any{"using": "css selector", "value": selector}, &element)
	for _, id := range element {
		err = f.Send("ElementSendKeys", map[string]any{"id": id, "text": strings.Join(paths, "\n")}, nil)
	}
	return err
}

// Screenshot returns the window's contents as PNG.
func (f *Firefox) Screenshot() ([]byte, error) {
	var text string
	if err := f.Send("TakeScreenshot", map[string]any{"full": false}, &text); err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(text)
}

// Close ends the browser.
func (f *Firefox) Close() {
	if f.socket != nil {
		_ = f.socket.Close()
	}
	_ = f.process.Process.Signal(os.Interrupt)
	timer := time.AfterFunc(5*time.Second, func() { _ = f.process.Process.Kill() })
	_ = f.process.Wait()
	timer.Stop()
}
