package finding

// CISystem is the topic of the services that run a repository's pipelines.
const CISystem Topic = "ci"
