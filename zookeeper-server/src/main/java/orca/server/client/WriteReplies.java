package orca.server.client;

import java.util.List;
import orca.server.wire.Change;
import orca.server.wire.Opcodes;
import orca.server.wire.Write;
import org.apache.jute.Record;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.server.DataTree;
import org.apache.zookeeper.server.Request;
import org.jspecify.annotations.Nullable;

/** Tells a client how its write went. */
final class WriteReplies {
    private WriteReplies() {}

    /** The receipt, if the write came in an envelope, goes before the usual body. */
    static void send(ClientConnection client, Request request, Write write, DataTree.ProcessTxnResult result,
            @Nullable Answer receipt) {
        List<Change> changes = write.changes();
        if (result.err == Code.SESSIONMOVED.intValue()) {
            // The client is connected elsewhere by now.
            client.sendCloseSession();
        } else if (changes == null || result.type == OpCode.error) {
            client.answer(request, "NA", result.err, null);
        } else if (write.multi()) {
            client.answer(request, "MULT", 0, after(receipt, multi(changes, result.multiResult)));
        } else if (changes.get(0) instanceof Change.OpenSession) {
            client.sessionCreated(request);
        } else {
            client.answer(request, name(write.type()), result.err,
                    result.err == 0 ? after(receipt, body(changes.get(0), result)) : null);
            if (write.type() == OpCode.closeSession) {
                client.sendCloseSession();
            }
        }
    }

    private static @Nullable Record after(@Nullable Answer receipt, @Nullable Record body) {
        return receipt == null ? body : body == null ? receipt : receipt.record(body);
    }

    private static Answer multi(List<Change> changes, List<DataTree.ProcessTxnResult> results) {
        Answer answer = new Answer();
        for (int i = 0; i < results.size(); i++) {
            DataTree.ProcessTxnResult result = results.get(i);
            if (result.type == OpCode.error) {
                answer.failedPart(result.err);
                continue;
            }
            Change change = changes.get(i);
            answer.part(change instanceof Change.Create create && create.wantsStat() ? Opcodes.CREATE2 : result.type);
            Record body = body(change, result);
            if (body != null) {
                answer.record(body);
            }
        }
        return answer.endOfParts();
    }

    private static @Nullable Record body(Change change, DataTree.ProcessTxnResult result) {
        if (change instanceof Change.Create create) {
            Answer answer = new Answer().text(result.path);
            return create.wantsStat() ? answer.record(result.stat) : answer;
        }
        return change instanceof Change.SetData || change instanceof Change.SetAcl ? result.stat : null;
    }

    /** As {@code cons} shows it. */
    private static String name(int type) {
        return switch (type) {
            case OpCode.setData -> "SETD";
            case OpCode.delete -> "DELE";
            case OpCode.setACL -> "SETA";
            case OpCode.closeSession -> "CLOS";
            default -> "CREA";
        };
    }
}
