package terraform

import (
	"slices"
	"strings"
	"sync"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
)

// rule says what some attributes of a block mean. The attributes that no rule names are read by the general walk.
type rule struct {
	// types are patterns for a resource's type, data.TYPE, provider.NAME, backend.NAME or module.SOURCE. A resource's
	// rules also hold for the data source of its type, which declares nothing.
	types string
	// at are patterns as tree.Node.All takes them, or else one name with attributes in braces: {name}.{region}.acme.com.
	at   string
	as   reader.Shape
	role finding.Role

	isSubject bool // the block is about this target, which therefore has the block's traits
	isZone    bool
	isState   bool
	isIgnored bool
	space     finding.SpaceKind
	exception string // an attribute with which the name is another one
}

func (r rule) unless(attribute string) rule {
	r.exception = attribute
	return r
}

func creates(types, at string, as reader.Shape) rule {
	return rule{types: types, at: at, as: as, role: finding.Declares, isSubject: true}
}

func createsZone(types, at string) rule {
	return rule{types: types, at: at, as: reader.Host, role: finding.Declares, isSubject: true, isZone: true}
}

// configures is for a block that changes a store which is created elsewhere.
func configures(types, at string, as reader.Shape) rule {
	return rule{types: types, at: at, as: as, role: finding.Publishes, isSubject: true}
}

func serves(types, at string) rule {
	return rule{types: types, at: at, as: reader.Host, role: finding.Declares}
}

func worksIn(types, at string, as reader.Shape) rule {
	return rule{types: types, at: at, as: as, role: finding.Declares}
}

func keepsState(types, at string, as reader.Shape) rule {
	return rule{types: types, at: at, as: as, role: finding.Declares, isState: true}
}

func writesTo(types, at string, as reader.Shape) rule {
	return rule{types: types, at: at, as: as, role: finding.Publishes}
}

func deploysTo(types, at string, kind finding.SpaceKind) rule {
	return rule{types: types, at: at, space: kind}
}

func ignores(types, at string) rule { return rule{types: types, at: at, isIgnored: true} }

var allRules = sync.OnceValue(func() []rule {
	return slices.Concat(backendRules(), awsRules(), googleRules(), azureRules(), otherRules())
})

// schema is what the tables say of one type of block.
type schema struct {
	rules           []rule
	signs           []sign
	isRecord        bool
	isRoute53Module bool
	isBucketsModule bool
	isGrant         bool
	takesPolicy     bool
	isTagged        bool        // it is a store whose tags may say what it holds
	needed          table.Words // the attributes and nested blocks that all this looks at
}

// schemas keeps the answers of schemaOf, since a repository uses the same few types over and over.
var schemas sync.Map

func schemaOf(blockType string) *schema {
	if known, ok := schemas.Load(blockType); ok {
		return known.(*schema)
	}
	blockType = strings.Clone(blockType) // or it would keep its whole file in memory
	made := newSchema(blockType)
	schemas.Store(blockType, made)
	return made
}

func newSchema(blockType string) *schema {
	resourceType := strings.TrimPrefix(blockType, "data.")
	start := resourceType[:strings.IndexAny(resourceType, "._")+1] // as aws_ is, which no pattern has a * in
	fits := func(types string) bool {
		return strings.Contains(types, start) && (table.MatchAny(types, resourceType) || table.MatchAny(types, blockType))
	}
	s := &schema{
		isRecord:        isRecordType(blockType),
		isRoute53Module: table.MatchAny(route53Modules, blockType),
		isBucketsModule: table.MatchAny(bucketsModules, blockType),
		isGrant:         table.MatchAny(grantingBlocks, blockType),
		isTagged:        table.MatchAny(taggedStores, blockType),
		takesPolicy:     table.MatchAny(bucketsWithPolicy, blockType),
		needed:          table.Words{},
	}
	for _, r := range allRules() {
		if fits(r.types) {
			s.rules = append(s.rules, r)
			s.need(r.at + " " + r.exception)
		}
	}
	for _, sign := range signs {
		if fits(sign.types) {
			s.signs = append(s.signs, sign)
			s.need(sign.at)
		}
	}
	if s.isRecord {
		s.need(recordAttributes)
	}
	if s.isRoute53Module {
		s.need("zones records zone_name name")
	}
	if s.isBucketsModule {
		s.need("names prefix randomize_suffix")
	}
	if s.takesPolicy {
		s.need("policy")
	}
	if s.isTagged {
		s.need(tagAttributes)
	}
	return s
}

func (s *schema) need(patterns string) {
	isBetweenNames := func(c rune) bool { return strings.ContainsRune(" /{}", c) }
	for name := range strings.FieldsFuncSeq(patterns, isBetweenNames) {
		s.needed[name] = ""
	}
}
