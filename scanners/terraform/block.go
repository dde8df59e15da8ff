package terraform

import (
	"cmp"
	"strings"

	"trustmap/scanners/finding"
	"trustmap/scanners/reader"
	"trustmap/scanners/target"
	"trustmap/scanners/tree"
)

// readBlock reads every instance of a resource, a data source, a provider or a remote module.
func (s *scope) readBlock(b *block, blockType string) {
	if b.sieved == nil {
		b.sieved = sieve(b, schemaOf(blockType).needed, false)
		b.showsFacts = finding.FactsOf("resource:"+b.label(0)) != nil
	}
	if b.sieved.isEmpty() && !b.showsFacts {
		return
	}
	r := s.in(b.file)
	if b.kind == "data" {
		r = r.AtMost(finding.Uses)
	}
	provider := providerName(b)
	r = withParty(r, otherPartyIn(provider))
	r = r.WithEndpoint(s.s3Endpoint(provider))

	instances := s.instances(b)
	if len(instances) == 0 {
		r, instances = s.switchedOff(r), []instance{nil}
	}
	if b.showsFacts {
		r.Sign("resource:" + b.label(0))
	}
	for _, each := range instances {
		s.readView(r, b, blockType, s.renderAll(b.sieved, each))
	}
}

// readView reads one instance by the rules of its type, and leaves the rest to the general walk.
func (s *scope) readView(r reader.Reader, b *block, blockType string, v view) {
	if len(v.Children) == 0 {
		return
	}
	schema := schemaOf(blockType)
	if strings.HasPrefix(blockType, artifactRepository+"_iam_") && schema.shows(public, v.Node) {
		s.readPublicRepository(r, b)
	}
	if schema.shows(switchedOff, v.Node) {
		r = s.switchedOff(r)
	}
	traits := traits{
		isLookedUp:     b.kind == "data" || schema.shows(lookedUp, v.Node),
		isPrivate:      schema.shows(private, v.Node),
		isPublic:       schema.shows(public, v.Node) || schema.takesPolicy && s.hasPublicPolicy(b, v),
		isConfidential: schema.isTagged && isConfidential(v.Node),
	}
	// The account that a block works in is the team's, even where all else in it is only let in.
	rest := r
	if schema.isGrant || traits.isPrivate {
		rest = withParty(r, finding.LetIn)
	}
	if schema.isRoute53Module {
		s.readRoute53Module(rest, b, v)
	}
	if schema.isBucketsModule {
		s.readBucketsModule(r, b, v)
	}
	s.applyRules(r, b, v, schema.rules, traits)
	if schema.isRecord {
		readRecord(rest, v, blockType)
		v.Remove(strings.Fields(recordAttributes)...)
	}
	v.Remove("tags", "labels")
	v.Key = cloudOf(blockType)
	v.walk(rest)
}

// cloudOf returns the provider's name, which tells the general walk which cloud a bucket or a project is on.
func cloudOf(blockType string) string {
	if strings.HasPrefix(blockType, "module.") {
		return ""
	}
	name, _, _ := strings.Cut(blockType[strings.IndexByte(blockType, '.')+1:], "_")
	return name
}

// applyRules takes the values that rules name, and blanks them, so that the general walk reads only the rest.
func (s *scope) applyRules(r reader.Reader, b *block, v view, rules []rule, traits traits) {
	var taken []*tree.Node
	for _, rule := range rules {
		for _, node := range s.nodesFor(rule, b, v) {
			rule.take(r, node, v.parties[node], traits)
			if rule.isIgnored {
				*node = tree.Node{}
			}
			taken = append(taken, node)
		}
	}
	for _, node := range taken {
		*node = tree.Node{}
	}
}

func (s *scope) nodesFor(rule rule, b *block, v view) []*tree.Node {
	if rule.exception != "" && isGiven(v.Get(rule.exception)) {
		return nil
	}
	if strings.Contains(rule.at, "{") {
		return []*tree.Node{s.compose(rule.at, b, v)}
	}
	var nodes []*tree.Node
	for pattern := range strings.FieldsSeq(rule.at) {
		for node := range v.All(pattern) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

func isGiven(node *tree.Node) bool { return node != nil && (node.Text != "" || len(node.Children) > 0) }

// compose fills a name such as {name}.{region}.acme.com with a block's attributes, or else with its provider's.
func (s *scope) compose(pattern string, b *block, v view) *tree.Node {
	name := tree.Leaf("", "", b.line)
	for part := range strings.SplitSeq(pattern, "}") {
		literal, key, hasKey := strings.Cut(part, "{")
		name.Text += literal
		if !hasKey {
			continue
		}
		value := v.Get(key)
		if value == nil {
			name.Text += cmp.Or(s.providerSetting(providerName(b), key), target.Unknown)
			continue
		}
		if value.Kind != tree.Scalar { // the branches of a condition
			name.Text += target.Unknown
		}
		name.Text += strings.ToLower(value.Text)
		v.setParty(name, v.parties[value])
	}
	if strings.Contains(name.Text, target.Unknown) {
		name.Text = ""
	}
	return name
}

// traits are what a block says of the target that it is about.
type traits struct{ isLookedUp, isPrivate, isPublic, isConfidential bool }

// take reads one value by the rule.
func (rule rule) take(r reader.Reader, node *tree.Node, party finding.Party, traits traits) {
	if rule.isIgnored {
		return
	}
	if rule.space != "" {
		r.DeploysTo(rule.space, node)
		return
	}
	r = withParty(r, party).With(func(d *finding.Detail) {
		d.State = rule.isState
		d.Public = rule.isSubject && traits.isPublic
		d.Confidential = rule.isSubject && traits.isConfidential
	})
	switch {
	case rule.isZone && traits.isPrivate:
		withParty(r, finding.LetIn).Take(node, rule.as, rule.role)
	case rule.isZone && traits.isLookedUp:
		r.Take(node, rule.as, finding.Uses)
	case rule.isZone:
		r.Take(node, reader.Zone, rule.role)
	default:
		r.Take(node, rule.as, rule.role)
	}
}
