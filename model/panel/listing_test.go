package panel_test

import (
	"testing"

	"stagelight/model"
	"stagelight/model/panel"
)

func TestLinesAreSentAsColumns(t *testing.T) {
	lines := panel.Lines{
		{Number: 7, Place: &panel.Place{Row: -1, Item: 4, Node: 4}},
		{Number: 7, Margin: "12", Heat: 0.5, Place: &panel.Place{Row: -1, Item: 5, Node: 5}},
		{Number: 2},
	}
	got, err := model.JSON(panel.Source("", panel.ListedFile{Name: "a", Lines: lines}, panel.ListedFile{Name: "b"}).Listing)
	const want = `{"files":[{"name":"a","text":"","lines":{"steps":[7,-1,4,4,0,0,1,1,-5,1,-5,-5],"margins":["","12"],"heats":[0,0.5]}},{"name":"b","text":""}]}`
	if err != nil || string(got) != want {
		t.Errorf("%s, %v", got, err)
	}
}
