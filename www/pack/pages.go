package main

import (
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"stagelight/model"
	"stagelight/www/samples"
)

// buildPages returns the site and the single file, by path within dist.
func buildPages(assets []asset, notices []byte) (map[string][]byte, error) {
	urls := map[string]string{}
	var inline strings.Builder
	for _, a := range assets {
		urls[a.name] = a.path()
		fmt.Fprintf(&inline, "<script type=\"application/octet-stream\" id=\"asset:%s\">%s</script>\n", a.name, base64.StdEncoding.EncodeToString(a.data))
	}
	script, scriptErr := buildScript(urls)
	style, styleErr := bundle("www/css/main.css", "", nil)
	template, templateErr := os.ReadFile("www/index.html")
	if err := errors.Join(scriptErr, styleErr, templateErr); err != nil {
		return nil, err
	}
	page := strings.NewReplacer(
		"<!-- policy -->", `<meta http-equiv="Content-Security-Policy" content="`+policy(script, style)+`">`,
		"<!-- style -->", "<style>"+style+"</style>",
		"<!-- version -->", version,
		"<!-- licences -->", html.EscapeString(string(notices)),
		"<!-- script -->", "<script>"+script+"</script>",
	).Replace(string(template))
	// The page leaves out its end tags, as HTML allows, so that assets and saved files can simply follow.
	files := map[string][]byte{"stagelight.html": []byte(page + inline.String())}
	site, err := buildSite([]byte(page), assets)
	for name, data := range site {
		files["site/"+name] = data
	}
	return files, err
}

// policy lets the page run its own code and fetch what the user names, and nothing else.
func policy(script, style string) string {
	hash := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	return "default-src 'none'; script-src " + hash(script) + " 'wasm-unsafe-eval'; style-src " + hash(style) +
		"; worker-src blob: 'self'; img-src data:; connect-src http: https: data: blob:; base-uri 'none'; form-action 'none'"
}

// buildScript returns the page's script, which holds the worker's.
func buildScript(urls map[string]string) (string, error) {
	root, err := goTool(nil, "env", "GOROOT")
	if err != nil {
		return "", err
	}
	runtime, err := bundle(filepath.Join(root, "lib", "wasm", "wasm_exec.js"), "", nil)
	if err != nil {
		return "", err
	}
	worker, err := bundle("www/js/worker.js", runtime, nil)
	if err != nil {
		return "", err
	}
	build, err := model.JSON(map[string]any{"worker": worker, "assets": urls, "samples": samples.All})
	if err != nil {
		return "", err
	}
	return bundle("www/js/main.js", runtime, map[string]string{"BUILD": string(build)})
}

// bundle joins a file and its imports into text that is safe inside a script or style element.
func bundle(entry, prefix string, define map[string]string) (string, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Format: api.FormatIIFE, Define: define, Banner: map[string]string{"js": prefix},
		MinifyWhitespace: true, MinifySyntax: true, MinifyIdentifiers: true, LogLevel: api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return "", fmt.Errorf("%s: %s", entry, result.Errors[0].Text)
	}
	return string(result.OutputFiles[0].Contents), nil
}
