package browser

import (
	"encoding/base64"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// ErrMissing is the error of launching a browser that is not installed.
var ErrMissing = errors.New("the browser is not installed")

var capabilities = map[string]any{"timeouts": map[string]int{"script": 90_000}}

// A Driver is a browser with one tab that takes WebDriver's commands.
type Driver struct {
	send  func(command string, parameters map[string]any) (jsontext.Value, error)
	Close func()
}

// unless ends the browser if it could not be started.
func (d *Driver) unless(err error) (*Driver, error) {
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

// Send carries out a command, and decodes its value unless into is nil.
func (d *Driver) Send(command string, parameters map[string]any, into any) error {
	reply, err := d.send(command, parameters)
	if err != nil {
		return fmt.Errorf("%s: %w", command, err)
	}
	if into == nil {
		return nil
	}
	return json.Unmarshal(reply, &struct {
		Value any `json:"value"`
	}{into})
}

// Eval decodes the value of an expression, which may use await, in the page's own realm.
func (d *Driver) Eval(expression string, into any) error {
	var text string
	err := d.Send("ExecuteScript", map[string]any{"script": "return (async () => JSON.stringify((await (" + expression + ")) ?? null))()", "args": []any{}}, &text)
	if err != nil || into == nil {
		return err
	}
	return json.Unmarshal([]byte(text), into)
}

// Choose puts files into a file input.
func (d *Driver) Choose(selector string, paths ...string) error {
	var element map[string]string
	err := d.Send("FindElement", map[string]any{"using": "css selector", "value": selector}, &element)
	for _, id := range element {
		err = d.Send("ElementSendKeys", map[string]any{"id": id, "text": strings.Join(paths, "\n")}, nil)
	}
	return err
}

// Screenshot returns the window's contents as PNG.
func (d *Driver) Screenshot() ([]byte, error) {
	var text string
	if err := d.Send("TakeScreenshot", map[string]any{"full": false}, &text); err != nil {
		return nil, err
	}
	return base64.StdEncoding.DecodeString(text)
}

func end(process *exec.Cmd) {
	_ = process.Process.Signal(os.Interrupt)
	timer := time.AfterFunc(5*time.Second, func() { _ = process.Process.Kill() })
	_ = process.Wait()
	timer.Stop()
}
