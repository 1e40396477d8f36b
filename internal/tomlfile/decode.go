package tomlfile

import (
	"encoding"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"swarmforge/internal/text"
)

// decoder stores parsed values in Go ones. The library's own decoder will not
// do: it stops at the first mistake, passes over a wrong type where a map is
// wanted, and writes into the lists and maps of the defaults.
type decoder struct {
	file     *File
	problems []*Error
}

func (d *decoder) fail(key Key, format string, args ...any) {
	if len(d.problems) < maxKeys { // a long list of the wrong type would fill the memory
		d.problems = append(d.problems, &Error{d.file.name, d.file.Line(key...), fmt.Sprintf(format, args...)})
	}
}

func (d *decoder) store(key Key, value any, dst reflect.Value) {
	if dst.Kind() == reflect.Pointer {
		fresh := reflect.New(dst.Type().Elem())
		if !dst.IsNil() {
			fresh.Elem().Set(dst.Elem())
		}
		dst.Set(fresh)
		d.store(key, value, fresh.Elem())
		return
	}

	src := reflect.ValueOf(value)
	table, isTable := value.(map[string]any)
	var err error
	switch custom := dst.Addr().Interface().(type) {
	case toml.Unmarshaler:
		err = custom.UnmarshalTOML(value)
	case encoding.TextUnmarshaler:
		if isTable || src.Kind() == reflect.Slice {
			err = mismatch(src, reflect.TypeFor[string]())
		} else {
			err = custom.UnmarshalText(fmt.Append(nil, value))
		}
	default:
		switch {
		case isTable && dst.Kind() == reflect.Struct:
			d.storeStruct(key, table, dst)
		case isTable && dst.Kind() == reflect.Map:
			d.storeMap(key, table, dst)
		case src.Kind() == reflect.Slice && dst.Kind() == reflect.Slice:
			dst.Set(reflect.MakeSlice(dst.Type(), src.Len(), src.Len()))
			for i := range src.Len() {
				d.store(child(key, strconv.Itoa(i)), src.Index(i).Interface(), dst.Index(i))
			}
		default:
			err = storeScalar(src, dst)
		}
	}
	if err != nil {
		d.fail(key, "%s: %v", toml.Key(key), err)
	}
}

func (d *decoder) storeStruct(key Key, table map[string]any, dst reflect.Value) {
	fields := map[string][]int{}
	for _, f := range reflect.VisibleFields(dst.Type()) {
		name, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		if !f.IsExported() || name == "-" || f.Anonymous && name == "" {
			continue
		}
		if name == "" {
			name = strings.ToLower(f.Name)
		}
		fields[name] = f.Index
	}
	spelled := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		at, lower := child(key, name), strings.ToLower(name)
		switch index, ok := find(fields, name); {
		case !ok:
			d.fail(at, "unknown key %q%s", strings.Join(at, "."), text.Suggest(name, slices.Sorted(maps.Keys(fields))))
		case spelled[lower] != "":
			d.fail(at, "%s and %s differ only by case; join them", spelled[lower], name)
		default:
			spelled[lower] = name
			d.store(at, table[name], dst.FieldByIndex(index))
		}
	}
}

func (d *decoder) storeMap(key Key, table map[string]any, dst reflect.Value) {
	merged := reflect.MakeMap(dst.Type())
	for k, v := range dst.Seq2() {
		merged.SetMapIndex(k, v)
	}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		k := reflect.ValueOf(name).Convert(dst.Type().Key())
		entry := reflect.New(dst.Type().Elem()).Elem()
		if old := merged.MapIndex(k); old.IsValid() {
			entry.Set(old)
		}
		d.store(child(key, name), table[name], entry)
		merged.SetMapIndex(k, entry)
	}
	dst.Set(merged)
}

func storeScalar(src, dst reflect.Value) error {
	switch {
	case dst.Kind() == reflect.Interface:
		dst.Set(src)
	case src.CanFloat() && (math.IsNaN(src.Float()) || math.IsInf(src.Float(), 0)): // JSON could not store it
		return fmt.Errorf("found %v; write an ordinary number", src)
	case src.CanInt() && dst.CanInt() && dst.OverflowInt(src.Int()):
		return fmt.Errorf("%d is out of range; write a smaller number", src.Int())
	case src.CanInt() && (dst.CanInt() || dst.CanFloat()),
		src.CanFloat() && dst.CanFloat(),
		src.Kind() == dst.Kind() && src.CanConvert(dst.Type()):
		dst.Set(src.Convert(dst.Type()))
	default:
		return mismatch(src, dst.Type())
	}
	return nil
}

func mismatch(got reflect.Value, want reflect.Type) error {
	return fmt.Errorf("found %s; write %s", describe(got.Type()), describe(want))
}

func describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return `"text" in quotes`
	case reflect.Bool:
		return "true or false"
	case reflect.Float32, reflect.Float64:
		return "a decimal number"
	case reflect.Slice:
		if k := t.Elem().Kind(); k == reflect.Struct || k == reflect.Map {
			return "[[tables]]"
		}
		return "a [list] in brackets"
	case reflect.Struct, reflect.Map:
		return "a [table] of keys"
	}
	return "a whole number"
}

// find looks name up as it is spelled, and then in any case.
func find[V any](m map[string]V, name string) (v V, ok bool) {
	if v, ok = m[name]; ok {
		return v, true
	}
	for k, v := range m {
		if strings.EqualFold(k, name) {
			return v, true
		}
	}
	return v, false
}

func child(key Key, parts ...string) Key { return slices.Concat(key, parts) }
