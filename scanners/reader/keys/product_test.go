package keys

import "testing"

func TestWhatPrometheusScrapesIsNotPrometheus(t *testing.T) {
	prometheus := Named("prometheus")
	for name, want := range map[string]string{"url": "Prometheus", "urls": "", "targets": ""} {
		k := prometheus.Child(name)
		if got := k.Product(); got != want {
			t.Errorf("prometheus.%s names the product %q, want %q", name, got, want)
		}
	}
}
