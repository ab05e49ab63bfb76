package tools

import (
	"fmt"
	"reflect"
	"strings"
)

// shortForm encodes a value for a model. It leaves out each field that is tagged detail:"only", or that
// prints as its tag usual says. A record with a method Shorten may first drop what its other fields imply.
type shortForm struct{ value any }

func (s shortForm) MarshalJSON() ([]byte, error) {
	return appendShort(nil, reflect.ValueOf(s.value)), nil
}

func appendShort(out []byte, v reflect.Value) []byte {
	switch {
	case v.Kind() == reflect.Pointer && !v.IsNil():
		return appendShort(out, v.Elem())
	case v.Kind() == reflect.Slice:
		out = append(out, '[')
		for i := range v.Len() {
			out = appendShort(separate(out), v.Index(i))
		}
		return append(out, ']')
	case v.Kind() != reflect.Struct:
		return append(out, encode(v.Interface())...)
	}
	record := reflect.New(v.Type())
	record.Elem().Set(v)
	if r, ok := record.Interface().(interface{ Shorten() }); ok {
		r.Shorten()
	}
	out = append(out, '{')
	for _, f := range jsonFields(v.Type()) {
		if field := record.Elem().FieldByIndex(f.Index); !leftOut(f.Tag, field) {
			out = appendShort(fmt.Appendf(separate(out), "%q:", jsonName(f)), field)
		}
	}
	return append(out, '}')
}

func leftOut(tag reflect.StructTag, field reflect.Value) bool {
	if usual, has := tag.Lookup("usual"); has {
		return fmt.Sprint(field) == usual
	}
	if strings.Contains(tag.Get("json"), ",omitzero") && field.IsZero() {
		return true
	}
	if strings.Contains(tag.Get("json"), ",omitempty") {
		isList := field.Kind() == reflect.Slice || field.Kind() == reflect.Map
		if field.IsZero() || isList && field.Len() == 0 {
			return true
		}
	}
	return tag.Get("detail") == "only"
}

// separate puts a comma after an item, but not after an opening bracket.
func separate(out []byte) []byte {
	if last := out[len(out)-1]; last == '[' || last == '{' {
		return out
	}
	return append(out, ',')
}
