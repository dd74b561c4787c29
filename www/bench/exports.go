package main

import (
	"fmt"
	"os"
	"path/filepath"

	"stagelight/www/browser"
)

// exports times each export once: in the page after the load, and as a whole command.
func (b *bench) exports() error {
	b.row("\tpage\tcommand, with its load\tsize")
	for _, megabytes := range []int64{2, 200} {
		path, err := b.generated(megabytes)
		if err != nil {
			return err
		}
		if err := stagelight.with(func(s *session, l load) error {
			b.row("%s: the load\t%.0f ms", filepath.Base(path), l.Ready)
			for _, e := range [][2]string{
				{"svg", ""}, {"png", ""}, {"perfetto", ""}, {"jsonl", ""}, {"folded", ""}, {"kanata", ""}, {"kanata", "1200..1260"}, {"html", ""}, {"html", "1200..1260"},
			} {
				if err := b.export(s, path, e[0], e[1]); err != nil {
					return err
				}
			}
			took, err := b.timeCommand("export", "--to", "csv", "--table", "summary", path)
			b.row("csv, with its analysis\t\t%.0f ms", took)
			return err
		}, path); err != nil {
			return err
		}
	}
	return nil
}

func (b *bench) export(s *session, path, format, span string) error {
	made, err := browser.Eval[[2]float64](s.Tab, fmt.Sprintf("["+timedCall+", size]", fmt.Sprintf(`stagelight.export({ to: %q, range: %q }).then((file) => window.size = file.size)`, format, span)))
	if err != nil {
		return err
	}
	command, args := "", []string{"export", "--to", format}
	if format == "html" {
		args = []string{"html"}
	}
	if format != "png" {
		took, err := b.timeCommand(append(args, "--range", span, path)...)
		if command = fmt.Sprintf("%.0f ms", took); err != nil {
			return err
		}
	}
	b.row("%s %s\t%.0f ms\t%s\t%.2f MB", format, span, made[0], command, made[1]/1e6)
	return nil
}

// timeCommand runs the command once, with its output going to a file, and returns the milliseconds.
func (b *bench) timeCommand(args ...string) (float64, error) {
	output, once := filepath.Join(b.dir, "output"), &bench{runs: 1}
	defer os.Remove(output)
	took, _, err := once.command("dist/stagelight", append(args, "-o", output)...)
	return took, err
}
