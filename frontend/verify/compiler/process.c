#include "frontend/verify/compiler/process.h"

#include "core/parallel.h"
#include "core/vec.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END = 0, WRITE_END = 1, POLL_MILLISECONDS = 50 };

/* LLVM takes a second to name the frames of a crash, and only the message is wanted. */
static char **child_environment(char *temporary_folder)
{
    VEC(char *) variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!starts_with(*variable, "TMPDIR="))
            VEC_PUSH(&variables, *variable);
    VEC_PUSH(&variables, temporary_folder);
    VEC_PUSH(&variables, (char *)"LLVM_DISABLE_SYMBOLIZATION=1");
    VEC_PUSH(&variables, NULL);
    return variables.items;
}

/* A group of its own lets a time-out end its children too. That hides it from Ctrl-C, so it asks
 * to die with its parent. */
static _Noreturn void become(const char *const *words, char **environment, int output, int failure)
{
    setpgid(0, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    execvpe(words[0], (char *const *)words, environment);
    int error = errno;
    _exit(write(failure, &error, sizeof error) < 0);
}

/* Reads what is ready. Returns false at the end of the stream. */
static bool drain(int output, Text *printed)
{
    char bytes[16384];
    ssize_t size = read(output, bytes, sizeof bytes);
    if (size > 0 && printed->length < MOST_PRINTED_BYTES)
        text_add_bytes(printed, bytes, (size_t)size);
    return size > 0 || (size < 0 && errno == EINTR);
}

static bool is_interrupted(const Process *process)
{
    return process->interrupted && *process->interrupted;
}

static ProcessStatus await(const Process *process, pid_t child, int output, Text *printed)
{
    double deadline = clock_seconds() + process->seconds;
    struct pollfd watched = {.fd = output, .events = POLLIN};
    int status = 0;
    while (clock_seconds() < deadline && !is_interrupted(process)) {
        if (poll(&watched, 1, watched.fd < 0 ? 1 : POLL_MILLISECONDS) > 0) {
            if (drain(output, printed))
                continue;
            watched.fd = -1;
        }
        pid_t ended = waitpid(child, &status, WNOHANG);
        if (ended < 0 && errno != EINTR)
            return (ProcessStatus){PROCESS_NOT_STARTED, errno};
        if (ended == child)
            return WIFSIGNALED(status) ? (ProcessStatus){PROCESS_SIGNALLED, WTERMSIG(status)}
                                       : (ProcessStatus){PROCESS_EXITED, WEXITSTATUS(status)};
    }
    kill(-child, SIGKILL);
    waitpid(child, &status, 0);
    return (ProcessStatus){is_interrupted(process) ? PROCESS_INTERRUPTED : PROCESS_TIMED_OUT, 0};
}

static ProcessStatus run_with_pipes(const Process *process, const int output[2],
                                    const int failure[2], Text *printed)
{
    Text folder = {0};
    text_printf(&folder, "TMPDIR=%s", process->temporary_folder);
    char **environment = child_environment(folder.data);
    pid_t child = fork();
    if (child == 0)
        become(process->words, environment, output[WRITE_END], failure[WRITE_END]);
    int error = errno;
    free(environment);
    text_free(&folder);
    close(output[WRITE_END]);
    close(failure[WRITE_END]);
    if (child < 0)
        return (ProcessStatus){PROCESS_NOT_STARTED, error};
    if (read(failure[READ_END], &error, sizeof error) == sizeof error) {
        waitpid(child, NULL, 0);
        return (ProcessStatus){PROCESS_NOT_STARTED, error};
    }
    return await(process, child, output[READ_END], printed);
}

ProcessStatus process_run(const Process *process, Text *printed)
{
    if (is_interrupted(process))
        return (ProcessStatus){PROCESS_INTERRUPTED, 0};
    int output[2], failure[2];
    if (pipe2(output, O_CLOEXEC) != 0)
        return (ProcessStatus){PROCESS_NOT_STARTED, errno};
    ProcessStatus status;
    if (pipe2(failure, O_CLOEXEC) == 0) {
        status = run_with_pipes(process, output, failure, printed);
        close(failure[READ_END]);
    } else {
        status = (ProcessStatus){PROCESS_NOT_STARTED, errno};
        close(output[WRITE_END]);
    }
    close(output[READ_END]);
    return status;
}
