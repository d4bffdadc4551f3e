package orca.faults.history;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import orca.faults.Json;
import org.jspecify.annotations.Nullable;

/** Writes a history as it happens: one JSON object a line, in the order of completion. */
public final class Recorder implements Closeable {
    private final long startMicros = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());
    private final long startNanos = System.nanoTime();
    private final Writer out;
    private int invoked;
    private long writesAcknowledged;
    /** Kept for {@link #close}, since a client's callback has nobody to throw to. */
    private @Nullable IOException failure;

    public Recorder(Path file) throws IOException {
        out = Files.newBufferedWriter(file);
    }

    public long nowMicros() {
        return startMicros + TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - startNanos);
    }

    public synchronized Call begin(String client, Kind kind, String path) {
        return new Call(++invoked, client, kind, path, nowMicros());
    }

    public synchronized Operation end(Call call, Outcome outcome) {
        return add(call.complete(outcome, nowMicros()));
    }

    public synchronized Operation add(Operation operation) {
        writesAcknowledged += operation.acknowledgedWrite() ? 1 : 0;
        try {
            out.write(Json.MAPPER.writeValueAsString(operation) + "\n");
        } catch (IOException e) {
            failure = e;
        }
        return operation;
    }

    public synchronized long writesAcknowledged() {
        return writesAcknowledged;
    }

    @Override
    public synchronized void close() throws IOException {
        out.close();
        if (failure != null) {
            throw new IOException("The history is incomplete", failure);
        }
    }
}
