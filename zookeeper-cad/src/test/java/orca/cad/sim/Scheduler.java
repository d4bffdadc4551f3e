package orca.cad.sim;

import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** True time, and everything that is yet to happen. Events that are due together run in the order of their making. */
final class Scheduler {
    private record Event(long atNanos, long order, Runnable action) implements Comparable<Event> {
        @Override
        public int compareTo(Event other) {
            return atNanos != other.atNanos ? Long.compare(atNanos, other.atNanos) : Long.compare(order, other.order);
        }
    }

    private final Queue<Event> events = new PriorityQueue<>();
    private long nowNanos;
    private long made;

    long nowNanos() {
        return nowNanos;
    }

    void after(long delayNanos, Runnable action) {
        events.add(new Event(nowNanos + delayNanos, made++, action));
    }

    /** Runs until the condition holds or the time is up, and says whether it holds. */
    boolean runUntil(BooleanSupplier condition, long limitNanos) {
        long endNanos = nowNanos + limitNanos;
        while (!condition.getAsBoolean()) {
            if (events.isEmpty() || events.element().atNanos() > endNanos) {
                nowNanos = endNanos;
                return false;
            }
            Event event = events.remove();
            nowNanos = event.atNanos();
            event.action().run();
        }
        return true;
    }
}
