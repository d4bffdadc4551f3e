package orca.server.metrics;

import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.instrumentation.jvm.JvmMetrics;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.InfoSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import orca.server.config.MetricsSettings;

/** Serves the lines of {@code mntr} at {@code /metrics}, named as in ZooKeeper 3.9: without {@code zk_}. */
public final class PrometheusEndpoint implements AutoCloseable {
    private static final Set<String> COUNTERS =
            Set.of("orca_reads_served", "orca_reads_waited", "orca_barriers", "orca_flush_rounds");

    private final HTTPServer server;

    /**
     * Starts to listen.
     *
     * @param lines gives nothing while the server does not serve
     */
    public PrometheusEndpoint(MetricsSettings settings, Supplier<Map<String, Object>> lines) throws IOException {
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register((MultiCollector) () -> snapshots(lines.get()));
        if (settings.exportsJvm()) {
            JvmMetrics.builder().register(registry);
        }
        try {
            server = HTTPServer.builder().inetAddress(settings.address().awaitResolved().getAddress())
                    .port(settings.address().port()).registry(registry).buildAndStart();
        } catch (IOException e) {
            throw new IOException("Cannot listen on " + settings.address() + " for Prometheus", e);
        }
    }

    @Override
    public void close() {
        server.close();
    }

    /** The lines that are words, not numbers, become the labels of {@code orca_info}. */
    private static MetricSnapshots snapshots(Map<String, Object> lines) {
        MetricSnapshots.Builder snapshots = MetricSnapshots.builder();
        Labels.Builder words = Labels.builder();
        lines.forEach((name, value) -> {
            if (value instanceof Number number) {
                snapshots.metricSnapshot(snapshot(name, number.doubleValue()));
            } else {
                words.label(name.replaceFirst("^orca_", ""), value.toString());
            }
        });
        if (!lines.isEmpty()) {
            snapshots.metricSnapshot(InfoSnapshot.builder().name("orca")
                    .dataPoint(InfoSnapshot.InfoDataPointSnapshot.builder().labels(words.build()).build()).build());
        }
        return snapshots.metricSnapshot(snapshot("orca_serving", lines.isEmpty() ? 0 : 1)).build();
    }

    private static MetricSnapshot snapshot(String name, double value) {
        if (COUNTERS.contains(name)) {
            return CounterSnapshot.builder().name(name)
                    .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder().value(value).build()).build();
        }
        return GaugeSnapshot.builder().name(name)
                .dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder().value(value).build()).build();
    }
}
