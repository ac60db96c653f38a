#include "process/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "process/signals.h"

static int arrange_descriptors(const struct child_spec *spec)
{
    int spare[CHILD_FDS_MAX];

    /* A source may sit on another's destination, so all of them move out of the way first. */
    for (int i = 0; i < spec->fd_count; i++) {
        int source = spec->fds[i] >= 0 ? spec->fds[i] : open("/dev/null", O_RDWR);

        spare[i] = source < 0 ? -1 : fcntl(source, F_DUPFD, CHILD_FDS_MAX);
        if (spare[i] < 0)
            return -1;
    }
    for (int i = 0; i < spec->fd_count; i++)
        if (dup2(spare[i], i) < 0)
            return -1;
    closefrom(spec->fd_count);
    return 0;
}

/* Runs in the child, with every signal blocked. It makes system calls only, as vfork demands. */
static int set_up(const struct child_spec *spec, pid_t parent)
{
    struct sigaction default_action = {.sa_handler = SIG_DFL};
    sigset_t none;

    if (setpgid(0, 0) < 0)
        return -1;
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGKILL);
#endif
    if (getppid() != parent) /* It died before the line above took effect. */
        _exit(127);
    for (int number = 1; number < NSIG; number++)
        sigaction(number, &default_action, NULL);
    if (arrange_descriptors(spec) < 0 || (spec->directory && chdir(spec->directory) < 0))
        return -1;
    sigemptyset(&none);
    return sigprocmask(SIG_SETMASK, &none, NULL);
}

/* posix_spawn cannot ask for the parent-death signal, and fork would copy the page tables for
 * every test. Sharing memory until the exec also brings a failure's errno straight back. */
static int start_program(struct child *child, const struct child_spec *spec, pid_t parent)
{
    volatile int error = 0;
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    pid_t pid = vfork();

    if (pid == 0) {
        /* execvpe takes a file of no known format for a shell script, and an empty one succeeds. */
        if (set_up(spec, parent) == 0)
            (spec->program ? execve : execvpe)(spec->program ? spec->program : spec->argv[0],
                                               spec->argv, spec->envp ? spec->envp : environ);
        error = errno;
        _exit(127);
    }
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork,clang-analyzer-unix.Vfork) */
    if (pid < 0)
        return errno;
    child->pid = pid;
    if (error)
        child_reap(child);
    return error;
}

int child_spawn(struct child *child, const struct child_spec *spec)
{
    sigset_t all, before;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    int error = start_program(child, spec, getpid());
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (error)
        child->pid = 0;
    return error;
}

/* The child stays a zombie until it is reaped, so its pid cannot be reused under us. */
bool child_has_ended(const struct child *child)
{
    siginfo_t info = {0};

    return waitid(P_PID, (id_t)child->pid, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid;
}

static void signal_group(const struct child *child, int number)
{
    if (child->pid > 1)
        kill(-child->pid, number);
}

void child_terminate(const struct child *child)
{
    signal_group(child, SIGTERM);
    signal_group(child, SIGCONT);
}

void child_kill(const struct child *child)
{
    signal_group(child, SIGKILL);
    if (child->pid > 1) /* It may have moved itself to another group. */
        kill(child->pid, SIGKILL);
}

struct ending child_reap(struct child *child)
{
    /* What a status that cannot be had counts as: never a clean exit. */
    struct ending ending = {ENDING_SIGNALED, SIGKILL, .escalated = !child_has_ended(child)};
    siginfo_t info = {0};
    int rc;

    child_kill(child);
    do
        rc = waitid(P_PID, (id_t)child->pid, &info, WEXITED);
    while (rc < 0 && errno == EINTR);
    if (rc == 0) {
        ending.kind = info.si_code == CLD_EXITED ? ENDING_EXITED : ENDING_SIGNALED;
        ending.value = info.si_status;
    }
    child->pid = 0;
    return ending;
}

struct ending child_stop(struct child *child)
{
    struct pollfd room[1];

    child_terminate(child);
    for (int64_t left_us = CHILD_GRACE_US; left_us > 0 && !child_has_ended(child);)
        left_us -= signals_poll(room, 0, left_us);
    return child_reap(child);
}

int child_pipe(int ends[2], int ours)
{
    if (pipe2(ends, O_CLOEXEC) < 0) {
        ends[0] = ends[1] = -1;
        return errno;
    }
    fcntl(ends[ours], F_SETFL, O_NONBLOCK);
    return 0;
}

void fd_close(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}
