/*
 * Repeats a lock and a counter through the C client, with one worker each per server, and prints a journal.
 * Usage: recipes HOST:PORT,HOST:PORT,HOST:PORT
 * A line of input stops the workers, and the end of input ends the program.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zookeeper/zookeeper.h>

enum { SERVERS = 3, RECIPES = 2, SESSION_MILLIS = 40000, PAUSE_MICROS = 10000, TEXT_BYTES = 128 };

/* No session here makes a blind write after the start, so each must survive: an expiry is an error. */
#define RETRY(result, call) while (interrupted((result) = (call))) usleep(PAUSE_MICROS)

struct worker {
    int id;
    zhandle_t *session;
    const char *recipe;
    int (*step)(struct worker *);
    sem_t news;
    pthread_t thread;
};

static atomic_bool stopping;

static int interrupted(int result) {
    return result == ZCONNECTIONLOSS || result == ZOPERATIONTIMEOUT;
}

static void require(int result, const char *what) {
    if (result != ZOK) {
        fprintf(stderr, "%s: %s\n", what, zerror(result));
        _exit(1);
    }
}

static void note(const struct worker *worker, const char *kind, const char *value) {
    printf("%s %d %s %s\n", worker->recipe, worker->id, kind, value);
}

static void wake(zhandle_t *session, int type, int state, const char *path, void *news) {
    (void) session, (void) state, (void) path;
    /* A lost connection must not stand in for the event: the client sets its watches again by itself. */
    if (type != ZOO_SESSION_EVENT) {
        sem_post(news);
    }
}

static int create(zhandle_t *session, const char *path, const char *data, int mode) {
    return zoo_create(session, path, data, (int) strlen(data), &ZOO_OPEN_ACL_UNSAFE, mode, nullptr, 0);
}

static int read_counter(struct worker *worker, watcher_fn watcher, char *text, struct Stat *stat) {
    int length = TEXT_BYTES - 1;
    int result = zoo_wget(worker->session, "/c/counter", watcher, &worker->news, text, &length, stat);
    text[result == ZOK ? length : 0] = '\0';
    return result;
}

/* The lock is one ephemeral node. Its owner settles whether a create whose reply was lost took effect. */
static int lock_once(struct worker *worker) {
    zhandle_t *session = worker->session;
    struct Stat stat;
    int result;
    for (;;) {
        RETRY(result, create(session, "/c/lock", "", ZOO_EPHEMERAL));
        if (result != ZNODEEXISTS) {
            require(result, "create the lock");
            break;
        }
        RETRY(result, zoo_wexists(session, "/c/lock", wake, &worker->news, &stat));
        if (result == ZOK && stat.ephemeralOwner == zoo_client_id(session)->client_id) {
            break;
        } else if (result == ZOK) {
            sem_wait(&worker->news);
        }
    }
    note(worker, "enter", "");
    RETRY(result, create(session, "/c/work-", "", ZOO_EPHEMERAL_SEQUENTIAL));
    require(result, "work");
    note(worker, "exit", "");

    /* Deleting again after a lost reply could remove the next holder's node. */
    while (interrupted(result = zoo_delete(session, "/c/lock", -1))) {
        RETRY(result, zoo_exists(session, "/c/lock", 0, &stat));
        if (result == ZNONODE || (result == ZOK && stat.ephemeralOwner != zoo_client_id(session)->client_id)) {
            return ZOK;
        }
    }
    return result;
}

static int count_once(struct worker *worker) {
    char text[TEXT_BYTES];
    struct Stat stat;
    int result;
    do {
        RETRY(result, read_counter(worker, nullptr, text, &stat));
        require(result, "read the counter");
        int length = snprintf(text, sizeof text, "%ld", atol(text) + 1);
        result = zoo_set(worker->session, "/c/counter", text, length, stat.version);
    } while (result == ZBADVERSION);
    if (result == ZOK) {
        note(worker, "reached", text);
    }
    return result;
}

static void *repeat(void *argument) {
    struct worker *worker = argument;
    while (!stopping) {
        note(worker, "begin", "");
        int result = worker->step(worker);
        require(interrupted(result) ? ZOK : result, worker->recipe);
        note(worker, result == ZOK ? "end" : "fail", "");
        usleep(PAUSE_MICROS);
    }
    return nullptr;
}

static void *follow_counter(void *argument) {
    struct worker *worker = argument;
    char text[TEXT_BYTES];
    int result;
    for (;;) {
        RETRY(result, read_counter(worker, wake, text, nullptr));
        require(result, "watch the counter");
        note(worker, "view", text);
        sem_wait(&worker->news);
    }
    return nullptr;
}

static zhandle_t *connect_to(char *const servers[], int first) {
    char hosts[TEXT_BYTES];
    snprintf(hosts, sizeof hosts, "%s,%s,%s", servers[first], servers[(first + 1) % SERVERS],
             servers[(first + 2) % SERVERS]);
    zhandle_t *session = zookeeper_init(hosts, nullptr, SESSION_MILLIS, nullptr, nullptr, 0);
    require(session ? ZOK : ZSYSTEMERROR, hosts);
    while (zoo_state(session) != ZOO_CONNECTED_STATE) {
        usleep(PAUSE_MICROS);
    }
    return session;
}

static void start(struct worker *worker, void *(*run)(void *)) {
    sem_init(&worker->news, 0, 0);
    require(pthread_create(&worker->thread, nullptr, run, worker) ? ZSYSTEMERROR : ZOK, "start a thread");
}

int main(int count, char **arguments) {
    char *servers[SERVERS];
    for (int id = 0; id < SERVERS; id++) {
        servers[id] = count == 2 ? strsep(&arguments[1], ",") : nullptr;
        require(servers[id] ? ZOK : ZBADARGUMENTS, "expected three servers");
    }
    setvbuf(stdout, nullptr, _IOLBF, 0);
    zoo_set_debug_level(ZOO_LOG_LEVEL_WARN);
    zoo_deterministic_conn_order(1);

    static struct worker watcher = {.recipe = "counter"};
    watcher.session = connect_to(servers, 0);
    require(create(watcher.session, "/c", "", ZOO_PERSISTENT), "create /c");
    require(create(watcher.session, "/c/counter", "0", ZOO_PERSISTENT), "create /c/counter");
    require(create(watcher.session, "/c/members", "", ZOO_PERSISTENT), "create /c/members");
    require(zoo_exists(watcher.session, "/c/members", 0, nullptr), "make them durable");
    start(&watcher, follow_counter);

    static struct worker workers[SERVERS][RECIPES];
    for (int id = 0; id < SERVERS; id++) {
        zhandle_t *session = connect_to(servers, id);
        require(create(session, "/c/members/m-", "", ZOO_EPHEMERAL_SEQUENTIAL), "join");
        printf("members %d session %lld\n", id, (long long) zoo_client_id(session)->client_id);
        workers[id][0] = (struct worker) {.id = id, .session = session, .recipe = "lock", .step = lock_once};
        workers[id][1] = (struct worker) {.id = id, .session = session, .recipe = "counter", .step = count_once};
        start(&workers[id][0], repeat);
        start(&workers[id][1], repeat);
    }

    if (getchar() != EOF) {
        stopping = 1;
        for (int id = 0; id < SERVERS; id++) {
            pthread_join(workers[id][0].thread, nullptr);
            pthread_join(workers[id][1].thread, nullptr);
        }
        printf("all - stopped \n");
        while (getchar() != EOF) {
        }
    }
    _exit(0);
}
