// SPDX-License-Identifier: MIT
/* Run the program that "pmutab stat" measures, and pass signals on to it. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "stat.h"

/* The statuses that a shell gives. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL 128

/* How long a program gets to end after we have been told to. */
#define GRACE NS_PER_SECOND
/* How often to look for a process that is not our child. */
#define WATCH_PERIOD (20 * NS_PER_MS)

static bool is_ignored(int number)
{
	struct sigaction action;

	return !sigaction(number, NULL, &action) &&
	       action.sa_handler == SIG_IGN;
}

static void held_signals(sigset_t *set)
{
	sigemptyset(set);
	sigaddset(set, SIGCHLD);
	sigaddset(set, SIGINT);
	sigaddset(set, SIGTERM);
	/* Not these two under nohup, or in the background. */
	if (!is_ignored(SIGHUP))
		sigaddset(set, SIGHUP);
	if (!is_ignored(SIGQUIT))
		sigaddset(set, SIGQUIT);
}

/* Wait for a byte, and exec. @failure carries errno back if that fails. */
static void become_program(const struct stat_child *child, int failure,
			   const sigset_t *mask)
{
	int cause;
	char go;

	close(child->go[1]);
	sigprocmask(SIG_SETMASK, mask, NULL);
	if (read(child->go[0], &go, 1) == 1) {
		execvp(child->argv[0], child->argv);
		cause = errno;
		if (write(failure, &cause, sizeof(cause)) < 0)
			_exit(STATUS_CANNOT_RUN);
	}
	_exit(STATUS_NOT_FOUND);
}

/* Pipes, since a kernel without networking has no socketpair(). */
static int make_pipe(int ends[2])
{
	return pipe(ends) || fcntl(ends[0], F_SETFD, FD_CLOEXEC) ||
	       fcntl(ends[1], F_SETFD, FD_CLOEXEC);
}

int stat_child_fork(struct stat_child *child)
{
	sigset_t held, mask;
	int ends[2];

	signal(SIGCHLD, SIG_DFL);
	held_signals(&held);
	sigprocmask(SIG_BLOCK, &held, &mask);
	if (!child->argv)
		return CLI_OK;
	if (make_pipe(child->go) || make_pipe(ends) ||
	    fcntl(ends[0], F_SETFL, O_NONBLOCK))
		return cli_fail(PMUTAB_ESYSTEM, "pipe");
	child->pid = fork();
	if (child->pid < 0)
		return cli_fail(PMUTAB_ESYSTEM, "fork");
	if (!child->pid)
		become_program(child, ends[1], &mask);
	close(ends[1]);
	child->failure = ends[0];
	return CLI_OK;
}

int stat_child_finish(struct stat_child *child)
{
	const struct timespec at_once = { 0 };
	sigset_t held;
	int cause = 0;

	if (child->pid > 0) {
		kill(child->pid, SIGKILL);
		waitpid(child->pid, NULL, 0);
	}
	/* The Ctrl-C that ended the program must not cost us its counts. */
	held_signals(&held);
	while (sigtimedwait(&held, NULL, &at_once) > 0)
		continue;
	sigprocmask(SIG_UNBLOCK, &held, NULL);

	if (!child->argv || read(child->failure, &cause, sizeof(cause)) <= 0)
		return CLI_OK;
	errno = cause;
	cli_fail(PMUTAB_ESYSTEM, "cannot run %s", child->argv[0]);
	return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

static uint64_t now(void)
{
	struct timespec time = { 0 };

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (uint64_t)time.tv_sec * NS_PER_SECOND + (uint64_t)time.tv_nsec;
}

static uint64_t nanoseconds(struct timeval time)
{
	return (uint64_t)time.tv_sec * NS_PER_SECOND +
	       (uint64_t)time.tv_usec * 1000;
}

/* We keep the pipe's other end, so a process that is gone gives no SIGPIPE. */
void stat_child_start(struct stat_child *child)
{
	child->began = now();
	if (child->argv && write(child->go[1], "", 1) < 0)
		kill(child->pid, SIGKILL);
}

static bool has_ended(struct stat_child *child)
{
	struct rusage usage;
	int status;

	if (!child->argv)
		return child->told ||
		       (child->watched && kill(child->watched, 0) &&
			errno == ESRCH);
	if (wait4(child->pid, &status, WNOHANG, &usage) == child->pid) {
		child->user = nanoseconds(usage.ru_utime);
		child->system = nanoseconds(usage.ru_stime);
		child->status = WIFSIGNALED(status)
					? STATUS_SIGNAL + WTERMSIG(status)
					: WEXITSTATUS(status);
		if (child->told && child->status > STATUS_SIGNAL)
			child->status = STATUS_SIGNAL + child->told;
	} else if (child->told && now() >= child->give_up) {
		cli_warn("%s (process %ld) is still running", child->argv[0],
			 (long)child->pid);
		child->status = STATUS_SIGNAL + child->told;
	} else {
		return false;
	}
	child->pid = 0;
	return true;
}

/* Sleep until a signal comes, or the clock is at @wake if that is not 0. */
static void take_signal(struct stat_child *child, uint64_t wake)
{
	uint64_t time = now(), left = wake > time ? wake - time : 0;
	const struct timespec timeout = { (time_t)(left / NS_PER_SECOND),
					  (long)(left % NS_PER_SECOND) };
	siginfo_t info;
	sigset_t held;
	int number;

	held_signals(&held);
	number = sigtimedwait(&held, &info, wake ? &timeout : NULL);
	/* Ctrl-C and Ctrl-\ reach the program by themselves. */
	if (number < 0 || number == SIGCHLD ||
	    (child->argv && info.si_code == SI_KERNEL && number != SIGHUP))
		return;
	child->told = number;
	child->give_up = now() + GRACE;
	/* It inherited our SIG_IGN, so send one that works. */
	if (child->argv)
		kill(child->pid, is_ignored(number) ? SIGTERM : number);
}

static uint64_t sooner(uint64_t wake, uint64_t time)
{
	return wake && wake < time ? wake : time;
}

/* It looks for signals at least once, however late the caller is. */
bool stat_child_wait(struct stat_child *child, uint64_t until)
{
	bool ended;

	do {
		uint64_t wake = until ? child->began + until : 0;

		if (child->told)
			wake = sooner(wake, child->give_up);
		if (child->watched && !child->argv)
			wake = sooner(wake, now() + WATCH_PERIOD);
		take_signal(child, wake);
		ended = has_ended(child);
		child->elapsed = now() - child->began;
	} while (!ended && (!until || child->elapsed < until));
	return ended;
}
