// SPDX-License-Identifier: MIT
/* Run the program that "pmutab stat" measures, and pass signals on to it. */
#define _DEFAULT_SOURCE
#include <errno.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "stat.h"

/* The statuses that a shell gives. */
#define STATUS_CANNOT_RUN 126
#define STATUS_NOT_FOUND 127
#define STATUS_SIGNAL 128

#define NS_PER_SECOND 1000000000ull

/* How long a program gets to end after we have been told to. */
static const struct timespec grace = { .tv_sec = 1 };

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

/* Wait for a byte, and exec. The socket carries errno back if that fails. */
static void become_program(int socket, const sigset_t *mask, char **argv)
{
	int cause;
	char go;

	sigprocmask(SIG_SETMASK, mask, NULL);
	if (read(socket, &go, 1) == 1) {
		execvp(argv[0], argv);
		cause = errno;
		send(socket, &cause, sizeof(cause), MSG_NOSIGNAL);
	}
	_exit(STATUS_NOT_FOUND);
}

int stat_child_fork(struct stat_child *child, char **argv)
{
	sigset_t held, mask;
	int ends[2];

	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
		return cli_fail(PMUTAB_ESYSTEM, "socketpair");
	signal(SIGCHLD, SIG_DFL);
	held_signals(&held);
	sigprocmask(SIG_BLOCK, &held, &mask);
	child->pid = fork();
	if (!child->pid) {
		close(ends[0]);
		become_program(ends[1], &mask, argv);
	}
	if (child->pid < 0)
		cli_fail(PMUTAB_ESYSTEM, "fork");
	close(ends[1]);
	child->socket = ends[0];
	return child->pid < 0 ? CLI_FAILED : CLI_OK;
}

void stat_child_finish(struct stat_child *child)
{
	const struct timespec at_once = { 0 };
	sigset_t held;

	if (child->pid > 0) {
		kill(child->pid, SIGKILL);
		waitpid(child->pid, NULL, 0);
		close(child->socket);
	}
	/* The Ctrl-C that ended the program must not cost us its counts. */
	held_signals(&held);
	while (sigtimedwait(&held, NULL, &at_once) > 0)
		continue;
	sigprocmask(SIG_UNBLOCK, &held, NULL);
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

static bool has_ended(struct stat_child *child)
{
	struct rusage usage;
	int status;

	if (wait4(child->pid, &status, WNOHANG, &usage) != child->pid)
		return false;
	child->user = nanoseconds(usage.ru_utime);
	child->system = nanoseconds(usage.ru_stime);
	child->status = WIFSIGNALED(status) ? STATUS_SIGNAL + WTERMSIG(status)
					    : WEXITSTATUS(status);
	return true;
}

static void wait_for(struct stat_child *child, const char *program)
{
	int told = 0, number;
	siginfo_t info;
	sigset_t held;

	held_signals(&held);
	while (!has_ended(child)) {
		number = sigtimedwait(&held, &info, told ? &grace : NULL);
		if (number < 0 && errno == EAGAIN) {
			cli_warn("%s (process %ld) is still running", program,
				 (long)child->pid);
			child->status = STATUS_SIGNAL + told;
			return;
		}
		/* Ctrl-C and Ctrl-\ reach the program by themselves. */
		if (number < 0 || number == SIGCHLD ||
		    (info.si_code == SI_KERNEL && number != SIGHUP))
			continue;
		told = number;
		/* It inherited our SIG_IGN, so send one that works. */
		kill(child->pid, is_ignored(number) ? SIGTERM : number);
	}
	if (told && child->status > STATUS_SIGNAL)
		child->status = STATUS_SIGNAL + told;
}

int stat_child_run(struct stat_child *child, const char *program)
{
	uint64_t start = now();
	int cause = 0;

	/* If the process is gone already, its status will tell why. */
	send(child->socket, "", 1, MSG_NOSIGNAL);
	wait_for(child, program);
	child->elapsed = now() - start;
	child->pid = 0;
	if (recv(child->socket, &cause, sizeof(cause), MSG_DONTWAIT) <= 0)
		cause = 0;
	close(child->socket);
	if (!cause)
		return CLI_OK;
	errno = cause;
	cli_fail(PMUTAB_ESYSTEM, "cannot run %s", program);
	return cause == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}
