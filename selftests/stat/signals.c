// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Signals and job control. Each test holds for the bare command, and so must under "upmc stat". */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

#include <kselftest_harness.h>

#define PATIENCE_MS 20000
#define READY 'r'
#define WAITING 'w' /* from helpers/late */

/* The command: it reports each of these signals as a byte, and ends after SIGRTMAX. */
static int listen_to_signals(void)
{
	char byte = READY;
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGINT);
	sigaddset(&set, SIGUSR1);
	sigaddset(&set, SIGRTMIN);
	sigaddset(&set, SIGRTMAX);
	sigprocmask(SIG_BLOCK, &set, NULL);
	while (write(STDOUT_FILENO, &byte, 1) == 1 && byte != SIGRTMAX) {
		do
			byte = (char)sigwaitinfo(&set, NULL);
		while (byte == (char)-1);
	}
	return 0;
}

FIXTURE(job)
{
	pid_t pid;
	int output, terminal;
};

FIXTURE_VARIANT(job)
{
	bool counted;
};

/* clang-format off */
FIXTURE_VARIANT_ADD(job, bare) { .counted = false };
FIXTURE_VARIANT_ADD(job, counted) { .counted = true };
/* clang-format on */

static FIXTURE_SETUP(job)
{
	self->terminal = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
	ASSERT_GE(self->terminal, 0);
	ASSERT_EQ(0, unlockpt(self->terminal));
}

static FIXTURE_TEARDOWN(job)
{
	if (self->pid > 0)
		kill(-self->pid, SIGKILL);
}

/* Gives the command's next byte, 0 at the end of its output, or -1 if nothing comes. */
static int next_byte(const FIXTURE_DATA(job) * job)
{
	char byte = 0;

	if (poll(&(struct pollfd){ .fd = job->output, .events = POLLIN }, 1, PATIENCE_MS) != 1)
		return -1;
	if (read(job->output, &byte, 1) < 0)
		return -1;
	return byte;
}

/* @arrange runs in the new process, which leads a group, before its exec. */
static void start(FIXTURE_DATA(job) * job, bool counted, void (*arrange)(int terminal))
{
	char *argv[] = { "upmc", "stat", "-e", "page-faults", "./signals", "listen", NULL };
	char **command = argv;
	sigset_t none;
	int ends[2];

	if (pipe2(ends, O_CLOEXEC))
		abort();
	job->output = ends[0];
	job->pid = fork();
	if (job->pid) {
		close(ends[1]);
		return;
	}
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	for (int number = 1; number < NSIG; number++)
		signal(number, SIG_DFL);
	dup2(ends[1], STDOUT_FILENO);
	dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
	if (arrange)
		arrange(job->terminal);
	setpgid(0, 0);
	if (!counted)
		command += 4;
	execvp(command[0], command);
	abort();
}

/* Gives the next change of the job, as a shell would see it. */
static int next_status(const FIXTURE_DATA(job) * job)
{
	int status = -1;

	waitpid(job->pid, &status, WUNTRACED);
	return status;
}

/* SIGRTMAX is taken last, so a signal that came twice would show before it. */
static bool nothing_more_came(const FIXTURE_DATA(job) * job)
{
	kill(job->pid, SIGRTMAX);
	return next_byte(job) == SIGRTMAX && next_status(job) == 0;
}

static void take_terminal(int terminal)
{
	setsid();
	ioctl(open(ptsname(terminal), O_RDWR), TIOCSCTTY, 0);
}

/* Two of the real-time signal are never merged into one. */
TEST_F(job, a_signal_comes_once_however_it_is_sent)
{
	const int numbers[] = { SIGRTMIN, SIGUSR1, SIGINT };

	start(self, variant->counted, NULL);
	ASSERT_EQ(READY, next_byte(self));
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		kill(-self->pid, numbers[i]);
		ASSERT_EQ(numbers[i], next_byte(self));
	}
	EXPECT_TRUE(nothing_more_came(self));
}

TEST_F(job, a_signal_to_the_process_alone_comes)
{
	start(self, variant->counted, NULL);
	ASSERT_EQ(READY, next_byte(self));
	kill(self->pid, SIGINT);
	ASSERT_EQ(SIGINT, next_byte(self));
	kill(-self->pid, SIGRTMIN);
	ASSERT_EQ(SIGRTMIN, next_byte(self));
	kill(self->pid, SIGRTMIN);
	ASSERT_EQ(SIGRTMIN, next_byte(self));
	EXPECT_TRUE(nothing_more_came(self));
}

