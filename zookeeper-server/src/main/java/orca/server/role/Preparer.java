package orca.server.role;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import orca.server.peer.Packets;
import orca.server.storage.Database;
import orca.server.storage.LogEntry;
import orca.server.storage.Multi;
import orca.server.storage.Owners;
import orca.server.storage.SelfDeletingTxn;
import orca.server.storage.Tree;
import orca.server.wire.Change;
import orca.server.wire.Jute;
import orca.server.wire.Opcodes;
import orca.server.wire.Write;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.Quotas;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.common.PathUtils;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.server.AccessControl;
import org.apache.zookeeper.txn.CheckVersionTxn;
import org.apache.zookeeper.txn.CreateSessionTxn;
import org.apache.zookeeper.txn.CreateTxn;
import org.apache.zookeeper.txn.DeleteTxn;
import org.apache.zookeeper.txn.ErrorTxn;
import org.apache.zookeeper.txn.SetACLTxn;
import org.apache.zookeeper.txn.SetDataTxn;
import org.apache.zookeeper.txn.Txn;
import org.apache.zookeeper.txn.TxnHeader;
import org.jspecify.annotations.Nullable;

/** Checks each write against the pending tree, and gives it the next zxid and a transaction. A refusal is one too. */
final class Preparer {
    private static final Set<String> UNDELETABLE = Set.of("/", Quotas.procZookeeper, Quotas.quotaZookeeper);

    /** An ordinary answer, so it has no stack trace. */
    private static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;
        private final Code code;

