/*
 * A host program for the tests of `gcnsim exec`, which needs no compiler and no runtime. It uses
 * the session as a driver would. Each argument is one step, and buffers are named by a letter:
 *
 *   load FILE                  alloc B BYTES          adopt B OFFSET BYTES
 *   view B WHOLE OFFSET BYTES  free B                 fill B OFFSET BYTES VALUE
 *   copy TO FROM BYTES         point B OFFSET OTHER   print B INDEX
 *   run KERNEL ITEMS ARG...    raw KERNEL ITEMS ARG...  symbol B NAME
 *   start KERNEL ITEMS ARG...  join    fork    chip   exit STATUS
 *
 * An ARG is a number, or a letter with perhaps +OFFSET. `raw` passes a kernarg block, and `start`
 * runs on a thread. After `fork`, the child takes the remaining steps, and then the parent does.
 */
#include "api/host/session.h"
#include "core/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_WORDS = 8, GROUP_ITEMS = 64, BAD_STEP = 99 };

typedef struct {
    HostLaunch launch;
    HostArgument arguments[MOST_WORDS];
    uint64_t values[MOST_WORDS];
    uint8_t kernarg[512];
} Call;

static Session *session;
static Module *module;
static HostBuffer *buffers[26];
static uint64_t addresses[26]; /* which outlast a free */
static _Alignas(4096) uint8_t own_memory[4096];
static Call started;
static pthread_t thread;

static _Noreturn void give_up(const char *why)
{
    fprintf(stderr, "guest: %s\n", why);
    exit(BAD_STEP);
}

static HostBuffer *buffer_named(const char *word)
{
    return buffers[*word - 'a'];
}

static void keep(const char *word, HostBuffer *buffer)
{
    if (!buffer)
        give_up("no buffer");
    buffers[*word - 'a'] = buffer;
    addresses[*word - 'a'] = buffer->address;
}

static uint64_t number(const char *word)
{
    return islower((unsigned char)*word) ? addresses[*word - 'a'] + strtoull(word + 1, NULL, 0)
                                         : strtoull(word, NULL, 0);
}

static void load(const char *path)
{
    Text bytes = {0}, error = {0};
    Diag diag = {0};
    if (!file_read(path, LIMIT_OBJECT_FILE_BYTES, &bytes, &diag))
        give_up("no such file");
    module = session_load(session, path, bytes.data, bytes.length, &error);
    if (!module)
        give_up(error.data);
    text_free(&bytes);
}

static void prepare(Call *call, char *const *words, bool raw)
{
    const Kernel *kernel = program_find_kernel(module->program, words[1]);
    uint32_t items = (uint32_t)number(words[2]);
    if (!kernel)
        give_up("no such kernel");
    call->launch = (HostLaunch){.module = module,
                                .kernel = kernel,
                                .dimensions = 1,
                                .grid = {items, 1, 1},
                                .group = {MIN_OF(items, GROUP_ITEMS), 1, 1},
                                .arguments = raw ? NULL : call->arguments,
                                .kernarg = raw ? call->kernarg : NULL};
    for (size_t i = 0; i < kernel->signature.param_count; i++) {
        const Param *param = &kernel->signature.params[i];
        call->values[i] = number(words[3 + i]);
        call->arguments[i] = (HostArgument){&call->values[i], (uint32_t)call->values[i]};
        memcpy(call->kernarg + param->offset, &call->values[i], param->size);
    }
}

static void *launch(void *call)
{
    static const char *const names[] = {"done", "faulted", "refused"};
    HostResult result = session_launch(session, &((Call *)call)->launch);
    if (session_settings(session)->timed)
        printf("%s in %" PRIu64 " ns\n", names[result.status], result.end - result.start);
    else if (result.status != LAUNCH_DONE)
        puts(names[result.status]);
    text_free(&result.printed);
    return NULL;
}

static void write_bytes(uint64_t address, const void *bytes, size_t size)
{
    memcpy(session_bytes(session, address, size), bytes, size);
    session_note_write(session, address, size);
}

static bool take_memory_step(char *const *words)
{
    const char *verb = words[0];
    if (string_equal(verb, "alloc")) {
        keep(words[1], session_allocate(session, NULL, number(words[2]), 0));
    } else if (string_equal(verb, "adopt")) {
        keep(words[1],
             session_adopt(session, NULL, own_memory + number(words[2]), number(words[3]), 0));
    } else if (string_equal(verb, "view")) {
        keep(words[1], session_view(session, NULL, buffer_named(words[2]), number(words[3]),
                                    number(words[4])));
    } else if (string_equal(verb, "symbol")) {
        addresses[*words[1] - 'a'] = program_find_symbol(module->program, words[2])->address;
    } else if (string_equal(verb, "free")) {
        session_free(session, buffer_named(words[1]));
    } else if (string_equal(verb, "fill")) {
        uint32_t value = (uint32_t)number(words[4]);
        for (uint64_t at = 0, size = number(words[3]); at < size; at += sizeof value)
            write_bytes(number(words[1]) + number(words[2]) + at, &value,
                        MIN_OF(size - at, sizeof value));
    } else if (string_equal(verb, "point")) {
        write_bytes(number(words[1]) + number(words[2]), &(uint64_t){number(words[3])},
                    sizeof(uint64_t));
    } else if (string_equal(verb, "copy")) {
        memcpy(buffer_named(words[1])->bytes, buffer_named(words[2])->bytes, number(words[3]));
        session_note_copy(session, number(words[1]), number(words[2]), number(words[3]));
    } else if (string_equal(verb, "print")) {
        printf("%" PRIu64 "\n",
               scalar_load(SCALAR_U32, buffer_named(words[1])->bytes + 4 * number(words[2])));
    } else {
        return false;
    }
    return true;
}

static void take_step(char *const *words)
{
    const char *verb = words[0];
    if (string_equal(verb, "load")) {
        load(words[1]);
    } else if (string_equal(verb, "run") || string_equal(verb, "raw")) {
        Call call = {0};
        prepare(&call, words, string_equal(verb, "raw"));
        launch(&call);
    } else if (string_equal(verb, "start")) {
        prepare(&started, words, false);
        pthread_create(&thread, NULL, launch, &started);
    } else if (string_equal(verb, "join")) {
        pthread_join(thread, NULL);
    } else if (string_equal(verb, "fork")) {
        pid_t child = fork();
        if (child > 0)
            waitpid(child, NULL, 0);
    } else if (string_equal(verb, "exit")) {
        exit((int)number(words[1]));
    } else if (string_equal(verb, "chip")) {
        char id[TARGET_ID_SIZE];
        puts(target_id(&session_settings(session)->target, id));
    } else if (!take_memory_step(words)) {
        give_up("no such step");
    }
    fflush(stdout);
}

int main(int argc, char **argv)
{
    session = session_get();
    if (!session)
        give_up("no session");
    for (int i = 1; i < argc; i++) {
        char *words[MOST_WORDS + 1] = {0}, *rest = argv[i];
        for (size_t count = 0; rest && count < MOST_WORDS; count++)
            words[count] = strsep(&rest, " ");
        take_step(words);
    }
    return 0;
}
