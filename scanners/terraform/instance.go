package terraform

import (
	"maps"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// maxInstances is how many instances of one block are read.
const maxInstances = 500

// instance holds count, each and the iterators of dynamic blocks, for one instance of a block.
type instance map[string]cty.Value

// instances returns every instance of a block. Where their number is not known, it returns one that holds nothing.
func (s *scope) instances(b *block) []instance {
	enabled, _ := s.settled(b.block("lifecycle").attribute("enabled")).Unmark() // as OpenTofu has it
	if b.isRemoved || enabled.RawEquals(cty.False) {
		return nil
	}
	count := b.attribute("count")
	if count != nil {
		return counted(s.settled(count))
	}
	forEach := b.attribute("for_each")
	if forEach != nil {
		return iterated(s.settled(forEach), "each", nil)
	}
	return []instance{nil}
}

func counted(count cty.Value) []instance {
	count, _ = count.Unmark()
	if count.RawEquals(cty.False) { // Terraform 0.11 took it for 0
		return nil
	}
	count, err := convert.Convert(count, cty.Number)
	if err != nil || !count.IsKnown() || count.IsNull() {
		return []instance{nil}
	}
	var all []instance
	n, _ := count.AsBigFloat().Int64()
	for i := range min(n, maxInstances) {
		all = append(all, instance{"count": cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(i)})})
	}
	return all
}

// iterated adds an iterator to an outer instance, once for each element of a collection.
func iterated(collection cty.Value, iterator string, outer instance) []instance {
	collection, marks := collection.Unmark()
	if !isCollection(collection) {
		return []instance{outer}
	}
	var all []instance
	for key, element := range collection.Elements() {
		if iterator == "each" && !hasKeys(collection) {
			key = element
		}
		pair := cty.ObjectVal(map[string]cty.Value{"key": key, "value": element})
		each := instance{}
		maps.Copy(each, outer)
		each[iterator] = pair.WithMarks(marks)
		all = append(all, each)
		if len(all) == maxInstances {
			break
		}
	}
	return all
}

// collect returns what a reference to a block gives: its one value, a list for count, or a map for for_each.
func collect(b *block, instances []instance, values []cty.Value) cty.Value {
	hasCount, hasForEach := b.attribute("count") != nil, b.attribute("for_each") != nil
	switch {
	case !hasCount && !hasForEach && len(values) == 1:
		return values[0]
	case !hasCount && !hasForEach || len(instances) == 1 && instances[0] == nil:
		return cty.DynamicVal
	case hasCount:
		return cty.TupleVal(values)
	}
	byKey := map[string]cty.Value{}
	for i, each := range instances {
		key := textOf(each["each"].GetAttr("key"))
		if key == "" {
			return cty.DynamicVal
		}
		byKey[key] = values[i]
	}
	return cty.ObjectVal(byKey)
}
