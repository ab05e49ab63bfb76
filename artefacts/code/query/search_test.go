package query

import (
	"testing"

	"cortexbuild.local/cortexbuild/artefacts/code/graph"
)

const readers = `
-- A.java --
class A { void readFile() {} }
-- disk/io.py --
def file_to_read(): pass
def try_read_file(): pass
def read_filename(): pass
def read_file_lines(): pass
def read_file(): pass
def thread(): pass
class File:
    def read(self): pass
-- disk/io_utils.py --
-- io/radio.py --
-- test_io.py --
def read_file(): pass
`

func TestSearchSymbols(t *testing.T) {
	g := graphOf(t, readers)
	const rest = "disk/io.py#read_file_lines; disk/io.py#try_read_file; disk/io.py#read_filename; disk/io.py#File.read; disk/io.py#file_to_read"
	for query, want := range map[string]string{
		"read_file":    "disk/io.py#read_file; test_io.py#read_file; A.java#A.readFile(); " + rest,
		"readFile":     "A.java#A.readFile(); disk/io.py#read_file; test_io.py#read_file; " + rest,
		"READFILELINE": "disk/io.py#read_file_lines",
		"disk thread":  "disk/io.py#thread",
		"hread":        "disk/io.py#thread",
		"zebra file":   "",
		"":             "",
	} {
		expect(t, query, g.SearchSymbols(query, "", ""), want)
	}
	expect(t, "language", g.SearchSymbols("read", "Java", ""), "A.java#A.readFile()")
	expect(t, "kind", g.SearchSymbols("file", "", graph.Class), "disk/io.py#File")
}

func TestSearchFiles(t *testing.T) {
	g := graphOf(t, readers)
	for query, want := range map[string]string{
		"io":      "disk/io.py; disk/io_utils.py; test_io.py; io/radio.py",
		"ioUtils": "disk/io_utils.py",
		"disk/":   "disk/io.py; disk/io_utils.py",
		"*.java":  "A.java",
		"zebra":   "",
	} {
		expect(t, query, g.SearchFiles(query, ""), want)
	}
	expect(t, "language", g.SearchFiles("io", "java"), "")
}
