package browser

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// routes are WebDriver's requests for the commands, as Marionette names them.
var routes = map[string]string{
	"NewSession": "POST ", "DeleteSession": "DELETE ", "SetWindowRect": "POST /window/rect", "Navigate": "POST /url", "ExecuteScript": "POST /execute/sync",
	"FindElement": "POST /element", "ElementSendKeys": "POST /element/ID/value", "PerformActions": "POST /actions", "TakeScreenshot": "GET /screenshot",
}

// A webKit is a session of WebKitGTK, which has Safari's engine.
type webKit struct{ session string }

// LaunchWebKit starts one on a display of its own, with its data in a folder.
func LaunchWebKit(profile string) (*Driver, error) {
	for _, program := range []string{"WebKitWebDriver", "Xvfb"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("%w: on Debian, apt-get install webkit2gtk-driver xvfb", ErrMissing)
		}
	}
	screen := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", fmt.Sprintf("%dx%dx24", Width, Height))
	said, err := screen.StdoutPipe()
	if err == nil {
		err = screen.Start()
	}
	if err != nil {
		return nil, err
	}
	var display string
	_, _ = fmt.Fscanln(said, &display)
	port, err := freePort()
	driver := exec.Command("WebKitWebDriver", fmt.Sprint("--port=", port))
	if driver.Env = append(os.Environ(), "DISPLAY=:"+display, "HOME="+profile); err == nil {
		err = driver.Start()
	}
	if err != nil {
		end(screen)
		return nil, err
	}
	w := &webKit{fmt.Sprintf("http://127.0.0.1:%d/session", port)}
	d := &Driver{w.send, func() {
		_, _ = w.send("DeleteSession", nil)
		end(driver)
		end(screen)
	}}
	var session struct {
		ID string `json:"sessionId"`
	}
	for start := time.Now(); session.ID == "" && time.Since(start) < 30*time.Second; time.Sleep(100 * time.Millisecond) {
		err = d.Send("NewSession", map[string]any{"capabilities": map[string]any{"alwaysMatch": capabilities}}, &session)
	}
	if w.session += "/" + session.ID; err == nil {
		err = d.Send("SetWindowRect", map[string]any{"width": Width, "height": Height}, nil)
	}
	return d.unless(err)
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (w *webKit) send(command string, parameters map[string]any) (reply jsontext.Value, err error) {
	method, path, _ := strings.Cut(strings.Replace(routes[command], "ID", fmt.Sprint(parameters["id"]), 1), " ")
	body, err := json.Marshal(parameters)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequest(method, w.session+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if err = json.UnmarshalRead(response.Body, &reply); err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%.400s", reply)
	}
	return reply, err
}
