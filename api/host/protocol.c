#include "api/host/protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <unistd.h>

/* An abstract name begins with a NUL, and leaves no file behind. */
enum { NAME_OFFSET = offsetof(struct sockaddr_un, sun_path) + 1 };

static int new_socket(void)
{
    return socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
}

int protocol_listen(Text *name)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    socklen_t length = sizeof address;
    int listener = new_socket();
    /* Given no name, Linux chooses one. */
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address.sun_family) ||
        getsockname(listener, (struct sockaddr *)&address, &length) ||
        listen(listener, SOMAXCONN)) {
        int cause = errno;
        if (listener >= 0)
            close(listener);
        errno = cause;
        return -1;
    }
    text_add_bytes(name, address.sun_path + 1, length - NAME_OFFSET);
    return listener;
}

/* An abstract socket has no permissions, so each side looks at the other. */
static bool peer_is_this_user(int connection)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    return getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &length) == 0 &&
           peer.uid == geteuid();
}

int protocol_accept(int listener)
{
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (connection < 0)
        return -1;
    /* A process that is stopped in the middle of a message must not hold up the others for good. */
    struct timeval patience = {.tv_sec = 10};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    if (peer_is_this_user(connection))
        return connection;
    close(connection);
    return -1;
}

bool protocol_send(int connection, const json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    size_t left = text ? strlen(text) : 0;
    for (const char *at = text; left;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(connection, at, left, MSG_NOSIGNAL));
        if (sent < 0)
            break;
        at += sent;
        left -= (size_t)sent;
    }
    bool whole = text && !left;
    free(text);
    return shutdown(connection, SHUT_WR) == 0 && whole;
}

static size_t read_some(void *bytes, size_t size, void *connection)
{
    return (size_t)TEMP_FAILURE_RETRY(read(*(int *)connection, bytes, size));
}

json_t *protocol_receive(int connection)
{
    return json_load_callback(read_some, &connection, 0, NULL);
}

json_t *protocol_ask(const char *name, const json_t *message)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    size_t length = strnlen(name, sizeof address.sun_path - 1);
    memcpy(address.sun_path + 1, name, length);
    int connection = new_socket();
    if (connection < 0)
        return NULL;
    bool sent = TEMP_FAILURE_RETRY(connect(connection, (struct sockaddr *)&address,
                                           (socklen_t)(NAME_OFFSET + length))) == 0 &&
                peer_is_this_user(connection) && protocol_send(connection, message);
    json_t *answer = sent ? protocol_receive(connection) : NULL;
    close(connection);
    return answer;
}
