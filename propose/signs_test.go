package propose

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestDirectSignsProveOneTarget(t *testing.T) {
	tell(t, []story{
		{"what is declared", "declares shop.globex.com s3://k7-ledger", "ours by declared: shop.globex.com s3://k7-ledger"},
		{
			"a served apex proves no other host",
			"declares initech.com; uses erp.initech.com",
			"ours initech.com; unsure erp.initech.com",
		},
		{
			"a guess declares nothing",
			"declares smtp.globex.com +guess; declares s3://k7-ledger +shape",
			"unsure smtp.globex.com s3://k7-ledger",
		},
		{
			"nor does a place with a party",
			"declares a.globex.com +partner; declares b.initech.com +let-in",
			"unsure a.globex.com b.initech.com",
		},
		{"nor a developer's machine", "declares a.globex.com +local", "unsure a.globex.com"},
		{"a push to a tenant or a bucket", "publishes quay.io/k7x s3://k9-drop", "ours by sent to: quay.io/k7x s3://k9-drop"},
		{"an upload to a partner", "publishes s3://k9-drop +partner", "unsure s3://k9-drop"},
		{"a push to an unknown host", "publishes push.crateyard.io +registry", "unsure push.crateyard.io"},
		{"a push to a self-hosted product", "publishes nexus.buildhub.io +registry", "ours by sent to: nexus.buildhub.io"},
		{"a copy to a host that is only named like one", "publishes nexus.buildhub.io", "unsure nexus.buildhub.io"},
		{"a push to another org's repository", "publishes github.com/globex", "unsure github.com/globex"},
		{"an upload to a bucket that starts like a vendor's", "publishes s3://aws-sam-k7x", "ours by sent to: s3://aws-sam-k7x"},
		{"a push to a vendor's tenant", "publishes docker.io/bitnami", "theirs docker.io/bitnami"},
		{
			"private and in use",
			"uses db.k7.internal k7x.vault.azure.net +guess",
			"ours by private: db.k7.internal k7x.vault.azure.net",
		},
		{"private and only fetched from", "fetches db.k7.internal", "unsure db.k7.internal"},
		{"private and a customer's", "uses k7x.vault.azure.net +partner", "unsure k7x.vault.azure.net"},
		{"a private registry is pulled from", "fetches " + ecr, "ours by private: " + ecr + "; ours by account: aws:730194826455"},
		{"AWS's own registry", "fetches " + awsECR, "theirs " + awsECR + " aws:602401143452"},
		{"a registry that may be open is pulled from", "fetches k7x.azurecr.io", "unsure k7x.azurecr.io"},
		{"a registry that may be open is logged in to", "uses k7x.azurecr.io", "ours by private: k7x.azurecr.io"},
		{"a storage account that is only fetched from", "fetches az://k7store +named", "theirs az://k7store"},
		{
			"a storage account given by name",
			"uses az://k7store +named; uses az://k9store",
			"ours by private: az://k7store; unsure az://k9store",
		},
	})
}

const (
	ecr    = "730194826455.dkr.ecr.eu-west-1.amazonaws.com"
	awsECR = "602401143452.dkr.ecr.us-west-2.amazonaws.com"
	calls  = "uses api.tillworks.io"
)

