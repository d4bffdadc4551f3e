package orca.cad;

import java.util.HashMap;
import java.util.Map;

/**
 * The followers that may hold a lease, and so must apply an entry before it is durable. Only time removes a
 * member: it cannot know that its socket was closed.
 */
final class ActiveSet {
    /** Each lapse doubles the wait before a follower is taken back, up to 2^4 leases. */
    private static final int MAX_DOUBLINGS = 4;
    /** A member that keeps up for this many leases has its lapses forgiven. */
    private static final int FORGIVEN_AFTER_LEASES = 64;

    private static final class Follower {
        private long appliedIndex;
        private boolean member;
        private long removeAtNanos;
        private long promptSinceNanos = Timing.NEVER;
        private int lapses;
    }

    private final Map<Long, Follower> followers = new HashMap<>();
    private final long leaseNanos;
    private final int seats;
    private int size;
    private long nextRemovalNanos = Timing.NEVER;

    ActiveSet(Settings settings) {
        leaseNanos = settings.leaseNanos();
        seats = settings.mode().grantsLeases() ? settings.activeSet() - 1 : 0;
    }

    void applied(long id, long index) {
        follower(id).appliedIndex = index;
    }

    /**
     * Decides on a lease request, and counts the follower as a member if the answer is yes.
     *
     * @param lagNanos how long it took to work through its link up to a heartbeat, and answer that
     */
    boolean admit(long id, long lagNanos, long nowNanos) {
        Follower follower = follower(id);
        if (lagNanos > leaseNanos / 2) {
            follower.promptSinceNanos = Timing.NEVER;
            return false;
        }
        follower.promptSinceNanos = Math.min(follower.promptSinceNanos, nowNanos);
        long promptNanos = nowNanos - follower.promptSinceNanos;
        if (promptNanos >= FORGIVEN_AFTER_LEASES * leaseNanos) {
            follower.lapses = 0;
        }
        if (!follower.member) {
            long probationNanos = follower.lapses == 0 ? 0 : leaseNanos << Math.min(follower.lapses - 1, MAX_DOUBLINGS);
            if (size >= seats || promptNanos < probationNanos) {
                return false;
            }
            follower.member = true;
            size++;
        }
        follower.removeAtNanos = nowNanos + Timing.removalNanos(leaseNanos);
        nextRemovalNanos = Math.min(nextRemovalNanos, follower.removeAtNanos);
        return true;
    }

    /** Removes the members whose time is up, and returns when to call again. */
    long expire(long nowNanos) {
        if (nowNanos >= nextRemovalNanos) {
            nextRemovalNanos = Timing.NEVER;
            for (Follower follower : followers.values()) {
                if (follower.member && nowNanos >= follower.removeAtNanos) {
                    follower.member = false;
                    follower.lapses++;
                    follower.promptSinceNanos = Timing.NEVER;
                    size--;
                } else if (follower.member) {
                    nextRemovalNanos = Math.min(nextRemovalNanos, follower.removeAtNanos);
                }
            }
        }
        return nextRemovalNanos;
    }

    /** The highest index that every member has applied. */
    long appliedByAll() {
        long lowest = Long.MAX_VALUE;
        for (Follower follower : followers.values()) {
            if (follower.member) {
                lowest = Math.min(lowest, follower.appliedIndex);
            }
        }
        return lowest;
    }

    int size() {
        return size;
    }

    private Follower follower(long id) {
        return followers.computeIfAbsent(id, _ -> new Follower());
    }
}
