package orca.client;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.jute.Record;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.proto.CheckVersionRequest;
import org.apache.zookeeper.proto.CreateRequest;
import org.apache.zookeeper.proto.DeleteRequest;
import org.apache.zookeeper.proto.SetACLRequest;
import org.apache.zookeeper.proto.SetDataRequest;

/**
 * A write, for {@link OrcaClient#write}. It is acknowledged when the ensemble's mode says, unless it is made
 * {@link #durably}. Its data is not copied, and must not change until the call has completed. Each factory throws
 * {@link IllegalArgumentException} for an invalid path.
 */
public final class Write {
    /** Matches whatever version a node has. */
    public static final int ANY_VERSION = -1;

    /**
     * One operation, whose request is made from the path with its chroot.
     *
     * @param numbered whether the server appends a number to the path, which may be all of the node's name
     */
    record Step(int type, String path, boolean numbered, Function<String, Record> request) {
        /** Whether it changes which nodes exist. */
        boolean reshapes() {
            return type == OpCode.create2 || type == OpCode.delete;
        }
    }

    final List<Step> steps;
    final boolean multi;
    final boolean durable;

    private Write(List<Step> steps, boolean multi, boolean durable) {
        this.steps = steps;
        this.multi = multi;
        this.durable = durable;
    }

    /** Creates a persistent node that anyone may use. */
    public static Write create(String path, byte[] data) {
        return create(path, data, Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }

    /**
     * Creates a persistent, sequential or container node.
     *
     * @throws IllegalArgumentException for an ephemeral or TTL mode
     */
    public static Write create(String path, byte[] data, List<ACL> acl, CreateMode mode) {
        if (mode.isEphemeral() || mode.isTTL()) {
            throw new IllegalArgumentException("A node of mode " + mode + " needs a ZooKeeper handle"
                    + (mode.isTTL() ? "" : ": this client has no single session to own it"));
        }
        PathUtils.validatePath(path, mode.isSequential());
        List<ACL> copy = List.copyOf(acl);
        return new Write(List.of(new Step(OpCode.create2, path, mode.isSequential(),
                full -> new CreateRequest(full, data, copy, mode.toFlag()))), false, false);
    }

    /** Replaces a node's data. */
    public static Write setData(String path, byte[] data) {
        return setData(path, data, ANY_VERSION);
    }

    /** Replaces a node's data if its {@link Stat#getVersion} is the expected one. */
    public static Write setData(String path, byte[] data, int expectedVersion) {
        return of(OpCode.setData, path, full -> new SetDataRequest(full, data, expectedVersion));
    }

    /** Deletes a node. */
    public static Write delete(String path) {
        return delete(path, ANY_VERSION);
    }

    /** Deletes a node if its {@link Stat#getVersion} is the expected one. */
    public static Write delete(String path, int expectedVersion) {
        return of(OpCode.delete, path, full -> new DeleteRequest(full, expectedVersion));
    }

    /** Replaces a node's ACL if its {@link Stat#getAversion} is the expected one. It cannot be part of a multi. */
    public static Write setAcl(String path, List<ACL> acl, int expectedVersion) {
        List<ACL> copy = List.copyOf(acl);
        return of(OpCode.setACL, path, full -> new SetACLRequest(full, copy, expectedVersion));
    }

    /** Fails unless a node's {@link Stat#getVersion} is the expected one. It is meant for a {@link #multi}. */
    public static Write check(String path, int expectedVersion) {
        return multi(of(OpCode.check, path, full -> new CheckVersionRequest(full, expectedVersion)));
    }

    /**
     * Makes all of these writes or none, under one version. It is durable at once if any of them asks for that.
     *
     * @throws IllegalArgumentException if there are none, or one sets an ACL
     */
    public static Write multi(Write... writes) {
        List<Step> steps = Arrays.stream(writes).flatMap(write -> write.steps.stream()).toList();
        if (steps.isEmpty() || steps.stream().anyMatch(step -> step.type == OpCode.setACL)) {
            throw new IllegalArgumentException("A multi has at least one operation, and none that sets an ACL");
        }
        return new Write(steps, true, Arrays.stream(writes).anyMatch(write -> write.durable));
    }

    /** The same write, acknowledged only once it and all before it are fsynced on a quorum. */
    public Write durably() {
        return new Write(steps, multi, true);
    }

    @Override
    public String toString() {
        return "the write to " + steps.get(0).path + (steps.size() > 1 ? " and others" : "");
    }

    private static Write of(int type, String path, Function<String, Record> request) {
        PathUtils.validatePath(path);
        return new Write(List.of(new Step(type, path, false, request)), false, false);
    }
}
