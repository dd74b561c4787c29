// Package cutlass reads the dataflow of a GPU kernel from C++ source or from JSON.
package cutlass
