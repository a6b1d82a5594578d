package lab

import (
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"github.com/orrery/orrery/internal/engine/world"
	"github.com/orrery/orrery/internal/tools/ui"
	"github.com/orrery/orrery/render"
)

const (
	mostFields = 16  // listed of one section
	longestRow = 160 // bytes
)

// listSections shows what each section of an entity's record holds, as the entity is drawn.
func listSections(p *ui.Panel, e *world.Entity) {
	caption(p, fmt.Sprintf("%s %d, %v", e.Kind.Name, e.ID, e.Replica.Source))
	for section, value := range e.Inspect() {
		p.Text(ui.Small(ui.Sky), section.Name)
		rows := appendFields(nil, "", value.Elem())
		for _, row := range rows[:min(len(rows), mostFields)] {
			line := p.Row(14)
			line.W -= p.Kit.Label(render.Rect{X: line.X + 0.4*line.W, Y: line.Y, W: 0.6 * line.W, H: line.H}, ui.Aligned(ui.Small(ui.Ink), render.Right), row[1])
			p.Kit.Label(line, ui.Small(ui.Faint), row[0])
		}
		if len(rows) > mostFields {
			p.Text(ui.Small(ui.Faint), fmt.Sprint("and ", len(rows)-mostFields, " more"))
		}
	}
}

// appendFields appends a name and a value for each exported field, looking into structs.
func appendFields(rows [][2]string, name string, v reflect.Value) [][2]string {
	if v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct && v.Len() > 0 {
		return appendList(rows, name, v)
	}
	if v.Kind() != reflect.Struct {
		return append(rows, [2]string{name, valueText(v)})
	}
	for field, value := range v.Fields() {
		if field.IsExported() && field.Tag.Get("sim") != "-" {
			rows = appendFields(rows, strings.TrimPrefix(name+"."+field.Name, "."), value)
		}
	}
	return rows
}

// appendList appends a list of structs, such as joints. Fields that are zero are left out, or the first item would fill the page.
func appendList(rows [][2]string, name string, list reflect.Value) [][2]string {
	for i := range min(list.Len(), mostFields) {
		for field, value := range list.Index(i).Fields() {
			if field.IsExported() && !value.IsZero() {
				rows = appendFields(rows, fmt.Sprintf("%s[%d].%s", name, i, field.Name), value)
			}
		}
	}
	return rows
}

func valueText(v reflect.Value) string {
	switch v.Kind() {
	case reflect.Float32, reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', 5, 64)
	case reflect.Array, reflect.Slice:
		var items []string
		for i := range min(v.Len(), mostFields) {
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
