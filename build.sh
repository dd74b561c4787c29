#!/bin/sh
# Builds, tests or benchmarks Stagelight. Needs Go; test and bench also need Chromium or Chrome.
set -eu
cd "$(dirname "$0")"

command -v go >/dev/null || {
	echo "build.sh: Go 1.26 or later is needed: https://go.dev/dl/" >&2
	exit 2
}

# The packer runs here, whatever GOOS and GOARCH the command is built for.
build() {
	GOOS= GOARCH= go build -o dist/.pack ./www/pack
	dist/.pack
	rm dist/.pack
}

task=${1:-build}
[ $# -eq 0 ] || shift
case $task in
build)
	build
	echo "Open   $PWD/dist/stagelight.html in a browser."
	echo "Host   $PWD/dist/site/ on any static server."
	echo "Run    $PWD/dist/stagelight stats TRACE"
	;;
test)
	build
	go test -count=1 -timeout 40m "$@" ./...
	;;
bench)
	build
	go run ./www/bench "$@"
	;;
profile)
	# Without assembly, as in WebAssembly.
	go test -trimpath -tags noasm -run '^$' -bench Profile -benchtime 3s -o dist/parse.test -cpuprofile wasm/worker/default.pgo ./parse
	;;
*)
	echo "usage: ./build.sh [test | bench | profile]" >&2
	exit 2
	;;
esac
