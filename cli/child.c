#include "cli/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SIGNAL_STATUS_BASE = 128 };

static sigset_t watched_signals(void)
{
    static const int numbers[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT,
                                  SIGTERM, SIGUSR1, SIGUSR2, SIGALRM};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        sigaddset(&set, numbers[i]);
    return set;
}

/* If it cannot, it writes errno to `failure`. */
static _Noreturn void become_program(char *const *words, char *const *environment,
                                     const sigset_t *mask, int failure)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL); /* so that killing gcnsim leaves no program behind */
    signal(SIGXFSZ, SIG_DFL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvpe(words[0], words, environment);
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) < 0);
}

static bool cannot_start(const char *program, int cause, Diag *diag)
{
    if (cause == ENOENT && !strchr(program, '/') && access(program, X_OK) == 0)
        return diag_error(diag, NO_LOC, "cannot run %s: it is not on PATH; did you mean ./%s?",
                          program, program);
    return diag_error(diag, NO_LOC, "cannot run %s: %s", program, strerror(cause));
}

bool child_start(Child *child, char *const *words, char *const *environment, Diag *diag)
{
    sigset_t watched = watched_signals(), before;
    int failure[2], cause = 0;
    signal(SIGCHLD, SIG_DFL); /* were it ignored, the status would be lost */
    sigprocmask(SIG_BLOCK, &watched, &before);
    child->signals = signalfd(-1, &watched, SFD_CLOEXEC);
    if (child->signals < 0 || pipe2(failure, O_CLOEXEC) != 0)
        return cannot_start(words[0], errno, diag);
    child->id = fork();
    if (child->id == 0)
        become_program(words, environment, &before, failure[1]);
    cause = child->id < 0 ? errno : 0;
    close(failure[1]);
    if (read(failure[0], &cause, sizeof cause) > 0)
        waitpid(child->id, NULL, 0);
    close(failure[0]);
    signal(SIGPIPE, SIG_IGN); /* a closed standard error must not lose the program's status */
    return !cause || cannot_start(words[0], cause, diag);
}

bool child_take_signal(Child *child)
{
    struct signalfd_siginfo signal;
    int status;
    /* What a terminal sends goes to the whole process group. */
    if (read(child->signals, &signal, sizeof signal) == sizeof signal &&
        signal.ssi_signo != SIGCHLD && signal.ssi_code != SI_KERNEL &&
        (pid_t)signal.ssi_pid != child->id)
        kill(child->id, (int)signal.ssi_signo);
    if (waitpid(child->id, &status, WNOHANG) != child->id)
        return false;
    child->status =
        WIFSIGNALED(status) ? SIGNAL_STATUS_BASE + WTERMSIG(status) : WEXITSTATUS(status);
    close(child->signals);
    return true;
}
