"""Half reads and half writes of a znode's children, chosen uniformly, with one thread for each kazoo session.

Usage: kazoo_load.py HOST:PORT,HOST:PORT,... SESSIONS PARENT VALUE_BYTES SECONDS
The last line of output is the operations per second. Any failure ends the program with an error.
"""

import os
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from kazoo.client import KazooClient

PATIENCE_SECONDS = 60


def work(client, paths, value, deadline):
    done = 0
    while time.monotonic() < deadline:
        path = random.choice(paths)
        if random.getrandbits(1):
            client.set_async(path, value).get(timeout=PATIENCE_SECONDS)
        elif len(client.get_async(path).get(timeout=PATIENCE_SECONDS)[0]) != len(value):
            raise ValueError(f"{path} has a value of the wrong length")
        done += 1
    return done


def main(hosts, sessions, parent, value_bytes, seconds):
    servers = hosts.split(",")
    clients = [KazooClient(servers[number % len(servers)], timeout=30) for number in range(int(sessions))]
    try:
        for client in clients:
            client.start()
        paths = [f"{parent}/{name}" for name in clients[0].get_children(parent)]
        value = os.urandom(int(value_bytes))
        start = time.monotonic()
        with ThreadPoolExecutor(len(clients)) as threads:
            done = sum(threads.map(lambda client: work(client, paths, value, start + float(seconds)), clients))
        elapsed = time.monotonic() - start
    finally:
        for client in clients:
            client.stop()
    print(done / elapsed)


if __name__ == "__main__":
    main(*sys.argv[1:])
