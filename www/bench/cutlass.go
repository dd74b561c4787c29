package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"stagelight/www/samples"
)

// largestKernel is FlashAttention-3's forward mainloop, in the folder that CUTLASS_KERNELS names.
const largestKernel = "mainloop_fwd_sm90_tma_gmma_ws.hpp"

// collectives returns a header with copies of the sample's struct, each with rings and buffers of its own.
func (b *bench) collectives(copies int) (string, error) {
	return b.input(fmt.Sprintf("attention-x%d.hpp", copies), func(w io.Writer) error {
		var text strings.Builder
		for i := range copies {
			text.WriteString(strings.ReplaceAll(samples.Attention, "AttentionMainloop", fmt.Sprint("Mainloop", i)))
		}
		_, err := io.WriteString(w, text.String())
		return err
	})
}

// kernelRow returns the milliseconds of the page and of the command.
func (b *bench) kernelRow(path string) (page, command float64, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return 0, 0, err
	}
	l, err := b.load(stagelight, path)
	if err != nil {
		return 0, 0, err
	}
	command, peak, err := b.command("dist/stagelight", "stats", "--json", path)
	b.row("%s\t%d KB\t%.0f ms\t%.0f MB\t%.0f ms\t%.0f MB", filepath.Base(path), info.Size()/1000, l.Ready, l.peak, command, peak)
	return l.Ready, command, err
}

func (b *bench) kernels() error {
	b.row("\tsource\tdrop to diagram\tpage's peak memory\tstats --json\tits peak memory")
	if folder := os.Getenv("CUTLASS_KERNELS"); folder == "" {
		fmt.Println("Set CUTLASS_KERNELS to a folder with FlashAttention-3's", largestKernel, "to measure that too.")
	} else if _, _, err := b.kernelRow(filepath.Join(folder, largestKernel)); err != nil {
		return err
	}
	var page, command [3]float64
	for i, copies := range []int{3, 30, 300} {
		path, err := b.collectives(copies)
		if err != nil {
			return err
		}
		if page[i], command[i], err = b.kernelRow(path); err != nil {
			return err
		}
	}
	b.row("\nTen times the source takes %.1f times as long in the page, and %.1f times in the command.", page[2]/page[1], command[2]/command[1])
	return nil
}