func TestStrongSignsProveAHolding(t *testing.T) {
	tell(t, []story{
		{
			"an answer",
			calls + " api.globex.com; answered tillworks.io",
			"ours by answered: api.tillworks.io; unsure api.globex.com",
		},
		{
			"an answer for a zone",
			"uses a.eu.globex.com b.globex.com; answered eu.globex.com",
			"ours a.eu.globex.com; unsure b.globex.com",
		},
		{
			"a self-hosted origin",
			"repository git.sky.io/ops/web; uses ci.sky.io ci.sky.net",
			"ours by origin: ci.sky.io; unsure ci.sky.net",
		},
		{"a public zone", "declares tillworks.io +zone; " + calls, "ours by zone: api.tillworks.io"},
		{"a private zone", "declares tillworks.io +zone +let-in; " + calls, "unsure api.tillworks.io"},
		{"a zone that is only sent to", "publishes tillworks.io +zone; " + calls, "unsure api.tillworks.io"},
		{"a guessed zone", "declares tillworks.io +zone +guess; " + calls, "unsure api.tillworks.io"},
		{
			"a delegated zone",
			"declares k.globex.com +zone; uses a.k.globex.com erp.globex.com",
			"ours by zone: a.k.globex.com; unsure erp.globex.com",
		},
		{
			"a bucket named after a host",
			"declares tillworks.io +zone; uses s3://cdn.tillworks.io",
			"ours by zone: s3://cdn.tillworks.io",
		},
		{
			"an account with its registry",
			"uses gcp:k7-live-12; fetches gcr.io/k7-live-12",
			"ours by account: gcp:k7-live-12 gcr.io/k7-live-12",
		},
		{"a registry with its account", "publishes gcr.io/k7-live-12", "ours by account: gcp:k7-live-12"},
		{"an account that is let in", "uses aws:730194826455 +let-in", "unsure aws:730194826455"},
		{"an account that is only pulled from", "fetches gcr.io/k7-live-12", "unsure gcr.io/k7-live-12"},
		{"an emulator's project", "uses gcp:k7-live-12 gcp:acme-1 +guess +development", "unsure gcp:k7-live-12"},
		{
			"an emulator's project with the org's name",
			"uses gcp:acme-test +guess +local; uses s3://acme-a +guess +development",
			"unsure gcp:acme-test; ours s3://acme-a",
		},
		{
			"an emulator's bucket with the org's name",
			"uses s3://acme +guess +local; uses s3://acme +guess +development",
			"unsure s3://acme",
		},
		{"a real bucket that an emulator copies", "uses s3://acme +guess +local; uses s3://acme +guess", "ours s3://acme"},
		{"a container's name", "declares db.shop.internal +local; uses db.shop.internal", "unsure db.shop.internal"},
		{
			"a real host that a container stands in for",
			"declares db.shop.internal +local; uses db.shop.internal +production",
			"ours by private: db.shop.internal",
		},
		{"a project with the org's name", "fetches gcp:acme-prod", "ours by org's name: gcp:acme-prod"},
		{
			"a partner's project with the org's name",
			"uses gcp:acme-prod +partner; mentions gcp:acme-prod",
			"unsure gcp:acme-prod",
		},
		{
			"a stated or deployed project",
			"uses gcp:k7-one-12 +development; uses gcp:k9-two-12 +guess +staging",
			"ours gcp:k7-one-12 gcp:k9-two-12",
		},
		{
			"a project for development",
			"uses gcp:k7-dev-12 aws:730194826455 +guess +development",
			"ours gcp:k7-dev-12 aws:730194826455",
		},
		{
			"the org's name",
			"fetches get.acme.io s3://acme-logs quay.io/acme",
			"ours by org's name: get.acme.io s3://acme-logs quay.io/acme",
		},
		{
			"the org's name and an environment",
			"uses acme-dev.okta.com acme-fans.okta.com",
			"ours acme-dev.okta.com; unsure acme-fans.okta.com",
		},
		{"the org's name in an allow-list", "fetches www.acme.io +let-in", "ours by org's name: www.acme.io"},
		{"the org's name on a partner's side", "uses s3://acme-inbound acme.io +partner", "unsure s3://acme-inbound acme.io"},
		{"the org's name in a mere mention", "mentions docker.io/acme", "unsure docker.io/acme"},
		{
			"the org's name inside another",
			"uses notacme.io acme.globex.com s3://notacme-1",
			"unsure notacme.io acme.globex.com s3://notacme-1",
		},
		{
			"the org's name without its ending",
			"repository github.com/initech-inc/x; uses a.initech.io",
			"ours by org's name: a.initech.io",
		},
		{"the org's name without a joined ending", "repository github.com/initechhq/x; uses a.initech.io", "ours a.initech.io"},
		{"the org's name without another word", "repository github.com/initech-fans/x; uses a.initech.io", "unsure a.initech.io"},
		{
			"the org's name cut too short",
			"repository github.com/zinhq/x; uses a.zin.io; repository github.com/zinchq/x; uses a.zinchq.io",
			"unsure a.zin.io",
		},
		{"a short name without its ending", "repository github.com/tlwxhq/x; uses a.tlwx.io", "ours a.tlwx.io"},
		{"the org's name across labels", "repository github.com/sportsgouv/x; uses a.sports.gouv.fr", "ours a.sports.gouv.fr"},
		{
			"the org's name in several words",
			"repository github.com/blue-fin/x; uses s3://blue-fin-logs; repository github.com/tlw-media/x; uses s3://tlw-media-logs",
			"ours s3://blue-fin-logs s3://tlw-media-logs",
		},
		{"a forge's namesake", "repository github.com/initech-inc/x; uses ghcr.io/initech initech.io", "unsure ghcr.io/initech"},
		{"an ordinary word", "repository github.com/weather/x; uses api.weather.com s3://weather-eu", "unsure api.weather.com"},
		{"an ordinary word's plural", "repository github.com/maps/x; uses api.maps.com", "unsure api.maps.com"},
		{
			"a stem of two buckets",
			"declares s3://tlw-ledger s3://tlw-media; uses s3://tlw-thumbs",
			"ours by stem: s3://tlw-thumbs",
		},
		{"a stem of one bucket", "declares s3://tlw-ledger; uses s3://tlw-thumbs", "unsure s3://tlw-thumbs"},
		{"a stem of uploads", "publishes s3://tlw-ledger s3://tlw-media; uses s3://tlw-thumbs", "unsure s3://tlw-thumbs"},
		{"an ordinary stem", "declares s3://open-tlw s3://open-k7x; uses s3://open-osm", "unsure s3://open-osm"},
		{
			"a namesake",
			"declares tillworks.io +zone; fetches tillworks.jfrog.io s3://tillworks-eu",
			"ours by namesake: tillworks.jfrog.io s3://tillworks-eu",
		},
		{"a namesake on Docker Hub", "declares tillworks.io +zone; fetches docker.io/tillworks", "unsure docker.io/tillworks"},
		{"a domain's namesake", "declares tillworks.io +zone; uses api.tillworks.com", "unsure api.tillworks.com"},
		{"an ordinary namesake", "declares harvest.io +zone; fetches harvest.jfrog.io", "theirs harvest.jfrog.io"},
		{"a memory", calls + "; remembered github.com/acme domain tillworks.io", "ours by remembered: api.tillworks.io"},
		{"another org's memory", calls + "; remembered github.com/globex domain tillworks.io", "unsure api.tillworks.io"},
		{
			"a memory lends its name",
			"uses s3://tillworks-eu; remembered github.com/acme domain tillworks.io",
			"ours s3://tillworks-eu",
		},
		{
			"a remembered tenant lends its name",
			"uses s3://tillworks-eu; remembered github.com/acme account quay.io/tillworks",
			"ours s3://tillworks-eu",
		},
		{"a remembered stem", "uses s3://tlw-thumbs; remembered github.com/acme stem tlw", "ours by remembered: s3://tlw-thumbs"},
	})
}

