package orca.client;

/**
 * The node under which a client works.
 *
 * @param prefix empty for the root
 */
record Chroot(String prefix) {

    String add(String path) {
        return prefix.isEmpty() ? path : path.equals("/") ? prefix : prefix + path;
    }

    String remove(String fullPath) {
        return fullPath.length() == prefix.length() ? "/" : fullPath.substring(prefix.length());
    }
}
