package keys

import (
	"slices"
	"strings"

	"trustmap/internal/table"
	"trustmap/scanners/finding"
	"trustmap/scanners/target"
)

// Meaning is the sort of target that a key names.
type Meaning uint8

// The meanings.
const (
	Nothing Meaning = iota
	BucketName
	LikelyBucket // the key has "bucket" before its last word, as BUCKET_UPLOADS and buckets.logs do
	StorageAccount
	SubscriptionID
	AccountID
	ProjectID
	ImageName
	RegistryAddress
	AzureRegistryName
	HostOrURL
	LikelyHost // the key has "host" or "domain" before its last word, as DOMAIN_OLD does
)

// Meaning returns the sort of target that the key names, for the values that do not show it themselves.
func (k *Key) Meaning() Meaning {
	switch {
	case k.Subject == Bucket || k.namesStore():
		return BucketName
	case k.namesACR():
		return AzureRegistryName
	case k.Subject == Account && k.isAboutStorage():
		return StorageAccount
	case k.Subject == Subscription || k.isOneOf("subscriptions"):
		return SubscriptionID
	case k.Subject == Account || k.Subject == "" && k.isOneOf("accounts"):
		return AccountID
	case k.Subject == Project:
		return ProjectID
	case k.Subject == Image || k.namesImage():
		return ImageName
	case k.isServiceRegistry():
		return HostOrURL
	case k.namesRegistry():
		return RegistryAddress
	case k.Subject.isPlace():
		return HostOrURL
	case k.Subject == "" && k.namesBucketByUse():
		return LikelyBucket
	case k.Subject == "" && (k.Has("host", "hostname", "domain", "fqdn") || k.isOneOf("domains")):
		return LikelyHost
	}
	return Nothing
}

// MayNameWord reports whether a value without dots, colons or slashes can be a target under the key.
func (k *Key) MayNameWord() bool {
	return k.Subject != "" || k.subjectAbove != "" || k.own != 0 || k.Has("bucket")
}

// HoldsSecret reports whether the key is a secret's, as PGPASSWORD is, or names one in a map of secrets.
func (k *Key) HoldsSecret() bool {
	if k.Subject != "" {
		return k.Subject == Secret
	}
	return table.MatchAny("*password *passwd *token *secret", last(k.words)) || k.isOneOf("secrets") || k.isOneOf("credentials")
}

// isOneOf reports whether the key is one in a map of such things.
func (k *Key) isOneOf(plural string) bool { return slices.Contains(k.above, plural) }

// namesStore recognises s3_name and gcs.name.
func (k *Key) namesStore() bool {
	return len(k.words) == 1 && k.Has("s3", "gcs") && last(k.whole) == "name"
}

// namesACR recognises ACR_NAME and azureContainerRegistryName.
func (k *Key) namesACR() bool {
	isRegistry := table.MatchAny("acr azurecr", last(k.words)) || k.Subject == Registry && k.own&Azure != 0
	return isRegistry && last(k.whole) == "name"
}

func (k *Key) namesBucketByUse() bool {
	if table.MatchAny("bucket s3 gcs", k.beforeLast()) && table.MatchAny("path location", last(k.words)) && len(k.words) > 2 {
		return true // as in EXPORT_BUCKET_PATH, which starts with the bucket
	}
	if bucketAttributes.has(k.words...) {
		return false
	}
	isPlural := last(k.above) == "buckets" || last(k.above) == "bucketnames"
	return isPlural || k.Has("bucket")
}

func (k *Key) isAboutStorage() bool {
	return k.beforeLast() == "storage" || k.Has("storageaccount") || k.About(Azure) && k.Has("storage")
}

// namesImage recognises image.repository, DOCKER_REPO, IMAGE_PREFIX and their like.
func (k *Key) namesImage() bool {
	if last(k.whole) == "container" {
		return !k.About(Azure) && !k.Has("storage")
	}
	isOfImage := vocabulary()[k.beforeLast()].topics == Container
	return isOfImage && table.MatchAny("repository repo prefix base path ref", last(k.words))
}

// isServiceRegistry recognises the registries that hold no packages.
func (k *Key) isServiceRegistry() bool {
	return k.namesRegistry() && (k.Has("schema", "service", "eureka") || slices.Equal(k.above, []string{"schema"}))
}

func (k *Key) namesRegistry() bool {
	return k.Subject == Registry || k.Subject.isPlace() && k.beforeLast() == "registry"
}

// BucketScheme returns the cloud that the nearest key speaks of, or else the keys above it.
func (k *Key) BucketScheme() string {
	for _, topics := range []Topics{k.own, k.topics} {
		switch topics & (AWS | GCP | R2) {
		case AWS:
			return "s3"
		case GCP:
			return "gs"
		case R2, R2 | AWS:
			return "r2"
		}
	}
	return target.AnyScheme
}

// IsID reports whether the key ends in "id".
func (k *Key) IsID() bool { return strings.HasSuffix(last(k.whole), "id") || last(k.whole) == "ids" }

// IsDisplayName recognises project_name below a key about Google Cloud, which is not the project's id.
func (k *Key) IsDisplayName() bool { return last(k.whole) == "name" && k.own&GCP == 0 }

// IsDownload reports whether the key says that its value is only fetched from, or let in.
func (k *Key) IsDownload() bool {
	if k.Party == finding.LetIn {
		return true
	}
	return k.Subject != Bucket && (k.About(Downloads) || k.Has("source", "repo", "repos", "repository", "chart"))
}

// Telling reports whether a name says that its value is a target, whatever the value looks like.
func Telling(name string) bool {
	subject := alone(name).Subject
	return subject != "" && subject != Secret
}

// IsEndpoint reports whether a name may be that of the address of an S3 service.
func IsEndpoint(name string) bool {
	const names = "endpoint endpoints endpointurl regionendpoint s3url awsendpoint awsendpointurl awsendpointurls3 " +
		"*s3*endpoint *s3*endpointurl *storageendpoint *storageendpointurl *bucketendpoint minioendpoint *r2endpoint " +
		"*spacesendpoint *objectstoreserver *objectstorehost *objectstoreurl *objectstoreendpoint"
	for _, mark := range [...]string{"ndpoint", "NDPOINT", "3", "tore", "TORE"} { // which most names lack
		if strings.Contains(name, mark) {
			return table.MatchAny(names, strings.Join(table.Split(name), ""))
		}
	}
	return false
}
