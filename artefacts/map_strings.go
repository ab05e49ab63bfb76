package artefacts

import "reflect"

// MapStrings returns a copy of v with every string in it passed through f: those in exported fields, lists,
// maps' values and whatever they point to. Nothing that v refers to is changed, so it may be shared.
func MapStrings[T any](v T, f func(string) string) T {
	stringMap(f).inPlace(reflect.ValueOf(&v).Elem())
	return v
}

// hiddenStrings is a struct that encodes more than its exported fields, and so maps the rest itself.
type hiddenStrings interface{ MapHiddenStrings(f func(string) string) }

type stringMap func(string) string

// inPlace changes v, after it has copied whatever v refers to.
func (f stringMap) inPlace(v reflect.Value) {
	if v.Kind() == reflect.Struct { // even one that cannot be set: it may be embedded, with exported fields
		for i := range v.NumField() {
			f.inPlace(v.Field(i))
		}
	}
	if !v.CanSet() || v.IsZero() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(f(v.String()))
	case reflect.Interface:
		v.Set(f.copied(v.Elem()))
	case reflect.Pointer:
		v.Set(f.copied(v.Elem()).Addr())
	case reflect.Slice:
		v.Set(reflect.AppendSlice(v.Slice3(0, 0, 0), v))
		for i := range v.Len() {
			f.inPlace(v.Index(i))
		}
	case reflect.Map:
		mapped := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			mapped.SetMapIndex(key, f.copied(value))
		}
		v.Set(mapped)
	case reflect.Struct:
		if hidden, ok := v.Addr().Interface().(hiddenStrings); ok {
			hidden.MapHiddenStrings(f)
		}
	}
}

func (f stringMap) copied(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	f.inPlace(c)
	return c
}
