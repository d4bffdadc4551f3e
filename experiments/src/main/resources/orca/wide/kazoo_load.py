"""Half reads and half writes of a znode's children, chosen uniformly, with one process for each kazoo session.

Threads of one process would measure how they contend for Python's lock, which a faster server makes worse.

Usage: kazoo_load.py HOST:PORT,HOST:PORT,... SESSIONS PARENT VALUE_BYTES SECONDS
The last line of output is the operations per second. Any failure ends the program with an error.
"""

import multiprocessing
import os
import random
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from kazoo.client import KazooClient

PATIENCE_SECONDS = 60


def work(client, paths, value, seconds):
    done = 0
    start = time.monotonic()
    while time.monotonic() < start + seconds:
        path = random.choice(paths)
        if random.getrandbits(1):
            client.set_async(path, value).get(timeout=PATIENCE_SECONDS)
        elif len(client.get_async(path).get(timeout=PATIENCE_SECONDS)[0]) != len(value):
            raise ValueError(f"{path} has a value of the wrong length")
        done += 1
    return done / (time.monotonic() - start)


def session(server, parent, value_bytes, seconds, all_ready):
    client = KazooClient(server, timeout=30)
    try:
        client.start()
        paths = [f"{parent}/{name}" for name in client.get_children(parent)]
        all_ready.wait(PATIENCE_SECONDS)
        return work(client, paths, os.urandom(value_bytes), seconds)
    finally:
        client.stop()


def main(hosts, sessions, parent, value_bytes, seconds):
    servers = hosts.split(",")
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(int(sessions)) as processes:
        all_ready = manager.Barrier(int(sessions))
        rates = [processes.submit(session, servers[number % len(servers)], parent, int(value_bytes), float(seconds),
                                  all_ready) for number in range(int(sessions))]
        print(sum(rate.result() for rate in rates))


if __name__ == "__main__":
    main(*sys.argv[1:])
