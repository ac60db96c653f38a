/* usage: peak_resident REPORT COMMAND...
 *
 * Runs the command, and writes the peak resident KiB of its own process to REPORT. wait4 will not
 * do: its figure takes in the command's children, and the process that the command was forked from.
 * So the command is stopped as it exits, while /proc still knows its memory. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

static void report_peak(pid_t pid, const char *path)
{
    char line[256];

    snprintf(line, sizeof line, "/proc/%ld/status", (long)pid);
    FILE *status = fopen(line, "r"), *report = fopen(path, "w");
    while (status && report && fgets(line, sizeof line, status))
        if (strncmp(line, "VmHWM:", 6) == 0)
            fprintf(report, "%ld\n", strtol(line + 6, NULL, 10));
    if (status)
        fclose(status);
    if (report)
        fclose(report);
}

int main(int argc, char **argv)
{
    pid_t pid = argc < 3 ? -1 : fork();
    int status = 0;

    if (pid == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
            execvp(argv[2], argv + 2);
        _exit(127);
    }
    while (pid > 0 && waitpid(pid, &status, 0) == pid && WIFSTOPPED(status)) {
        long passed_on = WSTOPSIG(status) == SIGTRAP ? 0 : WSTOPSIG(status);

        if (status >> 16 == PTRACE_EVENT_EXIT)
            report_peak(pid, argv[1]);
        ptrace(PTRACE_SETOPTIONS, pid, NULL, (long)PTRACE_O_TRACEEXIT);
        ptrace(PTRACE_CONT, pid, NULL, passed_on);
    }
    return pid > 0 && WIFEXITED(status) ? WEXITSTATUS(status) : 127;
}
