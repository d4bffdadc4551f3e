package orca.examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Op;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;

/**
 * A Twitter clone. It keeps no state of its own, so any request may use any session, on any server. In {@code orca}
 * mode a post is acknowledged from memory, and still never vanishes from a timeline once somebody has seen it.
 *
 * <pre>
 * ROOT/alice/follows/bob
 * ROOT/bob/posts/TIME      holds the text
 * </pre>
 */
public final class Retwis {
    /** The most posts in a timeline. */
    public static final int PAGE = 5;

    private final String root;

    public record Post(String author, long time, String text) {}

    /** Keeps everything under {@code root}, which must exist. */
    public Retwis(String root) {
        this.root = root;
    }

    public void register(ZooKeeper session, String user) throws KeeperException, InterruptedException {
        session.multi(List.of(create(root + "/" + user, ""), create(follows(user), ""), create(posts(user), "")));
    }

    public void follow(ZooKeeper session, String user, String author) throws KeeperException, InterruptedException {
        session.multi(List.of(create(follows(user) + "/" + author, "")));
    }

    /** The time names the post. A sequential znode would do too, but is never acknowledged early. */
    public void post(ZooKeeper session, Post post) throws KeeperException, InterruptedException {
        session.multi(List.of(create(path(post), post.text())));
    }

    /** The latest posts of those whom the user follows, newest first. */
    public List<Post> timeline(ZooKeeper session, String user) throws KeeperException, InterruptedException {
        var headers = new ArrayList<Post>();
        for (String author : session.getChildren(follows(user), false)) {
            for (String time : session.getChildren(posts(author), false)) {
                headers.add(new Post(author, Long.parseLong(time), ""));
            }
        }
        headers.sort(Comparator.comparingLong(Post::time).reversed());
        var page = new ArrayList<Post>();
        for (Post header : headers.subList(0, Math.min(PAGE, headers.size()))) {
            String text = new String(session.getData(path(header), false, null), UTF_8);
            page.add(new Post(header.author(), header.time(), text));
        }
        return page;
    }

    private String follows(String user) {
        return root + "/" + user + "/follows";
    }

    private String posts(String user) {
        return root + "/" + user + "/posts";
    }

    private String path(Post post) {
        return posts(post.author()) + "/" + post.time();
    }

    private static Op create(String path, String text) {
        return Op.create(path, text.getBytes(UTF_8), Ids.OPEN_ACL_UNSAFE, CreateMode.PERSISTENT);
    }
}
