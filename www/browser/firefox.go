package browser

import (
	"bufio"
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

// A firefox is a headless one with one tab. It is driven by WebDriver's commands over Marionette, which
// is built in: JSON on a socket, each message after its length and a colon.
type firefox struct {
	process *exec.Cmd
	socket  net.Conn
	replies *bufio.Reader
}

// LaunchFirefox starts one with a new profile in a folder.
func LaunchFirefox(profile string) (*Driver, error) {
	f := &firefox{}
	for _, name := range []string{os.Getenv("FIREFOX"), "firefox-esr", "firefox"} {
		if path, err := exec.LookPath(name); err == nil && f.process == nil {
			f.process = exec.Command(path, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size", fmt.Sprint(Width, ",", Height))
		}
	}
	if f.process == nil {
		return nil, fmt.Errorf("%w: on Debian, apt-get install firefox-esr, or set FIREFOX to its path", ErrMissing)
	}
	if err := errors.Join(os.WriteFile(filepath.Join(profile, "user.js"), []byte(`user_pref("marionette.port", 0);`), 0o644), f.process.Start()); err != nil {
		return nil, err
	}
	d, err := &Driver{f.send, f.close}, f.connect(filepath.Join(profile, "MarionetteActivePort"))
	if err == nil {
		err = d.Send("NewSession", capabilities, nil)
	}
	return d.unless(err)
}

// connect waits for the file in which Firefox names the port that it has taken.
func (f *firefox) connect(portFile string) (err error) {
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

func (f *firefox) receive(into any) error {
	var size int64
	if _, err := fmt.Fscanf(f.replies, "%d:", &size); err != nil {
		return err
	}
	return json.UnmarshalRead(io.LimitReader(f.replies, size), into)
}

func (f *firefox) send(command string, parameters map[string]any) (jsontext.Value, error) {
	message, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	if err == nil {
		_, err = fmt.Fprintf(f.socket, "%d:%s", len(message), message)
	}
	var reply [4]jsontext.Value
	if err == nil {
		err = f.receive(&reply)
	}
	if err == nil && reply[2].Kind() != 'n' {
		err = fmt.Errorf("%.400s", reply[2])
	}
	return reply[3], err
}

func (f *firefox) close() {
	if f.socket != nil {
		_ = f.socket.Close()
	}
	end(f.process)
}
