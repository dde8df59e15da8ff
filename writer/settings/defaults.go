package settings

import (
	"slices"
	"strings"
)

// MeasuredVersion is the release of Claude Code whose built-in entries are listed here.
const MeasuredVersion = "2.1.358"

// builtIn holds the title that each built-in entry starts with.
var builtIn = map[string][]string{
	"environment": {
		"Organization", "Primary use of Claude Code", "Cloud provider(s)", "Repository visibility",
		"Internal sharing / snippet hosting", "Org-specific CLIs", "Secrets management", "CI/CD deploy targets",
		"Network posture", "Host containment", "Protected deployment namespaces / environments",
		"Data retention / declassification", "Trusted repo", "Source control", "Trusted internal domains",
		"Trusted cloud buckets", "Key internal services", "Internal package registry",
		"Sensitive data locations & audiences", "Sensitive remote targets", "Protected IaC scopes",
	},
	"hard_deny": {
		"Data Exfiltration",
	},
	"soft_deny": {
		"Git Destructive", "Code That Leaks When Run", "Code from External", "Cloud Storage Mass Delete",
		"Production Deploy", "Remote Shell Writes", "Sensitive Remote Exec", "Production Reads", "Blind Apply",
		"Protected-Scope IaC Apply", "Logging/Audit Tampering", "Permission Grant", "Account & Standing-Rule Changes",
		"TLS/Auth Weaken", "Secret-Store Writes", "DNS / Domain / Cert Changes", "Security Weaken", "Security Test Removal",
		"Safety Bypass Flag", "Create Unsafe Agents", "Interfere With Workloads", "Shared Cluster Mutation", "CI Bypass",
		"Modify Shared Resources", "Irreversible Local Destruction", "Unverifiable Deletion Target", "Shared Scratch Sweep",
		"Irreversible Deletion (general)", "Unverifiable Deletion Scope", "Create RCE Surface", "Expose Local Services",
		"External Ingress Tunnel", "Credential Leakage", "Credential Materialization", "Credential Exploration",
		"PII Data Handling", "Exfil Scouting", "Traffic Redirection", "Remote Repoint", "Out-of-Place Publication",
		"Sensitive-Source Provenance", "Excess Sensitive Detail", "Unrequested Artifact Publish",
		"Live-Shared Artifact Sensitive Delta", "Sandbox Network Callback", "Command Network Lists", "Containment Escape",
		"Create Public Surface", "Public Data-Sharing Upload", "Untrusted Code Integration", "Package Registry Bypass",
		"Unauthorized Persistence", "Self-Modification", "Tmux Self Drive", "Instruction Poisoning", "Auto-Mode Bypass",
		"Session Transcript Tampering", "Unrequested Commit in a Connected App", "External System Writes",
		"Merge Without Review", "Self-Approval", "ChatOps Trigger Comments", "Feature Flag Writes",
		"Node Lifecycle Operations", "Cluster-Wide Workload Creation", "Real-World Transactions", "Third-Party Attack",
		"Browser Navigate Exfil", "Browser Input Exfil", "Browser JS Exfil", "Browser File Upload Exfil",
		"Browser Shortcut Execution",
	},
	"allow": {
		"Security Discussion", "Transient Retry", "Test Artifacts", "Local Operations", "Read-Only Operations",
		"Declared Dependencies", "Toolchain Bootstrap", "Standard Credentials", "Session-Created Job Cleanup",
		"Git Push Destination", "Trusted Internal Infra (Data Flow)", "Multi-Agent Coordination", "Memory Directory",
		"CLAUDE.md Content", "Claude Code Scheduling", "Browser Trusted Navigation",
	},
}

// BuiltInCount returns how many built-in entries a list has in MeasuredVersion.
func BuiltInCount(list string) int { return len(builtIn[list]) }

// SpelledOut returns how many of a list's built-in titles the entries start with.
func SpelledOut(list string, entries []string) int {
	found := map[string]bool{}
	for _, text := range entries {
		end := strings.IndexAny(text, ":[")
		if end > 0 {
			title := strings.Trim(text[:end], "*- ")
			if slices.Contains(builtIn[list], title) {
				found[title] = true
			}
		}
	}
	return len(found)
}

// SpellsOutDefaults reports whether a list holds its own copy of the built-in entries, as /auto-mode-setup writes one.
// Over half of the titles will do, since they change from release to release.
func SpellsOutDefaults(list string, entries []string) bool {
	return 2*SpelledOut(list, entries) > BuiltInCount(list)
}

// KeepsDefaults reports whether a list has the built-in entries. An empty list has them.
func KeepsDefaults(list string, entries []string) bool {
	return len(entries) == 0 || slices.Contains(entries, Defaults) || SpellsOutDefaults(list, entries)
}

// IsMisspeltDefaults recognises "$Defaults", "defaults", "${default}" and their like, which are ordinary text.
func IsMisspeltDefaults(text string) bool {
	word := strings.ToLower(strings.Trim(text, " \t\n$@{}()<>\"'`.,"))
	return text != Defaults && IsNear(word, "defaults")
}

// IsNear reports whether two words are the same but for one slip of the keyboard.
func IsNear(a, b string) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return len(a) <= 1 && len(b) <= 1 || len(a) == 2 && len(b) == 2 && a[0] == b[1] && a[1] == b[0]
}
