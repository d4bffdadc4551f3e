package orca.clients;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long these tests wait for what must happen, which allows for a busy machine. */
public final class Patience {
    public static final Duration LIMIT = Duration.ofSeconds(120);

    private Patience() {}

    public static ConditionFactory eventually() {
        return Awaitility.await().pollDelay(Duration.ZERO).atMost(LIMIT).dontCatchUncaughtExceptions();
    }
}
