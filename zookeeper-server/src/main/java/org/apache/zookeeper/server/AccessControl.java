package org.apache.zookeeper.server;

import java.util.List;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.jspecify.annotations.NullMarked;

/** Opens upstream's ACL checks. */
@NullMarked
public final class AccessControl {
    private AccessControl() {}

    public static boolean allows(List<ACL> acl, int permission, List<Id> identities) {
        try {
            PrepRequestProcessor.checkACL(null, acl, permission, identities);
            return true;
        } catch (KeeperException.NoAuthException | RuntimeException e) {
            // A provider that throws has not said yes.
            return false;
        }
    }

    /** Replaces each {@code auth} entry by the client's own identities, and says whether the list is then valid. */
    public static boolean resolve(List<ACL> acl, List<Id> identities) {
        try {
            return PrepRequestProcessor.fixupACL(identities, acl);
        } catch (RuntimeException e) {
            // An authentication provider could not parse an id.
            return false;
        }
    }
}
