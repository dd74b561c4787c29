//go:build js

// Package bridge carries bytes, JSON and promises between Go and JavaScript.
package bridge

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"stagelight/model"
)

var uint8Array = js.Global().Get("Uint8Array")

// Host returns the object through which the program's JavaScript serves it.
func Host() js.Value { return js.Global().Get("stagelightHost") }

// Export hands functions to the host, which waits for them.
func Export(functions map[string]func(args []js.Value) any) {
	exports := map[string]any{}
	for name, f := range functions {
		exports[name] = js.FuncOf(func(_ js.Value, args []js.Value) any { return f(args) })
	}
	Host().Call("started", exports)
}

// ToJS copies bytes into a new Uint8Array.
func ToJS(data []byte) js.Value {
	array := uint8Array.New(len(data))
	js.CopyBytesToJS(array, data)
	return array
}

// ToGo copies a Uint8Array, reusing the space of dst.
func ToGo(dst []byte, array js.Value) []byte {
	size := array.Length()
	if cap(dst) < size {
		dst = make([]byte, size)
	}
	return dst[:js.CopyBytesToGo(dst[:size], array)]
}

// Decode parses JSON text that the host wrote.
func Decode(text js.Value, into any) error {
	return json.Unmarshal([]byte(text.String()), into, jsontext.AllowInvalidUTF8(true))
}

// Answer runs f and returns JSON text: {"value": ...} or {"error": "..."}. A panic
// becomes an error too, since it would otherwise take every open document with it.
func Answer(f func() (any, error)) (text string) {
	encode := func(key string, v any) string {
		data, err := model.JSON(map[string]any{key: v})
		if err != nil {
			panic(err)
		}
		return string(data)
	}
	defer func() {
		if cause := recover(); cause != nil {
			text = encode("error", fmt.Sprint("internal error: ", cause))
		}
	}()
	value, err := f()
	if err != nil {
		return encode("error", err.Error())
	}
	return encode("value", value)
}

// Task makes work that blocks a function for [Export], which promises its [Answer].
func Task(f func(args []js.Value) (any, error)) func([]js.Value) any {
	return func(args []js.Value) any {
		executor := js.FuncOf(func(_ js.Value, settle []js.Value) any {
			go func() { settle[0].Invoke(Answer(func() (any, error) { return f(args) })) }()
			return nil
		})
		defer executor.Release()
		return js.Global().Get("Promise").New(executor)
	}
}

// Await blocks a goroutine until a promise settles.
func Await(promise js.Value) (value js.Value, err error) {
	settled := make(chan struct{})
	fulfil := js.FuncOf(func(_ js.Value, args []js.Value) any {
		value = args[0]
		close(settled)
		return nil
	})
	defer fulfil.Release()
	reject := js.FuncOf(func(_ js.Value, args []js.Value) any {
		err = errors.New(args[0].Get("message").String())
		close(settled)
		return nil
	})
	defer reject.Release()
	promise.Call("then", fulfil, reject)
	<-settled
	return value, err
}
