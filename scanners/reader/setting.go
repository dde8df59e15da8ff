package reader

import (
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/reader/keys"
)

// Telling reports whether a key's name says that its value is a target, whatever the value looks like.
func Telling(name string) bool { return keys.Telling(name) }

// PartyOf tells whether the name of a variable or a parameter speaks of someone else, or of those who are let in.
func PartyOf(name string) finding.Party { return keys.PartyOf(name) }

// setting reads one expanded line under a key: as what the key names, or else by its shape.
func (r Reader) setting(text string, line int, k *keys.Key) {
	if k.Ignored || strings.HasPrefix(text, "v=") { // a mail policy
		return
	}
	r = r.withParty(k.Party)
	if strings.Contains(text, "-src ") || strings.Contains(text, "'self'") {
		r.contentPolicy(text, line)
		return
	}
	if strings.Contains(text, "Host(`") {
		r.routingRule(text, line)
		return
	}
	role := finding.Uses
	switch {
	case k.About(keys.Links) || strings.Contains(text, "href=") || k.Subject == "" && isSentence(text):
		r = r.AtMost(finding.Mentions)
	case k.IsDownload() || r.inScript && k.Subject == "" && strings.HasPrefix(text, "http"):
		role = finding.Fetches
	}
	r.detail.Setting, r.detail.Product = k.Setting(), k.Product()
	r.detail.Named = k.Subject == keys.Bucket || k.Subject == keys.Account
	before := r.Out.found
	r.byKey(text, line, k, role)
	if r.Out.found > before || k.HoldsSecret() && !pointsToSecret(text) {
		return
	}
	r = r.atBest(finding.ByKey)
	if k.Meaning() == keys.Nothing {
		r = r.atBest(finding.ByShape)
	}
	r.scan(text, line, role)
}

// isSentence tells prose from a line of options.
func isSentence(text string) bool {
	return strings.Count(text, " ") > 3 && !strings.Contains(text, " -") && !strings.Contains(text, "=")
}

// pointsToSecret tells the address of a secret from the secret itself.
func pointsToSecret(text string) bool {
	return strings.Contains(text, "://") || table.MatchAny("arn:* projects/* /subscriptions/*", text)
}

// contentPolicy reads the sources that a content security policy lets in.
func (r Reader) contentPolicy(text string, line int) {
	r.detail.Basis = finding.ByShape
	r = r.withParty(finding.LetIn)
	for source := range strings.FieldsFuncSeq(text, isSeparator) {
		r.take(source, line, Host, finding.Fetches)
	}
}

// routingRule reads the hosts that a rule of Traefik serves: Host(`a`) || Host(`b`, `c`).
func (r Reader) routingRule(text string, line int) {
	for {
		before, rule, found := strings.Cut(text, "Host(`")
		if !found {
			return
		}
		hosts, rest, _ := strings.Cut(rule, ")")
		if !strings.HasSuffix(before, "!") {
			r.take(strings.ReplaceAll(hosts, "`", ""), line, Host, finding.Declares)
		}
		text = rest
	}
}

// byKey reads a value as the sort of target that its key names.
func (r Reader) byKey(text string, line int, k *keys.Key, role finding.Role) {
	firmest := r.detail.Basis
	r.detail.Basis = min(firmest, finding.ByKey)
	isURL := strings.Contains(text, "://")
	switch k.Meaning() {
	case keys.BucketName:
		r.bucket(text, line, k, role)
	case keys.LikelyBucket:
		if isLikeBucket(text) {
			r.detail.Named = true
			r.bucket(text, line, k, role)
		}
	case keys.StorageAccount:
		r.take(text, line, Bucket("az"), role)
	case keys.SubscriptionID:
		r.take(text, line, AzureSubscription, role)
	case keys.AccountID:
		r.account(text, line, k, role)
	case keys.ProjectID:
		r.project(text, line, k, role)
	case keys.ImageName:
		if !isURL && !k.About(keys.Links) && isImage(text) {
			r.take(text, line, Image, finding.Fetches)
		}
	case keys.RegistryAddress:
		if isURL && !k.About(keys.Container) {
			r.take(text, line, Packages, role)
		} else if strings.Contains(text, ".") {
			r.take(text, line, ImageRegistry, finding.Fetches)
		}
	case keys.AzureRegistryName:
		r.take(text, line, NameOn("azurecr.io"), role)
	case keys.HostOrURL:
		if k.Served() == keys.ServedByIngress {
			r.detail.Basis = firmest
		}
		r.host(text, line, k, role)
	case keys.LikelyHost:
		if !strings.ContainsAny(text, " /") && !isFileName(text) && !isCodeName(text) {
			r.take(text, line, Host, role)
		}
	case keys.Nothing:
	}
}

