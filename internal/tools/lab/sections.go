package lab

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const (
	maxFields  = 16  // listed of one section
	longestRow = 160 // bytes
)

// listSections shows what each section of an entity's record holds, as the entity is drawn.
func listSections(p *ui.Panel, e *world.Entity) {
	caption(p, fmt.Sprintf("%s %d, %v", e.Kind.Name, e.ID, e.Replica.Source))
	for section, value := range e.Inspect() {
		p.Text(ui.Small(ui.Sky), section.Name)
		rows := appendFields(nil, "", value.Elem())
		if section.Sort == world.SortSection { // a kind's data and joints are mostly unused fields, which would fill the page
			rows = slices.DeleteFunc(rows, func(row fieldRow) bool { return row.value.IsZero() })
		}
		for _, row := range rows[:min(len(rows), maxFields)] {
			line := p.Row(14)
			line.W -= p.Kit.Label(render.Rect{X: line.X + 0.4*line.W, Y: line.Y, W: 0.6 * line.W, H: line.H}, ui.Aligned(ui.Small(ui.Ink), render.Right), valueText(row.value))
			p.Kit.Label(line, ui.Small(ui.Faint), row.name)
		}
		if len(rows) > maxFields {
			p.Text(ui.Small(ui.Faint), fmt.Sprint("and ", len(rows)-maxFields, " more"))
		}
	}
}

type fieldRow struct {
	name  string
	value reflect.Value
}

// appendFields appends a row for each exported field, looking into structs and lists of them.
func appendFields(rows []fieldRow, name string, v reflect.Value) []fieldRow {
	switch {
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && field.Tag.Get("sim") != "-" {
				rows = appendFields(rows, strings.TrimPrefix(name+"."+field.Name, "."), value)
			}
		}
	case v.Kind() == reflect.Slice && v.Len() > 0 && v.Type().Elem().Kind() == reflect.Struct:
		for i := range min(v.Len(), maxFields) {
			rows = appendFields(rows, fmt.Sprintf("%s[%d]", name, i), v.Index(i))
		}
	default:
		rows = append(rows, fieldRow{name, v})
	}
	return rows
}

func valueText(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 5, 64)
	case reflect.Array, reflect.Slice:
		var items []string
		for i := range min(v.Len(), maxFields) {
			items = append(items, valueText(v.Index(i)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	case reflect.Pointer:
		if !v.IsNil() {
			return valueText(v.Elem())
		}
	}
	return fmt.Sprintf("%.*s", longestRow, fmt.Sprint(v))
}