func TestTwoWeakSignsDecideIfOneIsOfBelonging(t *testing.T) {
	const (
		linked   = "; readme www.tillworks.io"
		branches = "uses api.tillworks.io cdn.tillworks.io mq.tillworks.io"
		stages   = "uses api.tillworks.io api.staging.tillworks.io +one-key"
		guessed  = "declares api.tillworks.io qa.tillworks.io +guess +one-key"
		asked    = "unsure api.tillworks.io"
	)
	tell(t, []story{
		{"no sign", calls, asked},
		{"a served host alone", calls + "; declares shop.tillworks.io", asked},
		{"a served host and a link", calls + "; declares shop.tillworks.io" + linked, "ours by served: api.tillworks.io"},
		{"a guessed host and a link", calls + "; declares shop.tillworks.io +guess" + linked, asked},
		{"a guessed host for each environment alone", guessed, asked},
		{"a guessed host for each environment and a link", guessed + linked, "ours by served: api.tillworks.io"},
		{"a stated host for each environment", calls + "; declares a.tillworks.io qa.tillworks.io +one-key", "ours api.tillworks.io"},
		{"a contact alone", calls + "; contact tillworks.io", asked},
		{"a contact and a link", calls + "; contact mail.tillworks.io" + linked, "ours by contact: api.tillworks.io"},
		{"authors alone", calls + "; authors tillworks.io tillworks.io", asked},
		{"authors and a link", calls + "; authors tillworks.io" + linked, "ours by authors: api.tillworks.io"},
		{"other authors and a link", calls + "; authors globex.com" + linked, asked},
		{"a likeness alone", "uses api.acmepay.io", "unsure api.acmepay.io"},
		{"a likeness and a link", "uses api.acmepay.io; readme acmepay.io", "ours by like the org: api.acmepay.io"},
		{
			"a likeness behind a prefix",
			"uses a.getacme.io b.notacme.io; readme getacme.io notacme.io",
			"ours a.getacme.io; unsure b.notacme.io",
		},
		{
			"a likeness at the org's end",
			"repository github.com/cityofarden/x; uses a.arden.gov; readme arden.gov",
			"ours a.arden.gov",
		},
		{
			"a likeness to a proven name",
			"declares tillworks.io +zone; uses s3://tillworksmedia",
			"ours by like the org: s3://tillworksmedia",
		},
		{
			"a likeness by a shared word",
			"repository github.com/tlw-works/x; uses a.pay-tlw.io; readme pay-tlw.io",
			"ours a.pay-tlw.io",
		},
		{"a likeness across labels", "repository github.com/city-helfi/x; uses a.hel.fi; readme hel.fi", "ours a.hel.fi"},
		{
			"a likeness that goes on from a word",
			"repository github.com/city-arden/x; uses a.ardenpay.io; readme ardenpay.io",
			"ours a.ardenpay.io",
		},
		{
			"no likeness from an ordinary word",
			"repository github.com/city-arden/x; uses a.citypay.io; readme citypay.io",
			"unsure a.citypay.io",
		},
		{"a likeness to a short proven name", "declares tlwx.io +zone; uses s3://tlwxmedia", "ours s3://tlwxmedia"},
		{
			"an org that goes on from the domain",
			"repository github.com/ardenit/x; uses a.arden.no; readme arden.no",
			"ours a.arden.no",
		},
		{
			"a short word at the org's end",
			"repository github.com/cityoftlwx/x; uses a.tlwx.gov; readme tlwx.gov",
			"unsure a.tlwx.gov",
		},
		{"a shared ordinary word", "repository github.com/kiwi-works/x; uses a.kiwi-pay.io; readme kiwi-pay.io", "unsure a.kiwi-pay.io"},
		{
			"a proven name inside a tenant's",
			"declares tillworks.io +zone; fetches gui-tillworks.netlify.app gui-tillworks.com",
			"unsure gui-tillworks.netlify.app; theirs gui-tillworks.com",
		},
		{"a short ordinary name", "repository github.com/fox/x; uses a.fox.io; readme fox.io", "ours by like the org: a.fox.io"},
		{"a likeness counts once", "repository github.com/acme/acmepay; uses api.acmepay.io", "unsure api.acmepay.io"},
		{
			"a repository named as the domain",
			"repository github.com/acme/tillworks.io; " + calls + linked,
			"ours by project's name: api.tillworks.io",
		},
		{"a repository named after a vendor", "repository github.com/acme/tillworks; " + stages + linked, asked},
		{"a bucket with the repository's name", "uses s3://shopfront-media", "ours by project's name: s3://shopfront-media"},
		{"a word of the repository's name", "repository github.com/acme/tlw-reader; uses s3://tlw-media", "ours s3://tlw-media"},
		{"a word of two letters", "repository github.com/acme/tw-reader; uses s3://tw-media", "unsure s3://tw-media"},
		{"the repository's name further on", "uses s3://globex-shopfront", "unsure s3://globex-shopfront"},
		{"a bucket that is only fetched from", "fetches s3://shopfront-media", "unsure s3://shopfront-media"},
		{"an image with the repository's name", "fetches k7x.azurecr.io +shop-image", "ours by project's name: k7x.azurecr.io"},
		{"a host that starts with the repository's name", "uses shopfront-prod.globex.com", "unsure shopfront-prod.globex.com"},
		{
			"a likeness to the repository and a contact",
			"uses a.shopfront.io; contact shopfront.io",
			"ours by contact: a.shopfront.io",
		},
		{"three branches and a contact", branches + "; contact tillworks.io", "ours api.tillworks.io"},
		{
			"two branches and www",
			"uses api.tillworks.io a.cdn.tillworks.io b.cdn.tillworks.io www.tillworks.io; contact tillworks.io",
			asked,
		},
		{"a partner's branches", branches + " +partner; contact tillworks.io", asked},
		{"environments and a contact", stages + "; contact tillworks.io", "ours api.tillworks.io"},
		{"environments under two keys", calls + " +one-key; uses qa.tillworks.io +other-key; contact tillworks.io", asked},
		{
			"a domain for each environment",
			"uses api.tillworks.io api.stage-tillworks.io +one-key; contact tillworks.io",
			"ours api.tillworks.io api.stage-tillworks.io",
		},
		{
			"environments that are only fetched from",
			"fetches api.tillworks.io qa.tillworks.io +one-key; contact tillworks.io",
			asked,
		},
		{"a partner's environments", stages + " +partner; contact tillworks.io", asked},
		{"an example's environments", calls + " +one-key; uses qa.tillworks.io +one-key +sample; contact tillworks.io", asked},
		{
			"a demonstration and a laptop",
			"uses api.tillworks.io demo.tillworks.io local.tillworks.io +one-key; contact tillworks.io",
			asked,
		},
		{"pushes for each environment", "publishes api.tillworks.io qa.tillworks.io +one-key", asked},
		{"branches that are only fetched from", calls + "; fetches a.tillworks.io b.tillworks.io; contact tillworks.io", asked},
		{
			"a counterpart that is only fetched from",
			"uses api.acme.com +one-key; fetches api.tillworks.io +one-key +staging" + linked,
			asked,
		},
		{
			"a stem has no twins",
			"uses a.stage-k7x.io +one-key; fetches s3://k7x-a; uses s3://k7x-b +one-key +local; contact k7x.io",
			"unsure s3://k7x-b",
		},
		{
			"a name under too many endings",
			"uses api.tillworks.io api.qa-tillworks.io +one-key; contact tillworks.io; " +
				"fetches tillworks.de tillworks.fr tillworks.nl tillworks.es tillworks.no tillworks.fi tillworks.se",
			asked,
		},
		{"a sandbox", "uses api.tillworks.io api.sandbox.tillworks.io +one-key; contact tillworks.io", asked},
		{
			"every sign that a vendor earns",
			"repository github.com/acme/tillworks-sync; " + branches + "; " + stages + linked,
			asked,
		},
		{"buckets for each environment", "uses s3://k7x-prod s3://k7x-staging +one-key", "unsure s3://k7x-prod s3://k7x-staging"},
		{
			"a counterpart",
			"uses api.acme.com +one-key; " + calls + " +one-key +staging" + linked,
			"ours by counterpart: api.tillworks.io",
		},
		{
			"another's site is no counterpart",
			"uses www.acme.com +one-key +staging; uses www.globex.com +one-key; readme globex.com",
			"unsure www.globex.com",
		},
		{"a counterpart needs a key", "uses api.acme.com; " + calls + " +staging" + linked, asked},
		{
			"a counterpart in an example",
			"uses acme.com; uses api.acme.com +one-key +sample; " + calls + " +one-key +staging" + linked,
			asked,
		},
		{"another service in its place", "uses mock.acme.com +one-key; " + calls + " +one-key +staging" + linked, asked},
		{"a second host in the same environment", "uses api.acme.com +one-key; " + calls + " +one-key" + linked, asked},
	})
}

