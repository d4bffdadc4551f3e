"""Repeats kazoo's recipes, with one worker per server, and prints a journal.

Usage: kazoo_recipes.py HOST:PORT,HOST:PORT,...
A line of input stops the workers, and the end of input ends the program.
"""

import contextlib
import itertools
import operator
import os
import sys
import threading
import traceback

from kazoo import exceptions
from kazoo.client import KazooClient
from kazoo.recipe.cache import TreeCache
from kazoo.retry import ForceRetryError, RetryFailedError

SERVERS = sys.argv[1].split(",")
PERSISTENT = {"max_tries": -1, "max_delay": 0.2}
INTERRUPTIONS = (exceptions.ConnectionLoss, exceptions.SessionExpiredError, RetryFailedError)
PAUSE_SECONDS = 0.01
BACKLOG = 10

stopping = threading.Event()


def note(recipe, worker, kind, value=""):
    # One write, so that lines neither mix nor wait in a buffer.
    os.write(sys.stdout.fileno(), f"{recipe} {worker} {kind} {value}\n".encode())


def connect(server):
    client = KazooClient(
        ",".join(SERVERS[server:] + SERVERS[:server]) + "/kazoo",
        timeout=40,
        randomize_hosts=False,
        connection_retry=PERSISTENT,
        command_retry=PERSISTENT,
    )
    client.start(120)
    return client


def hold(recipe, client, worker):
    """Whoever holds when the leader is cut off goes on holding until there is another."""
    note(recipe, worker, "enter")
    client.retry(client.create, "/work-", ephemeral=True, sequence=True)
    note(recipe, worker, "exit")


def locking(client, worker):
    lock = client.Lock("/lock")

    def step(_):
        with lock:
            hold("lock", client, worker)

    return step


def leading(client, worker):
    election = client.Election("/leader")
    return lambda _: election.run(hold, "leader", client, worker)


def counting(client, worker):
    # A retry would count an increment twice if only its reply was lost.
    client.retry = operator.call
    counter = client.Counter("/counter")

    def step(_):
        nonlocal counter
        while True:
            # Raised when another worker was first.
            with contextlib.suppress(ForceRetryError):
                counter += 1
                return note("counter", worker, "reached", counter.post_value)

    return step


def take(client, worker):
    queue = client.LockingQueue("/queue")
    item = queue.get(PAUSE_SECONDS)
    if item is not None:
        note("queue", worker, "took", item.decode())
        queue.consume()


def queueing(client, worker):
    queue = client.LockingQueue("/queue")

    def step(number):
        item = f"{worker}-{number}"
        queue.put(item.encode())
        note("queue", worker, "put", item)
        while len(queue) > BACKLOG:
            take(client, worker)

    return step


def changing(client, worker):
    def step(number):
        path = f"/cache/{worker}-{number}"
        client.create(path, b"new")
        client.set(path, b"changed")
        with contextlib.suppress(exceptions.NoNodeError):
            client.delete(f"/cache/{worker}-{number - 2}")

    return step


def mirror(client):
    cache = TreeCache(client, "/cache")

    def show(_):
        nodes = {name: cache.get_data("/cache/" + name) for name in cache.get_children("/cache", ())}
        view = sorted(f"{name}={node.data.decode()}" for name, node in nodes.items() if node)
        note("cache", "-", "view", ",".join(view))

    cache.listen(show)
    cache.start()


def repeat(recipe, worker, step):
    for number in itertools.count():
        if stopping.wait(PAUSE_SECONDS):
            return
        note(recipe, worker, "begin")
        try:
            step(number)
            note(recipe, worker, "end")
        except INTERRUPTIONS as error:
            note(recipe, worker, "fail", type(error).__name__)
        except Exception:
            traceback.print_exc()
            os._exit(1)


def main():
    first = connect(0)
    for path in "/cache", "/counter", "/queue/entries", "/queue/taken":
        first.ensure_path(path)
    first.sync("/")
    mirror(first)

    threads = []
    consumers = []
    for worker in range(len(SERVERS)):
        # Blind writes have sessions of their own: one that is lost ends its session, and frees its locks late.
        client = connect(worker)
        client.Party("/members").join()
        note("members", worker, "session", client.client_id[0])
        consumers.append(connect(worker))
        steps = {
            "lock": locking(client, worker),
            "leader": leading(client, worker),
            "queue": queueing(consumers[-1], worker),
            "cache": changing(connect(worker), worker),
            "counter": counting(connect(worker), worker),
        }
        threads += [
            threading.Thread(target=repeat, args=(recipe, worker, step), daemon=True) for recipe, step in steps.items()
        ]
    for thread in threads:
        thread.start()

    if not sys.stdin.readline():
        return
    stopping.set()
    for thread in threads:
        thread.join()
    # A consumer that never heard that it had claimed an item keeps the claim until its session ends.
    for consumer in consumers:
        consumer.stop()
    while len(first.LockingQueue("/queue")):
        take(first, "-")
    note("all", "-", "stopped")
    sys.stdin.read()


if __name__ == "__main__":
    main()
