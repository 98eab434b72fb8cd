#include "api/exec/collector.h"

#include "api/host/protocol.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

struct Collector {
    const ExecOptions *options;
    const Console *console;
    int listener;
    Text name;
    gcnsim_status status;
};

Collector *collector_open(const ExecOptions *options, const Console *console, Diag *diag)
{
    Collector *collector = HEAP_NEW(Collector, 1);
    *collector = (Collector){.options = options, .console = console};
    collector->listener = protocol_listen(&collector->name);
    if (collector->listener >= 0)
        return collector;
    diag_error(diag, NO_LOC, "cannot listen to the drivers: %s", strerror(errno));
    free(collector);
    return NULL;
}

const char *collector_name(const Collector *collector)
{
    return text_string(&collector->name);
}

static void serve(Collector *collector, int connection)
{
    json_t *message = protocol_receive(connection), *answer = json_object();
    const char *say = json_string_value(json_object_get(message, "say"));
    if (say)
        collector->console->write(collector->console->self, CHANNEL_MESSAGES, say, strlen(say));
    collector->status =
        MAX_OF(collector->status, json_integer_value(json_object_get(message, "status")));
    protocol_send(connection, answer);
    json_decref(answer);
    json_decref(message);
    close(connection);
}

void collector_serve_until(Collector *collector, int wake)
{
    struct pollfd files[] = {{collector->listener, POLLIN, 0}, {wake, POLLIN, 0}};
    while (TEMP_FAILURE_RETRY(poll(files, COUNT_OF(files), -1)) > 0 && !files[1].revents) {
        int connection = protocol_accept(collector->listener);
        if (connection >= 0)
            serve(collector, connection);
    }
}

gcnsim_status collector_close(Collector *collector, Diag *diag UNUSED)
{
    gcnsim_status status = collector->status;
    close(collector->listener);
    text_free(&collector->name);
    free(collector);
    return status;
}