func TestAnInnerHostCountsBesideTheClosestLikenessToTheOrg(t *testing.T) {
	const registry = "fetches images.arden.io +registry"
	tell(t, []story{
		{"a registry", "fetches images.acmecloud.io +registry", "ours by like the org: images.acmecloud.io"},
		{"a partner's registry", "mentions acmecloud.io; fetches hub.acmecloud.io +registry +partner", "unsure hub.acmecloud.io"},
		{"a host for testing", "uses api.dev.acmecloud.io", "ours by like the org: api.dev.acmecloud.io"},
		{"one that is only fetched from", "fetches api.dev.acmecloud.io", "unsure api.dev.acmecloud.io"},
		{"a sandbox", "uses api.sandbox.acmecloud.io", "unsure api.sandbox.acmecloud.io"},
		{"a tenant", "uses acmecloud-dev.okta.com", "unsure acmecloud-dev.okta.com"},
		{"a firm whose name starts alike", "uses api.staging.acmebank.com", "unsure api.staging.acmebank.com"},
		{"an org with a common ending", "repository github.com/ardencode/x; " + registry, "ours images.arden.io"},
		{"an org of another's fans", "repository github.com/arden-fans/x; " + registry, "unsure images.arden.io"},
		{"an org that shares a word", "repository github.com/north-arden/x; " + registry, "unsure images.arden.io"},
		{"a proven name", "declares arden.fi +zone; " + registry, "ours images.arden.io"},
		{"a longer name than that", "declares arden.fi +zone; uses api.dev.ardenbank.io", "unsure api.dev.ardenbank.io"},
		{"no likeness", "fetches images.tillworks.io +registry; authors tillworks.io", "unsure images.tillworks.io"},
	})
}

