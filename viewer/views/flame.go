package views

import (
	"stagelight/model"
	"stagelight/model/flame"
	"stagelight/viewer"
	"stagelight/viewer/flameview"
)

func init() {
	decode := func(r []byte, _ model.Blobs) viewer.View { return flameview.New(flame.Decode(r)) }
	decoders[flame.Records], decoders[flame.ScaledRecords] = decode, decode
}
