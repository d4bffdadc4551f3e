package orca.server.role;

import io.netty.util.collection.LongObjectHashMap;
import io.netty.util.collection.LongObjectMap;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import orca.server.peer.LearnerLink;
import orca.server.storage.LogEntry;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A leader's links, from the start of each one's synchronization. Only the holder of the state lock uses it. */
final class Learners {
    private static final Logger LOG = LoggerFactory.getLogger(Learners.class);

    private final LongObjectMap<LearnerLink> byId = new LongObjectHashMap<>();
    /** The links that collect entries. Replaced on change, so that it can be walked while links are dropped. */
    private List<LearnerLink> all = List.of();
    private LongConsumer onLeft = id -> { };
    private boolean closed;

    void onLeft(LongConsumer listener) {
        onLeft = listener;
    }

    /** Takes a link in place of any earlier one to the same server, whose acknowledgements stop counting. */
    void enlist(LearnerLink link) throws IOException {
        if (closed) {
            throw new IOException("This server no longer leads");
        }
        LearnerLink earlier = byId.get(link.id());
        if (earlier != null) {
            drop(earlier, "it has connected again");
        }
        // Dropping it may have cost the quorum.
        if (!closed) {
            byId.put(link.id(), link);
        }
    }

    /** Has an enlisted link collect every entry that is not applied yet, and all later ones. */
    void subscribe(LearnerLink link, Collection<LogEntry> unapplied) {
        unapplied.forEach(link::offer);
        all = Stream.concat(all.stream(), Stream.of(link)).toList();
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
            all = all.stream().filter(this::contains).toList();
            onLeft.accept(link.id());
        }
    }

    void stage() {
        for (LearnerLink link : all) {
            link.stage();
            if (link.isTooFarBehind()) {
                drop(link, "it has fallen too far behind");
            }
        }
    }

    void close() {
        closed = true;
        byId.values().forEach(LearnerLink::close);
        byId.clear();
        all = List.of();
    }
}
