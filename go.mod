module stagelight

go 1.26.0

ignore ./www/node_modules

require (
	github.com/go-json-experiment/json v1.27.2
	github.com/klauspost/compress v1.20.5
)
