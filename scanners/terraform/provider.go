package terraform

import (
	"strings"
)

// maxProviders is the length of the longest list of providers that is looked through.
const maxProviders = 8000

// providerName returns the provider's configuration that a block is, or is made with: aws, or aws.europe for an alias.
func providerName(b *block) string {
	switch b.kind {
	case "provider":
		if alias, ok := b.attribute("alias").literal(); ok {
			return b.label(0) + "." + alias
		}
		return b.label(0)
	case "module":
		return passedProvider(b, "aws")
	}
	chosen := b.attribute("provider")
	if chosen != nil {
		return strings.Trim(chosen.source, `"`)
	}
	name, _, _ := strings.Cut(b.label(0), "_")
	return name
}

// passedProvider returns the caller's name for a provider of the module that a block calls.
func passedProvider(call *block, name string) string {
	providers := call.attribute("providers")
	if providers == nil || len(providers.source) > maxProviders {
		return name
	}
	isBetweenPairs := func(c rune) bool { return c == '\n' || c == ',' || c == '{' || c == '}' }
	for pair := range strings.FieldsFuncSeq(providers.source, isBetweenPairs) {
		inner, outer, _ := strings.Cut(pair, "=")
		if strings.Trim(inner, " \t\"") == name {
			outer, _, _ = strings.Cut(strings.TrimSpace(outer), " ")
			return strings.Trim(outer, `"`)
		}
	}
	return name
}

// provider returns the block that configures a provider, and the scope that it is in.
func (s *scope) provider(name string) (*scope, *block) {
	for ; s.caller != nil && s.module.providers[name] == nil; s = s.caller {
		name = passedProvider(s.call, name)
	}
	return s, s.module.providers[name]
}

// providerSetting returns one of a provider's settings, or "" if it is not known.
func (s *scope) providerSetting(name, setting string) string {
	home, b := s.provider(name)
	return textOf(home.settled(b.attribute(setting)))
}

// s3Endpoint returns the address of the S3 service that a provider is pointed at, or "" for AWS.
func (s *scope) s3Endpoint(name string) string {
	home, b := s.provider(name)
	endpoint := b.block("endpoints").attribute("s3")
	if endpoint == nil {
		return ""
	}
	return home.renderAttribute(endpoint, nil).String()
}