func (r Reader) bucket(text string, line int, k *keys.Key, role finding.Role) {
	isSwitch := table.MatchAny("true false yes off null none nil", text) // as in create_bucket: yes
	if isSwitch || k.About(keys.OtherProduct|keys.Azure) || strings.Contains(text, "://") {
		return
	}
	r.detail.Guessed = r.endpoint == "" && k.Has("object", "objectstore", "spaces", "b2", "wasabi", "cos", "oss")
	r.take(text, line, Bucket(k.BucketScheme()), role)
}

// isLikeBucket is for a value whose key only hints at a bucket. It leaves out words, regions and paths.
func isLikeBucket(text string) bool {
	isRegion := table.MatchAny("us-* eu-* ap-* ca-* sa-* af-* me-* europe-* asia-*", text) && strings.Count(text, "-") <= 2
	return strings.Contains(text, "-") && !strings.ContainsAny(text, "/:") && !isRegion
}

func (r Reader) account(text string, line int, k *keys.Key, role finding.Role) {
	if k.About(keys.GCP|keys.Azure|keys.OtherProduct) || strings.HasPrefix(text, "arn:") {
		return
	}
	if k.NamesWhose() {
		role = min(role, finding.Fetches)
	}
	if k.About(keys.AWS) || r.speaksOf(keys.AWS) {
		r.take(text, line, AWSAccount, role)
	}
}

// project needs a sign of Google Cloud, since every other product has projects too.
func (r Reader) project(text string, line int, k *keys.Key, role finding.Role) {
	switch {
	case k.About(keys.OtherProduct|keys.Links) || k.Has("image"):
	case k.About(keys.GCP):
		if !k.IsDisplayName() {
			r.take(text, line, GCPProject, role)
		}
	case k.IsID():
		r.detail.Guessed = !r.speaksOf(keys.GCP)
		if !r.detail.Guessed || strings.Contains(text, "-") {
			r.take(text, line, GCPProject, role)
		}
	}
}

// isImage tells an image reference from the path of a picture or of a virtual machine's disk.
func isImage(text string) bool {
	const others = "*.png *.jpg *.jpeg *.svg *.gif *.webp *.ico *.tar */images/family/* projects/*"
	return strings.Contains(text, "/") && !table.MatchAny(others, text)
}

func (r Reader) host(text string, line int, k *keys.Key, role finding.Role) {
	if strings.Count(text, " ") > strings.Count(text, ".") || strings.Contains(text, ";") {
		return
	}
	served := k.Served()
	isDeployed := r.Env != "" && r.Env != finding.Local
	switch {
	case served == keys.ServedZone:
		r.take(text, line, Zone, finding.Declares)
	case served == keys.ServedHost, served == keys.ServedByIngress, served == keys.ServedWhenDeployed && isDeployed:
		r.take(text, line, Host, finding.Declares)
	case strings.Contains(text, "://"):
	case strings.Contains(text, "@") && k.Has("host", "server"): // a login, and no email address
		r.take(text, line, sshHost, role)
	case k.Subject == keys.Host || !isFileName(text):
		r.take(text, line, Host, role)
	}
}

// isFileName recognises deploy.sh, which could be a host too.
func isFileName(text string) bool {
	name, _, _ := strings.Cut(text, "/")
	_, ending, _ := strings.Cut(name, ".")
	return fileEndings().Has(ending)
}

// speaksOf reports whether a file's text or path shows a sign of AWS, or of Google Cloud.
func (f *File) speaksOf(cloud keys.Topics) bool {
	if f.cloudsSought&cloud == 0 {
		f.cloudsSought |= cloud
		marks := "aws AWS Aws us-east- us-west- eu-west- eu-central- eu-north- ap-south ap-northeast- ca-central- sa-east-"
		if cloud == keys.GCP {
			marks = "google GOOGLE gcp GCP gcloud gke gcr.io pkg.dev gserviceaccount irebase"
		}
		for mark := range strings.FieldsSeq(marks) {
			if strings.Contains(f.Text, mark) || strings.Contains(f.Path, mark) {
				f.clouds |= cloud
				break
			}
		}
	}
	return f.clouds&cloud != 0
}