        Refusal(Code code) {
            super(null, null, false, false);
            this.code = code;
        }
    }

    private final SessionTable sessions;
    private final PendingTree pending;
    /** Whether every server can store container and TTL nodes. */
    private final BooleanSupplier newerFormat;
    private final boolean ttlEnabled = Boolean.getBoolean("zookeeper.extendedTypesEnabled");
    private final ByteBuf scratch = Unpooled.buffer();
    private long zxid;

    Preparer(Tree tree, SessionTable sessions, long lastZxid, BooleanSupplier newerFormat) {
        this.sessions = sessions;
        this.newerFormat = newerFormat;
        pending = new PendingTree(tree);
        zxid = lastZxid;
    }

    /** Prepares a write that came by way of {@code owner}. */
    LogEntry prepare(Write write, Object owner) {
        pending.begin(++zxid);
        try {
            List<Change> changes = write.changes();
            if (changes == null) {
                throw new Refusal(Code.MARSHALLINGERROR);
            }
            admit(write, changes, owner);
            Record body = write.multi() ? multi(write, changes) : prepare(write, changes.get(0));
            LogEntry entry = entry(write.sessionId(), write.xid(), write.type(), body);
            // A transaction can outgrow its request, and no server could read this one back.
            require(entry.bytes().length <= Packets.MAX_TXN_BYTES, Code.BADARGUMENTS);
            return entry;
        } catch (Refusal refusal) {
            pending.abandon();
            return entry(write.sessionId(), write.xid(), OpCode.error, new ErrorTxn(refusal.code.intValue()));
        }
    }

    /** Makes a transaction on the epoch record's node, while no other change to its parent is pending. */
    LogEntry record(Record body) {
        zxid++;
        return entry(0, 0, body instanceof CreateTxn ? OpCode.create
                : body instanceof SetACLTxn ? OpCode.setACL : OpCode.setData, body);
    }

    /** Deletes a container or TTL node that is empty and due, unless a pending write concerns it. */
    @Nullable LogEntry reap(String path) {
        pending.begin(zxid + 1);
        if (pending.isChanging(path)) {
            return null;
        }
        zxid++;
        pending.delete(path);
        return entry(0, 0, Opcodes.DELETE_CONTAINER, new DeleteTxn(path));
    }

    private void admit(Write write, List<Change> changes, Object owner) throws Refusal {
        try {
            if (write.type() == OpCode.createSession) {
                sessions.addSession(write.sessionId(), ((Change.OpenSession) changes.get(0)).timeoutMillis());
                sessions.setOwner(write.sessionId(), owner);
            } else if (write.type() == OpCode.closeSession) {
                sessions.setSessionClosing(write.sessionId());
            } else {
                sessions.checkSession(write.sessionId(), owner);
            }
        } catch (KeeperException e) {
            throw new Refusal(e.code());
        }
    }

    /** After one part has failed, the rest are not tried, and applying the transaction changes nothing. */
    private Record multi(Write write, List<Change> changes) {
        List<Txn> parts = new ArrayList<>(changes.size());
        List<Record> bodies = new ArrayList<>(changes.size());
        boolean failed = false;
        for (Change change : changes) {
            Record body;
            try {
                require(!failed, Code.RUNTIMEINCONSISTENCY);
                body = Objects.requireNonNull(prepare(write, change));
            } catch (Refusal refusal) {
                failed = true;
                pending.abandon();
                body = new ErrorTxn(refusal.code.intValue());
            }
            bodies.add(body);
            Jute.write(body, scratch.clear());
            parts.add(new Txn(failed ? OpCode.error : change.type(), ByteBufUtil.getBytes(scratch)));
        }
        return new Multi(parts, bodies);
    }

    private @Nullable Record prepare(Write write, Change change) throws Refusal {
        String path = change.path();
        List<Id> identities = write.identities();
        if (change instanceof Change.SetData setData) {
            PendingTree.Node node = permitted(writable(valid(path)), Perms.WRITE, identities);
            int version = next(node.version(), setData.version());
            pending.put(path, new PendingTree.Node(version, node.aversion(), node.cversion(), node.children(),
                    node.owner(), node.acl()));
            return new SetDataTxn(path, setData.data(), version);
        } else if (change instanceof Change.Create create) {
            return create(write, create);
        } else if (change instanceof Change.Delete delete) {
            require(!UNDELETABLE.contains(path), Code.BADARGUMENTS);
            permitted(parentOf(writable(path)), Perms.DELETE, identities);
            PendingTree.Node node = existing(path);
            next(node.version(), delete.version());
            require(node.children() == 0, Code.NOTEMPTY);
            pending.delete(path);
            return new DeleteTxn(path);
        } else if (change instanceof Change.Check check) {
            return new CheckVersionTxn(path, next(permitted(valid(path), Perms.READ, identities).version(),
                    check.version()));
        } else if (change instanceof Change.SetAcl setAcl) {
            valid(path);
            List<ACL> acl = resolve(setAcl.acl(), identities);
            PendingTree.Node node = permitted(writable(path), Perms.ADMIN, identities);
            int aversion = next(node.aversion(), setAcl.version());
            pending.put(path, new PendingTree.Node(node.version(), aversion, node.cversion(), node.children(),
                    node.owner(), acl));
            return new SetACLTxn(path, acl, aversion);
        } else if (change instanceof Change.OpenSession open) {
            return new CreateSessionTxn(open.timeoutMillis());
        }
        pending.deleteEphemerals(write.sessionId());
        return null;
    }

    private Record create(Write write, Change.Create create) throws Refusal {
        long owner = ownerOf(create, write.sessionId());
        String parentPath = parentOf(create.path());
        List<ACL> acl = resolve(create.acl(), write.identities());
        PendingTree.Node parent = permitted(writable(parentPath), Perms.CREATE, write.identities());
        String path = valid(create.isSequential()
                ? create.path() + String.format(Locale.ROOT, "%010d", parent.cversion()) : create.path());
        require(pending.get(path) == null, Code.NODEEXISTS);
        writable(path);
        require(Owners.session(parent.owner()) == 0, Code.NOCHILDRENFOREPHEMERALS);
        pending.put(parentPath, parent.withChildren(1, 1));
        pending.put(path, new PendingTree.Node(0, 0, 0, 0, owner, acl));
        return create.type() == OpCode.create
                ? new CreateTxn(path, create.data(), acl, create.isEphemeral(), parent.cversion() + 1)
                : new SelfDeletingTxn(path, create.data(), acl, parent.cversion() + 1, owner);
    }

    private long ownerOf(Change.Create create, long sessionId) throws Refusal {
        require(create.hasKnownFlags(), Code.BADARGUMENTS);
        if (create.hasTtl()) {
            require(ttlEnabled && newerFormat.getAsBoolean(), Code.UNIMPLEMENTED);
            require(create.ttlMillis() > 0 && create.ttlMillis() <= Owners.MAX_TTL_MILLIS, Code.BADARGUMENTS);
            return Owners.ofTtl(create.ttlMillis());
        }
        require(create.ttlMillis() == -1, Code.BADARGUMENTS);
        if (create.isContainer()) {
            require(newerFormat.getAsBoolean(), Code.UNIMPLEMENTED);
            return Owners.CONTAINER;
        }
        return create.isEphemeral() ? sessionId : 0;
    }

    private PendingTree.Node existing(String path) throws Refusal {
        PendingTree.Node node = pending.get(path);
        if (node == null) {
            throw new Refusal(Code.NONODE);
        }
        return node;
    }

    private PendingTree.Node permitted(String path, int permission, List<Id> identities) throws Refusal {
        PendingTree.Node node = existing(path);
        require(AccessControl.allows(node.acl(), permission, identities), Code.NOAUTH);
        return node;
    }

    private LogEntry entry(long sessionId, int xid, int type, @Nullable Record body) {
        return LogEntry.of(new TxnHeader(sessionId, xid, zxid, System.currentTimeMillis(), type), body, scratch);
    }

    private static List<ACL> resolve(List<ACL> requested, List<Id> identities) throws Refusal {
        List<ACL> acl = new ArrayList<>(new LinkedHashSet<>(requested));
        require(AccessControl.resolve(acl, identities), Code.INVALIDACL);
        return acl;
    }

    /** The server's own nodes are closed even to the super user. */
    private static String writable(String path) throws Refusal {
        require(!path.equals(EpochNode.PATH) && !path.equals(Database.CONFIG_PATH), Code.NOAUTH);
        return path;
    }

    private static String valid(String path) throws Refusal {
        try {
            PathUtils.validatePath(path);
            return path;
        } catch (IllegalArgumentException e) {
            throw new Refusal(Code.BADARGUMENTS);
        }
    }

    private static String parentOf(String path) throws Refusal {
        require(path.indexOf('/') >= 0 && path.indexOf('\0') < 0, Code.BADARGUMENTS);
        return Tree.parentOf(path);
    }

    private static int next(int current, int expected) throws Refusal {
        require(expected == Change.ANY_VERSION || expected == current, Code.BADVERSION);
        return current + 1;
    }

    private static void require(boolean condition, Code otherwise) throws Refusal {
        if (!condition) {
            throw new Refusal(otherwise);
        }
    }
}
