package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"slices"
	"strings"

	"stagelight/model"
	"stagelight/www/samples"
)

// buildSite returns the files of the site, given its page.
func buildSite(page []byte, assets []asset) (map[string][]byte, error) {
	embed, embedErr := bundle("www/js/embed/main.js", "", nil)
	template, templateErr := os.ReadFile("www/embeds.html")
	if err := errors.Join(embedErr, templateErr); err != nil {
		return nil, err
	}
	var gallery strings.Builder
	for _, s := range samples.All {
		fmt.Fprintf(&gallery, "<h2>%s</h2>\n<p>%s</p>\n<stagelight-view sample=\"%s\" height=\"440\"></stagelight-view>\n",
			html.EscapeString(s.Title), html.EscapeString(s.Hint), html.EscapeString(s.File))
	}
	files := map[string][]byte{
		"index.html": page, "stagelight-embed.js": []byte(embed),
		"embeds.html": []byte(strings.Replace(string(template), "<!-- samples -->", gallery.String(), 1)),
	}
	pages, release := slices.Sorted(maps.Keys(files)), sha256.New()
	for _, name := range pages {
		release.Write(files[name]) // the page names every asset by its hash
	}
	var paths []string
	for _, a := range assets {
		files[a.path()], paths = a.data, append(paths, a.path())
	}
	site, err := model.JSON(map[string]any{"release": fmt.Sprintf("%x", release.Sum(nil)[:8]), "pages": pages, "assets": paths})
	if err != nil {
		return nil, err
	}
	offline, err := bundle("www/js/offline.js", "", map[string]string{"SITE": string(site)})
	files["stagelight-offline.js"] = []byte(offline)
	return files, err
}
