// Command gym exercises every way in which Go enters a function in its middle.
package main

import (
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

func deep(n int) (sum int) { // grows the stack inside a loop
	for i := range 3 {
		if n > 0 && i == 1 {
			sum += deep(n-1) + n
		}
	}
	return sum
}

func recovers(list []int) (sum int) {
	for i := range 5 {
		defer func() {
			if recover() != nil {
				sum += 1000 * i
			}
		}()
		sum += list[i]
	}
	return -1
}

// fails meets each panic that the compiler inserts, and waits while it recovers.
func fails(how int, list []int, p *[4]int, v any) (sum int) {
	defer func() {
		if runtime.Gosched(); recover() != nil {
			sum += deep(300 * how)
		}
	}()
	for i := range 3 {
		switch sum += i + 1; how + 8*(2-i) {
		case 0:
			sum += p[1]
		case 1:
			sum += list[how]
		case 2:
			sum += len(list[how:])
		case 3:
			sum /= len(list)
		case 4:
			sum <<= len(list) - 1
		case 5:
			sum += v.(int)
		case 6:
			panic(v)
		}
	}
	return -sum
}

func tangle(n int) (steps int) { // loops that overlap, entered in the middle
	if n%2 == 0 {
		goto b
	}
a:
	steps += 3
	runtime.Gosched()
b:
	if steps++; steps%7 == 0 && steps < 500 {
		goto a
	}
	if n--; n > 0 {
		goto b
	}
	return steps
}

type inflater int

// huffmanBufioReader has the name of a function that gets two bodies.
//
//go:noinline
func (sum inflater) huffmanBufioReader(n int) inflater {
	for i := range n {
		for j := 0; j < i; j++ {
			if sum += inflater(i * j); sum%5 == 0 {
				sum += inflater(tangle(j))
			}
		}
	}
	return sum
}

func main() {
	numbers, sum := make(chan int), 0
	go func() {
		for i := range 40 {
			for j := range i {
				numbers <- i*j + tangle(j) + int(inflater(i).huffmanBufioReader(j%9))
			}
			runtime.GC()
		}
		close(numbers)
	}()
	for n := range numbers {
		sum = (sum*31 + n) % 1000003
	}
	for how := range 8 {
		sum = sum*3 + fails(how, nil, nil, "text")
	}
	words := regexp.MustCompile(`\b\d*7\d\b`).FindAllString(strings.Repeat(strconv.Itoa(sum)+" 171 270 ", 50), -1)
	println(sum, deep(5000), recovers([]int{1, 2, 3}), len(words))
}
