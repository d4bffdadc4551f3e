"""Uses an ensemble through kazoo. Usage: kazoo_checks.py HOST:PORT,HOST:PORT,..."""

import queue
import sys
import unittest
from concurrent.futures import ThreadPoolExecutor

from kazoo import exceptions
from kazoo.client import KazooClient
from kazoo.security import make_digest_acl

SERVERS = sys.argv[1].split(",")
PATIENCE_SECONDS = 60


class KazooChecks(unittest.TestCase):
    def setUp(self):
        self.chroot = "/" + self._testMethodName
        self.client = self.connect(0)
        self.client.ensure_path("/")

    def connect(self, server):
        client = KazooClient(SERVERS[server % len(SERVERS)] + self.chroot, timeout=30)
        client.start(PATIENCE_SECONDS)
        self.addCleanup(client.close)
        self.addCleanup(client.stop)
        return client

    def test_basic_operations(self):
        client = self.client
        self.assertEqual(client.create("/a", b"1"), "/a")
        self.assertEqual(client.set("/a", b"2").version, 1)
        self.assertEqual(client.get("/a")[0], b"2")
        self.assertEqual(client.create("/a/n-", sequence=True), "/a/n-0000000000")
        self.assertEqual(client.get_children("/a"), ["n-0000000000"])
        self.assertRaises(exceptions.NodeExistsError, client.create, "/a")
        self.assertRaises(exceptions.BadVersionError, client.set, "/a", b"3", version=0)
        self.assertRaises(exceptions.NotEmptyError, client.delete, "/a")
        client.delete("/a", recursive=True)
        self.assertIsNone(client.exists("/a"))
        self.assertRaises(exceptions.NoNodeError, client.get, "/a")

    def test_what_one_client_read_every_server_shows(self):
        others = [self.connect(server) for server in range(1, len(SERVERS))]
        self.client.create("/a")
        for number in range(50):
            value = str(number).encode()
            self.client.set("/a", value)
            for reader in [self.client] + others:
                self.assertEqual(reader.get("/a")[0], value)

    def test_watches(self):
        watcher = self.connect(1)
        events = queue.Queue()

        def expect(kind, path):
            event = events.get(timeout=PATIENCE_SECONDS)
            self.assertEqual((event.type, event.path), (kind, path))

        watcher.exists("/a", watch=events.put)
        self.client.create("/a")
        expect("CREATED", "/a")

        watcher.get("/a", watch=events.put)
        self.client.set("/a", b"new")
        expect("CHANGED", "/a")
        self.assertEqual(watcher.get("/a")[0], b"new")

        watcher.get_children("/a", watch=events.put)
        self.client.create("/a/mine", ephemeral=True)
        expect("CHILD", "/a")

        watcher.exists("/a/mine", watch=events.put)
        self.client.stop()
        expect("DELETED", "/a/mine")

    def test_multi_is_all_or_nothing(self):
        good = self.client.transaction()
        good.create("/a", b"1")
        good.set_data("/a", b"2")
        good.check("/a", 1)
        self.assertEqual(good.commit()[0], "/a")

        bad = self.client.transaction()
        bad.create("/b")
        bad.check("/a", 0)
        self.assertEqual(
            [type(result) for result in bad.commit()],
            [exceptions.RolledBackError, exceptions.BadVersionError],
        )
        self.assertEqual(self.client.get_children("/"), ["a"])
        self.assertEqual(self.client.get("/a")[0], b"2")

    def test_lock_guards_a_counter(self):
        turns = 10
        self.client.create("/counter", b"0")
        contenders = [self.connect(server) for server in range(len(SERVERS))]

        def count(client):
            for _ in range(turns):
                with client.Lock("/lock"):
                    value = int(client.get("/counter")[0])
                    client.set("/counter", str(value + 1).encode())

        with ThreadPoolExecutor(len(contenders)) as threads:
            list(threads.map(count, contenders))

        self.client.sync("/counter")
        self.assertEqual(int(self.client.get("/counter")[0]), turns * len(contenders))

    def test_digest_auth(self):
        self.client.create("/private", b"hidden", acl=[make_digest_acl("owner", "right", all=True)])
        self.client.sync("/private")
        visitor = self.connect(1)

        self.assertRaises(exceptions.NoAuthError, visitor.get, "/private")
        visitor.add_auth("digest", "owner:wrong")
        self.assertRaises(exceptions.NoAuthError, visitor.set, "/private", b"changed")
        visitor.add_auth("digest", "owner:right")
        self.assertEqual(visitor.get("/private")[0], b"hidden")
        self.assertEqual(visitor.set("/private", b"changed").version, 1)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1], verbosity=2)
