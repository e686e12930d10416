// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * fuzz COUNT [SEED]: makes COUNT fuzzed calls to the module, half as root and half as an ordinary
 * user, from two threads that share their files. Meanwhile a bystander's counts must stay right.
 */
#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <upmc/module.h>

#include "../parts/fuzz.h"
#include "../parts/outsiders.h"
#include "machine.h"
#include "watch.h"
#include "workload.h"

/* Each process makes at most this many calls, and exits with whatever it holds by then. */
#define BATCH 10000UL

atomic_ulong (*outcomes)[MAX_ERRNO];
bool privileged;
int files[NR_FILES];

static __thread unsigned long nr_calls;
static unsigned long calls_per_thread;

void record(enum entrance entrance, int error, const int *allowed, const char *call)
{
	while (error && *allowed != error)
		REQUIRE(*allowed++, "%s failed with the unexpected %s", call, strerror(error));
	outcomes[entrance][error]++;
	nr_calls++;
}

uint64_t odd_value(void)
{
	if (one_in(3))
		return draw(70);
	if (one_in(4))
		return draw_bits();
	return ((1ULL << draw(64)) - draw(2)) * (one_in(4) ? -1 : 1);
}

void spoil(void *data, size_t size)
{
	do {
		size_t width = size >= 8 && one_in(3) ? 8 : 4;
		uint64_t value = odd_value();

		if (one_in(3))
			((unsigned char *)data)[draw(size)] ^= 1 << draw(8);
		else
			memcpy((char *)data + draw(size / width) * width, &value, width);
	} while (one_in(3));
}

static int open_device(void)
{
	static const int modes[] = { O_RDONLY, O_RDWR, O_RDWR | O_NONBLOCK };
	int fd = open(UPMC_DEVICE, ANY_OF(modes));

	REQUIRE(fd >= 0, "%s: %m", UPMC_DEVICE);
	return fd;
}

/* The descriptor stays valid throughout, so no call can reach a file that is not the module's. */
static void replace_file(void)
{
	int fd = open_device();

	dup2(fd, ANY_OF(files));
	close(fd);
}

static void *fuzz(void *stream)
{
	choose_stream(*(uint64_t *)stream);
	while (nr_calls < calls_per_thread) {
		unsigned int lot = draw(100);

		if (lot < 1)
			replace_file();
		else if (lot < 9)
			fuzz_netlink();
		else if (lot < 20)
			fuzz_mmap();
		else
			fuzz_ioctl();
	}
	return NULL;
}

static int run_batch(void *unused)
{
	uint64_t streams[] = { draw_bits(), draw_bits() };
	pthread_t thread;
	int i;

	REQUIRE(privileged || !drop_privileges(), "cannot drop privileges");
	for (i = 0; i < NR_FILES; i++)
		files[i] = open_device();
	REQUIRE(!pthread_create(&thread, NULL, fuzz, &streams[1]), "no thread");
	fuzz(&streams[0]);
	return pthread_join(thread, NULL);
}

/*
 * Measures until the batch ends, and returns how often. Only on x86 can root displace a set. Now and
 * then a stranger writes the PMU, which may cost the next measurement anywhere.
 */
static unsigned long stand_by(struct upmc_set *set, pid_t batch)
{
	unsigned long checked = 0;
	uint64_t count;
	int status;

	while (!waitpid(batch, &status, WNOHANG)) {
		bool disturbed = has_stranger() && one_in(8);

		if (disturbed)
			commit_misdeed();
		if (!measure_oracle(set, 100, &count, 1)) {
			REQUIRE(count_matches(count, 100 * ORACLE_STEP),
				"a bystander counted %" PRId64, count);
			checked++;
		} else {
			REQUIRE(disturbed ||
					(privileged && UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_X86),
				"a bystander's read failed: %s", upmc_errmsg());
			upmc_reset(set);
		}
		usleep(10000);
	}
	REQUIRE(!status, "the fuzzer ended with the status %#x", status);
	return checked;
}

static void print_outcomes(void)
{
	static const char *const names[] = { "ioctl", "mmap", "netlink" };
	int entrance, error;

	for (entrance = 0; entrance < NR_ENTRANCES; entrance++) {
		printf("%s: %lu taken", names[entrance], outcomes[entrance][0]);
		for (error = 1; error < MAX_ERRNO; error++)
			if (outcomes[entrance][error])
				printf(", %lu %s", outcomes[entrance][error],
				       strerrorname_np(error));
		putchar('\n');
		REQUIRE(outcomes[entrance][0], "no %s call got through", names[entrance]);
	}
}

int main(int argc, char **argv)
{
	static const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	unsigned long done, checked = 0, count = begin_run(argc, argv);
	struct upmc_set *set;
	bool watchdog;

	outcomes = shared_memory(NR_ENTRANCES * sizeof(*outcomes));
	calls_per_thread = ((count < 2 * BATCH ? count / 2 : BATCH) + 1) / 2;
	REQUIRE(!chmod(UPMC_DEVICE, 0666), "chmod: %m");
	invite_stranger();
	watchdog = suspend_watchdog();

	for (done = 0; done < count; done += 2 * calls_per_thread) {
		privileged = !privileged;
		choose_stream(done);
		REQUIRE_OK(upmc_open(&set, ORACLE_EVENT, &opts));
		checked += stand_by(set, spawn(run_batch, NULL));
		upmc_close(set);
		REQUIRE_OK(upmc_open_cycles(false));
		require_idle();
	}

	restore_watchdog(watchdog);
	/* That also gives the device its mode back. */
	unload_module();
	load_module();
	printf("%lu calls, beside %lu right measurements\n", done, checked);
	print_outcomes();
	return 0;
}
