// SPDX-License-Identifier: MIT
/*
 * Time two programs on the same arguments in alternating pairs, and print the
 * medians of their times, of their page faults and of each pair's difference.
 */
#define _DEFAULT_SOURCE
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define PAIRS 201
#define EXEC_FAILED 126

enum measure {
	WALL,
	CPU,
	FAULTS,
	MEASURES
};

static const char *const labels[MEASURES] = { "wall ms", "cpu ms", "faults" };

static double now_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static double to_ms(struct timeval time)
{
	return time.tv_sec * 1e3 + time.tv_usec / 1e3;
}

/* Returns the exit status, or -1 when the program did not run to its end. */
static int measure(char **argv, double result[MEASURES])
{
	double start = now_ms();
	struct rusage usage;
	pid_t pid = fork();
	int status;

	if (!pid) {
		int null = open("/dev/null", O_WRONLY);

		dup2(null, STDOUT_FILENO);
		dup2(null, STDERR_FILENO);
		execv(argv[0], argv);
		_exit(EXEC_FAILED);
	}
	if (pid < 0 || wait4(pid, &status, 0, &usage) < 0)
		return -1;
	result[WALL] = now_ms() - start;
	result[CPU] = to_ms(usage.ru_utime) + to_ms(usage.ru_stime);
	result[FAULTS] = usage.ru_minflt + usage.ru_majflt;
	if (!WIFEXITED(status) || WEXITSTATUS(status) == EXEC_FAILED)
		return -1;
	return WEXITSTATUS(status);
}

static int compare(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static double median(double values[PAIRS])
{
	qsort(values, PAIRS, sizeof(values[0]), compare);
	return values[PAIRS / 2];
}

int main(int argc, char **argv)
{
	static double samples[MEASURES][3][PAIRS];
	char *programs[2];

	if (argc < 3) {
		fputs("usage: paired STOCK OURS [ARGUMENT]...\n", stderr);
		return 2;
	}
	programs[0] = argv[1];
	programs[1] = argv[2];

	for (int pair = 0; pair < PAIRS; pair++) {
		double result[2][MEASURES];
		int status[2];

		for (int turn = 0; turn < 2; turn++) {
			int side = (pair + turn) % 2;

			argv[2] = programs[side];
			status[side] = measure(argv + 2, result[side]);
		}
		if (status[0] < 0 || status[0] != status[1]) {
			fprintf(stderr,
				"paired: the runs ended with %d and %d\n",
				status[0], status[1]);
			return 1;
		}
		for (int m = 0; m < MEASURES; m++) {
			samples[m][0][pair] = result[0][m];
			samples[m][1][pair] = result[1][m];
			samples[m][2][pair] = result[1][m] - result[0][m];
		}
	}
	for (int m = 0; m < MEASURES; m++)
		printf("%-8s stock %8.2f  ours %8.2f  difference %+7.2f\n",
		       labels[m], median(samples[m][0]), median(samples[m][1]),
		       median(samples[m][2]));
	return 0;
}
