package git

import (
	"fmt"
	"io"
	"os"
	"sort"
)

// pageBytes is how much of a pack is read at once. A mapped file would crash the program if it shrank.
const pageBytes = 16 << 10

// A pagedFile is read through a cache, as most reads are small and near the last.
type pagedFile struct {
	*os.File
	size  int
	pages *cache[place, string]
}

type place struct {
	file   *pagedFile
	offset int
}

func (s *store) openPaged(d folder, name string) (*pagedFile, error) {
	f, info, err := d.open(name)
	if err != nil {
		return nil, err
	}
	return &pagedFile{f, int(info.Size()), &s.pages}, nil
}

// from returns the bytes from offset to the end of its page; none if they cannot be read.
func (f *pagedFile) from(offset int) string {
	if offset < 0 || offset >= f.size {
		return ""
	}
	start := offset - offset%pageBytes
	page, ok := f.pages.get(place{f, start})
	if !ok {
		buffer := make([]byte, min(pageBytes, f.size-start))
		if _, err := f.ReadAt(buffer, int64(start)); err != nil {
			return ""
		}
		page = string(buffer)
		f.pages.put(place{f, start}, page, len(page))
	}
	return page[offset-start:]
}

// slice returns n bytes, at most a page's worth; fewer at the end of the file.
func (f *pagedFile) slice(offset, n int) string {
	data := f.from(offset)
	if len(data) >= n {
		return data[:n]
	}
	next := f.from(offset + len(data))
	return data + next[:min(len(next), n-len(data))]
}

func (f *pagedFile) number(offset, size int) int { return int(bigEndian(f.slice(offset, size))) }

// A pageReader reads a pagedFile from next up to end.
type pageReader struct {
	file      *pagedFile
	page      string
	next, end int
}

func (r *pageReader) fill() bool {
	if r.page == "" && r.next < r.end {
		r.page = r.file.from(r.next)
		r.page = r.page[:min(len(r.page), r.end-r.next)]
		r.next += len(r.page)
	}
	return r.page != ""
}

func (r *pageReader) Read(p []byte) (int, error) {
	if !r.fill() {
		return 0, io.EOF
	}
	n := copy(p, r.page)
	r.page = r.page[n:]
	return n, nil
}

func (r *pageReader) ReadByte() (byte, error) {
	if r.page == "" && !r.fill() {
		return 0, io.EOF
	}
	b := r.page[0]
	r.page = r.page[1:]
	return b, nil
}

// A pack is a .pack file and its .idx, as in gitformat-pack(5).
type pack struct {
	path          string // without the extension
	index, data   *pagedFile
	count, idSize int
}

// An index has a signature, a count for each first byte, then tables of ids, checksums, offsets and large offsets.
const (
	packIndexSignature = "\xfftOc\x00\x00\x00\x02"
	fanoutStart        = len(packIndexSignature)
	idsStart           = fanoutStart + 256*4
)

func (s *store) openPack(d folder, name string) (*pack, error) {
	index, err := s.openPaged(d, name+".idx")
	if err != nil {
		return nil, err
	}
	p := &pack{path: d.join(name), index: index, count: index.number(idsStart-4, 4), idSize: s.idSize}
	if index.slice(0, fanoutStart) != packIndexSignature || index.size < idsStart+p.count*(s.idSize+8) {
		err = fmt.Errorf(`%s.idx is damaged, or older than version 2; run "git index-pack" on its pack`, p.path)
	} else {
		p.data, err = s.openPaged(d, name+".pack")
	}
	if err != nil {
		index.Close()
		return nil, err
	}
	return p, nil
}

func (p *pack) id(i int) ID { return ID(p.index.slice(idsStart+i*p.idSize, p.idSize)) }

// search returns the position of the first id that is not below this one.
func (p *pack) search(id ID) int {
	at := fanoutStart + 4*int(id[0])
	low, high := 0, p.index.number(at, 4)
	if id[0] > 0 {
		low = p.index.number(at-4, 4)
	}
	return low + sort.Search(high-low, func(i int) bool { return p.id(low+i) >= id })
}

func (p *pack) find(id ID) (offset int, ok bool) {
	i := p.search(id)
	if i >= p.count || p.id(i) != id {
		return 0, false
	}
	const large = 1 << 31
	offsets := idsStart + p.count*(p.idSize+4)
	offset = p.index.number(offsets+4*i, 4)
	if offset >= large {
		offset = p.index.number(offsets+4*p.count+8*(offset-large), 8)
	}
	return offset, true
}