TEST_F(job, ctrl_c_comes_once)
{
	start(self, variant->counted, take_terminal);
	ASSERT_EQ(READY, next_byte(self));
	ASSERT_EQ(1, write(self->terminal, "\3", 1));
	ASSERT_EQ(SIGINT, next_byte(self));
	EXPECT_TRUE(nothing_more_came(self));
}

TEST_F(job, a_hang_up_ends_it)
{
	start(self, variant->counted, take_terminal);
	ASSERT_EQ(READY, next_byte(self));
	close(self->terminal);
	ASSERT_EQ(0, next_byte(self));
	EXPECT_EQ(SIGHUP, next_status(self));
}

static void set_alarm(int terminal)
{
	alarm(1);
}

TEST_F(job, an_inherited_alarm_ends_it)
{
	start(self, variant->counted, set_alarm);
	ASSERT_GE(next_byte(self), 0);
	ASSERT_EQ(0, next_byte(self));
	EXPECT_EQ(SIGALRM, next_status(self));
}

static void ignore_and_block(int terminal)
{
	sigset_t set;

	signal(SIGHUP, SIG_IGN);
	signal(SIGCHLD, SIG_IGN);
	sigemptyset(&set);
	sigaddset(&set, SIGTERM);
	sigprocmask(SIG_BLOCK, &set, NULL);
}

TEST_F(job, ignored_and_blocked_signals_do_nothing)
{
	start(self, variant->counted, ignore_and_block);
	ASSERT_EQ(READY, next_byte(self));
	kill(self->pid, SIGHUP);
	kill(self->pid, SIGTERM);
	EXPECT_TRUE(nothing_more_came(self));
}

TEST_F(job, sigkill_ends_it)
{
	start(self, variant->counted, NULL);
	ASSERT_EQ(READY, next_byte(self));
	kill(self->pid, SIGKILL);
	EXPECT_EQ(0, next_byte(self));
}

TEST_F(job, it_stops_and_goes_on)
{
	start(self, variant->counted, NULL);
	ASSERT_EQ(READY, next_byte(self));
	for (int sign = 1; sign >= -1; sign -= 2) {
		kill(sign * self->pid, SIGTSTP);
		ASSERT_EQ(W_STOPCODE(SIGTSTP), next_status(self));
		kill(-self->pid, SIGRTMIN);
		EXPECT_EQ(0,
			  poll(&(struct pollfd){ .fd = self->output, .events = POLLIN }, 1, 100));
		kill(sign * self->pid, SIGCONT);
		ASSERT_EQ(SIGRTMIN, next_byte(self));
	}
	EXPECT_TRUE(nothing_more_came(self));
}

static void preload_delay(int terminal)
{
	char *options;

	if (asprintf(&options, "%s:verify_asan_link_order=0", getenv("ASAN_OPTIONS") ?: "") < 0)
		abort();
	setenv("ASAN_OPTIONS", options, 1);
	setenv("LD_PRELOAD", "helpers/late", 1);
}

static int next_byte_but_ready(const FIXTURE_DATA(job) * job)
{
	int byte = next_byte(job);

	if (byte == READY)
		return next_byte(job);
	return byte;
}

/* The tool starts three processes, and any of them that lived on would keep the output open. */
TEST(sigkill_ends_processes_that_have_hardly_begun)
{
	const char *const processes[] = { "1", "2", "3" };

	for (size_t i = 0; i < ARRAY_SIZE(processes); i++) {
		FIXTURE_DATA(job) job = { 0 };

		setenv("LATE_PROCESS", processes[i], 1);
		start(&job, true, preload_delay);
		EXPECT_EQ(WAITING, next_byte_but_ready(&job));
		kill(job.pid, SIGKILL);
		EXPECT_EQ(0, next_byte_but_ready(&job)) TH_LOG("process %s", processes[i]);
		kill(-job.pid, SIGKILL);
	}
}

int main(int argc, char **argv)
{
	if (argc == 2 && !strcmp(argv[1], "listen"))
		return listen_to_signals();
	return test_harness_run(argc, argv);
}
