package orca.reproduce.measure;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntPredicate;

/** Holds the ensembles that wait for another turn, as many as memory allows. */
final class Freezer<K> implements AutoCloseable {
    /** In the order in which they were frozen. */
    private final Map<K, Deployment> frozen = new LinkedHashMap<>();

    /** Takes over its closing, unless it throws. */
    void put(K key, Deployment deployment) throws InterruptedException {
        deployment.tidy();
        deployment.freeze();
        frozen.put(key, deployment);
    }

    /** The caller thaws and closes it. */
    Optional<Deployment> take(K key) {
        return Optional.ofNullable(frozen.remove(key));
    }

    /** Closes those frozen longest, whose turn is furthest off as the order reverses, until one more fits. */
    void makeRoom(IntPredicate ensemblesFit) {
        while (!frozen.isEmpty() && !ensemblesFit.test(frozen.size() + 1)) {
            evict(frozen.keySet().iterator().next());
        }
    }

    @Override
    public void close() {
        List.copyOf(frozen.keySet()).forEach(this::evict);
    }

    private void evict(K key) {
        Objects.requireNonNull(frozen.remove(key)).close();
    }
}
