package views

import (
	"stagelight/model"
	"stagelight/model/diagram"
	"stagelight/viewer"
	"stagelight/viewer/diagramview"
)

func init() {
	decoders[diagram.Records] = func(r []byte, _ model.Blobs) viewer.View { return diagramview.New(diagram.Decode(r)) }
}
