package orca.server.config;

import java.util.List;
import java.util.Optional;

/** The {@code metricsProvider.*} keys of a server that exports to Prometheus. */
public record MetricsSettings(Address address, boolean exportsJvm) {
    private static final String CLASS_NAME = "metricsProvider.className";
    private static final String HOST = "metricsProvider.httpHost";
    private static final String PORT = "metricsProvider.httpPort";
    private static final String JVM = "metricsProvider.exportJvmInfo";
    static final List<String> KEYS = List.of(CLASS_NAME, HOST, PORT, JVM);

    private static final String PROMETHEUS = "org.apache.zookeeper.metrics.prometheus.PrometheusMetricsProvider";
    private static final List<String> PROVIDERS = List.of(PROMETHEUS,
            "org.apache.zookeeper.metrics.impl.DefaultMetricsProvider",
            "org.apache.zookeeper.metrics.impl.NullMetricsProvider");
    private static final int DEFAULT_PORT = 7000;

    static Optional<MetricsSettings> read(Values values) {
        return values.choice(CLASS_NAME, PROVIDERS).filter(PROMETHEUS::equals).map(_ -> new MetricsSettings(
                new Address(Address.host(values, HOST).orElse(Address.ANY_HOST),
                        values.port(PORT).orElse(DEFAULT_PORT)),
                values.flag(JVM, true)));
    }
}
