package orca.scenarios.operations;

import java.util.ArrayList;
import java.util.List;
import orca.faults.ensemble.Ensemble;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Loopback ports that no ensemble on this machine takes during a test: those of servers that are never started. */
final class SparePorts implements AfterEachCallback {
    private final List<Ensemble> holders = new ArrayList<>();

    int next() {
        Ensemble holder = Ensemble.builder().voters(1).build();
        holders.add(holder);
        return holder.server(1).clientPort();
    }

    @Override
    public void afterEach(ExtensionContext context) {
        holders.forEach(Ensemble::close);
    }
}