func TestALinkToAnOrgOnAForge(t *testing.T) {
	const proven = "declares tillworks.io +zone; "
	tell(t, []story{
		{"none", "fetches github.com/k7x ghcr.io/k7x", "theirs github.com/k7x ghcr.io/k7x"},
		{"alone", "fetches github.com/k7x ghcr.io/k7x; readme github.com/k7x", "unsure github.com/k7x ghcr.io/k7x"},
		{"with a proven name", proven + "fetches github.com/tillworks; readme github.com/tillworks", "ours github.com/tillworks"},
		{"with a mere likeness", "fetches github.com/acme-fans; readme github.com/acme-fans", "unsure github.com/acme-fans"},
		{"a registry's likeness", "fetches quay.io/acme-fans; readme quay.io/acme-fans", "unsure quay.io/acme-fans"},
		{"on another platform", "fetches quay.io/k7x; readme github.com/k7x", "theirs quay.io/k7x"},
	})
}

func TestNamesAsTeamsVaryThem(t *testing.T) {
	const linked = "uses a.%[1]s; readme %[1]s"
	tell(t, []story{
		{"a domain for files", "uses acmecdn.net acme-assets.io", "ours by org's name: acmecdn.net acme-assets.io"},
		{"a short name before cdn", "repository github.com/tlw/x; uses tlwcdn.net", "unsure tlwcdn.net"},
		{"an org behind an article", "repository github.com/getarden/x; " + fmt.Sprintf(linked, "ardenpay.io"), "ours a.ardenpay.io"},
		{"too little behind it", "repository github.com/thermos/x; " + fmt.Sprintf(linked, "rmospay.io"), "unsure a.rmospay.io"},
		{"three letters and a common word", "declares tlw.io +zone; " + fmt.Sprintf(linked, "tlwcloud.io"), "ours a.tlwcloud.io"},
		{"three letters and any other", "declares tlw.io +zone; " + fmt.Sprintf(linked, "tlwix.io"), "unsure a.tlwix.io"},
		{"a repository named as a host", "repository github.com/acme/pay.tlw.fi; " + fmt.Sprintf(linked, "tlw.fi"), "ours a.tlw.fi"},
		{"a public tenant that is the org's", "repository github.com/bitnami/x; publishes docker.io/bitnami", "ours docker.io/bitnami"},
		{"a public bucket of the org's project", "repository github.com/gvisorhq/x; uses gs://gvisor", "ours gs://gvisor"},
		{"one of a project with a shorter name", "repository github.com/gvisorfans/x; uses gs://gvisor", "theirs gs://gvisor"},
		{
			"a chapter and its parent body",
			"repository github.com/arden-uk/x; uses a.arden.net b.arden.org.uk; readme arden.net arden.org.uk",
			"unsure a.arden.net; ours b.arden.org.uk",
		},
		{"an application that a record points at", "uses acme-docs.netlify.app", "ours by like the org: acme-docs.netlify.app"},
		{"one that is only called", "uses acme-docs.netlify.app +guess", "unsure acme-docs.netlify.app"},
	})
}

