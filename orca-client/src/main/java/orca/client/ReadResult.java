package orca.client;

import org.apache.zookeeper.data.Stat;
import org.jspecify.annotations.Nullable;

/**
 * The answer to a {@link Read}.
 *
 * @param stat null only where {@link Read#exists} found no node
 * @param version a zxid by which the node was as shown
 * @param server the id of the server that answered
 * @param redirects how many servers were asked first, and said that they were behind
 * @param <T> the type of the value
 */
public record ReadResult<T>(T value, @Nullable Stat stat, long version, long server, int redirects) {}
