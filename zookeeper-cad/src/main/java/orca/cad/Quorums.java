package orca.cad;

import java.util.Set;
import java.util.function.Predicate;

/**
 * Who votes, and which sets of them may decide. Any two such sets intersect.
 *
 * @param test is given voters only
 */
public record Quorums(Set<Long> voters, Predicate<Set<Long>> test) {

    public static Quorums majorityOf(Set<Long> voters) {
        return new Quorums(Set.copyOf(voters), some -> some.size() > voters.size() / 2);
    }

    public boolean isVoter(long server) {
        return voters.contains(server);
    }
}
