package tools

import (
	"bytes"
	"encoding/json"
	"reflect"
	"sort"

	"cortexbuild.local/cortexbuild/artefacts/lessons"
)

const cutMark = "… [cut; detail: true gives it whole]"

// cutStrings returns a copy of v in which no string encodes to more than most bytes.
// Lists are the handler's to cut, since it must say so.
func cutStrings[T any](v T, most int) T {
	cutValue(reflect.ValueOf(&v).Elem(), most)
	return v
}

// cutValue changes v in place. It first copies whatever v refers to, which other calls may share.
func cutValue(v reflect.Value, most int) {
	if v.Kind() == reflect.Struct {
		for i := range v.NumField() {
			cutValue(v.Field(i), most)
		}
	}
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(cutString(v.String(), most))
	case reflect.Interface:
		v.Set(cutCopy(v.Elem(), most))
	case reflect.Pointer:
		v.Set(cutCopy(v.Elem(), most).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		for i := range v.Len() {
			cutValue(v.Index(i), most)
		}
	case reflect.Map:
		entries := v.MapRange()
		copied := reflect.MakeMap(v.Type())
		for entries.Next() {
			copied.SetMapIndex(entries.Key(), cutCopy(entries.Value(), most))
		}
		v.Set(copied)
	case reflect.Struct:
		if r, ok := v.Addr().Interface().(*lessons.Record); ok {
			*r = r.EditUnknown(func(field json.RawMessage) json.RawMessage { return cutUnknown(field, most) })
		}
	}
}

func cutCopy(v reflect.Value, most int) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	copied.Set(v)
	cutValue(copied, most)
	return copied
}

// cutUnknown cuts a field that another program stored, and that has no Go type.
func cutUnknown(field json.RawMessage, most int) json.RawMessage {
	if len(field) <= most {
		return field
	}
	var value any
	decoder := json.NewDecoder(bytes.NewReader(field))
	decoder.UseNumber()
	decoder.Decode(&value) // it was checked when its line was read
	return encode(cutStrings(value, most))
}

// cutString returns s if it fits, and otherwise its longest start that fits with the mark.
func cutString(s string, most int) string {
	const longestEscape = len(`\u0000`) // what one byte can become
	fits := func(s string) bool { return len(encode(s))-len(`""`) <= most }
	if len(s)*longestEscape <= most || fits(s) {
		return s
	}
	start := []rune(s[:min(len(s), most)])
	keep := sort.Search(len(start), func(i int) bool { return !fits(string(start[:i+1]) + cutMark) })
	return string(start[:keep]) + cutMark
}
