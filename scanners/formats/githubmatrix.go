package formats

import (
	"slices"
	"strconv"

	"trustmap/scanners/reader"
	"trustmap/scanners/tree"
	"trustmap/scanners/vars"
)

func defineMatrix(r reader.Reader, matrix *tree.Node) {
	axes := mapNode("", upTo(maxAlternatives, withoutKeys(matrix, "include", "exclude").Items())...)
	for _, axis := range axes.Children {
		defineChoices(r, "matrix."+axis.Key, axis.Key, axis.Children)
		defineRows(r, "matrix."+axis.Key+".", axis.Key, axis.Children)
	}
	defineRemainingRows(r, axes, upTo(maxAlternatives, matrix.Get("exclude").Items()))
	defineIncludedRows(r, axes, upTo(maxAlternatives, matrix.Get("include").Items()))
}

// maxMatrixRows is GitHub's own limit.
const maxMatrixRows = 256

// defineRemainingRows defines anew the axes that exclusions name, so that only the remaining combinations are made.
func defineRemainingRows(r reader.Reader, axes *tree.Node, exclusions []*tree.Node) {
	rows := []*tree.Node{mapNode("")}
	for _, axis := range axes.Children {
		namesAxis := func(exclusion *tree.Node) bool { return exclusion.String(axis.Key) != "" }
		if !slices.ContainsFunc(exclusions, namesAxis) {
			continue
		}
		if len(rows)*len(axis.Children) > maxMatrixRows {
			return
		}
		rows = withAxis(rows, axis)
	}
	values := map[string][]vars.Value{}
	for i, row := range rows {
		if slices.ContainsFunc(exclusions, func(exclusion *tree.Node) bool { return hasCells(row, exclusion) }) {
			continue
		}
		for _, cell := range row.Children {
			when := []vars.Choice{{Group: cell.Key, Arm: cell.Text}, {Group: "remaining", Arm: strconv.Itoa(i)}}
			values[cell.Key] = append(values[cell.Key], vars.Value{Text: cell.Text, When: when})
		}
	}
	for axis, remaining := range values {
		r.Vars.Set("matrix."+axis, remaining...)
	}
}

// withAxis returns each row once for each value of an axis.
func withAxis(rows []*tree.Node, axis *tree.Node) []*tree.Node {
	var longer []*tree.Node
	for _, row := range rows {
		for _, value := range axis.Children {
			longer = append(longer, mapNode("", append(slices.Clone(row.Children), value.Under(axis.Key))...))
		}
	}
	return longer
}

func hasCells(row, cells *tree.Node) bool {
	differs := func(cell *tree.Node) bool { return cell.Text == "" || row.String(cell.Key) != cell.Text }
	return !slices.ContainsFunc(cells.Children, differs)
}

// defineIncludedRows ties a row to the values that it gives the axes, so that its cells go with no others.
func defineIncludedRows(r reader.Reader, axes *tree.Node, rows []*tree.Node) {
	var apart []*tree.Node
	for _, row := range rows {
		var when []vars.Choice
		cells := upTo(maxVariables, row.Children)
		for _, cell := range cells {
			if axes.Get(cell.Key) != nil {
				when = append(when, vars.Choice{Group: cell.Key, Arm: cell.Text})
			}
		}
		if len(when) == 0 {
			apart = append(apart, row)
			continue
		}
		for _, cell := range cells {
			name := "matrix." + cell.Key
			isOnAxis := slices.ContainsFunc(axes.Get(cell.Key).Items(), func(n *tree.Node) bool { return n.Text == cell.Text })
			if len(when) > 1 || !isOnAxis {
				r.Vars.Set(name, append(slices.Clip(r.Vars.Values(name)), vars.Value{Text: cell.Text, When: when})...)
			}
		}
	}
	defineRows(r, "matrix.", "include", apart)
}
