package orca.server.role;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.LongConsumer;
import orca.server.peer.LearnerLink;
import orca.server.storage.LogEntry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A leader's links, from the start of each one's synchronization. Only the event loop uses it. */
final class Learners {
    private static final Logger LOG = LoggerFactory.getLogger(Learners.class);

    private final LongObjectMap<LearnerLink> byId = new LongObjectHashMap<>();
    /** Replaced on change, so that it can be walked while links are dropped. */
    private List<LearnerLink> all = List.of();
    private LongConsumer onLeft = id -> { };
    private boolean closed;

    void onLeft(LongConsumer listener) {
        onLeft = listener;
    }

    /** Has a link collect every entry that is not applied yet, and all later ones. */
    void subscribe(LearnerLink link, Collection<LogEntry> unapplied) throws IOException {
        if (closed) {
            throw new IOException("This server no longer leads");
        }
        unapplied.forEach(link::offer);
        LearnerLink earlier = byId.put(link.id(), link);
        all = List.copyOf(byId.values());
        if (earlier != null) {
            earlier.close();
            onLeft.accept(link.id());
        }
    }

    boolean contains(LearnerLink link) {
        return link.equals(byId.get(link.id()));
    }

    @Nullable LearnerLink get(long id) {
        return byId.get(id);
    }

    List<LearnerLink> all() {
        return all;
    }

    void drop(LearnerLink link, String reason) {
        link.close();
        if (contains(link)) {
            LOG.info("Dropping server {}: {}", link.id(), reason);
            byId.remove(link.id());
            all = List.copyOf(byId.values());
            onLeft.accept(link.id());
        }
    }

    void flush() {
        for (LearnerLink link : all) {
            link.flush();
            if (link.isTooFarBehind()) {
                drop(link, "it has fallen too far behind");
            }
        }
    }

    void close() {
        closed = true;
        all.forEach(LearnerLink::close);
        byId.clear();
        all = List.of();
    }
}