func TestAnAccountFollowsWhatBearsItsName(t *testing.T) {
	const bucket = "s3://tlw-state-730194826455"
	tell(t, []story{
		{"a bucket of state", "declares " + bucket + " +state", "ours by account: aws:730194826455"},
		{"any other bucket", "declares " + bucket + "; mentions aws:730194826455", "theirs aws:730194826455"},
		{"a date", "declares s3://tlw-state-202609301415 +state; mentions aws:202609301415", "theirs aws:202609301415"},
		{"the bucket keeps its stem", "declares s3://tlw-logs " + bucket + " +state; uses s3://tlw-media", "ours by stem: s3://tlw-media"},
		{"a registry that is pulled from", "fetches gcr.io/k7x-build", "unsure gcr.io/k7x-build gcp:k7x-build"},
	})
}

func TestEverySignHasItsRowInTheManual(t *testing.T) {
	manual, err := os.ReadFile("../docs/ownership.md")
	if err != nil {
		t.Fatal(err)
	}
	strengthNames := map[strength]string{weak: "weak", belonging: "belonging", strong: "strong", direct: "direct"}
	for _, s := range signs {
		want := "| " + s.name + " | " + strengthNames[s.strength] + " |"
		if !strings.Contains(string(manual), want) {
			t.Errorf("docs/ownership.md lacks %q", want)
		}
	}
}
