// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Prints what PAPI counts with "domains", "modifiers", "inheritance", after a "fork", as "rates" and
 * on its "clocks". The counts are rounded, which hides each library's own instructions.
 */
#include <pthread.h>
#include <semaphore.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "show.h"
#include "watch.h"
#include "workload.h"

#define MILLION (1000000 / SPIN_LENGTH) /* rounds */

static long long millions(long long count)
{
	return (count + 500000) / 1000000;
}

/* A million instructions in user mode, and over a tenth of that in the kernel. */
static const char *modes_of(int set)
{
	long long count;

	must(PAPI_start(set));
	spin(MILLION);
	for (int i = 0; i < 1000; i++)
		getppid();
	must(PAPI_stop(set, &count));
	discard(set);
	if (count < 50000)
		return "none";
	if (count < 1000000)
		return "kernel";
	if (count < 1050000)
		return "user";
	return "both";
}

static int set_in(int domain)
{
	int set = PAPI_NULL;

	must(PAPI_create_eventset(&set));
	must(PAPI_assign_eventset_component(set, 0));
	must(PAPI_set_opt(PAPI_DOMAIN,
			  &(PAPI_option_t){ .domain = { .eventset = set, .domain = domain } }));
	must(PAPI_add_event(set, PAPI_TOT_INS));
	return set;
}

static void domains(void)
{
	static const int all[] = { PAPI_DOM_USER, PAPI_DOM_KERNEL, PAPI_DOM_ALL };

	for (int i = 0; i < 3; i++) {
		int set, earlier;

		must(PAPI_set_domain(PAPI_DOM_USER));
		earlier = set_of("PAPI_TOT_INS");
		must(PAPI_set_domain(all[i]));
		SHOW_TEXT(modes_of(earlier));
		SHOW_TEXT(modes_of(set_of("PAPI_TOT_INS")));
		SHOW_TEXT(modes_of(set_of("perf::INSTRUCTIONS:k=1")));
		SHOW_TEXT(modes_of(set_of("perf::INSTRUCTIONS:u=1")));
		SHOW_TEXT(modes_of(set_of("perf::INSTRUCTIONS:u=1:k=0")));
		SHOW_TEXT(modes_of(set_in(all[(i + 1) % 3])));
		set = set_of("PAPI_TOT_INS");
		must(PAPI_set_multiplex(set));
		SHOW_TEXT(modes_of(set));
	}
}

static void show_named(const char *typed)
{
	char name[PAPI_MAX_STR_LEN];
	int code;

	must(PAPI_event_name_to_code(typed, &code));
	must(PAPI_event_code_to_name(code, name));
	printf("%s: %s\n", name, modes_of(set_of(typed)));
}

static void modifiers(void)
{
	show_named("perf_event:::perf::INSTRUCTIONS");
	show_named("perf::INSTRUCTIONS:u=0:k=1");
	show_named("perf::INSTRUCTIONS:mg=0:mh=1");
	show_named("perf::INSTRUCTIONS:mg=1:mh=1");
	show_named("perf::INSTRUCTIONS:mh");
	show_named("perf::INSTRUCTIONS:excl=0");
	show_named("perf::INSTRUCTIONS:pinned=1");
	show_named("perf::INSTRUCTIONS:period=100000000");
	show_named("perf::CGROUP-SWITCHES");
	if (ON_X86) {
		show_named("perf_raw::r00c0");
		return;
	}
	show_named("perf_raw::r0008");
	show_named("perf_event:::INST_RETIRED");
	/* Only on Arm does PAPI know a hypervisor's mode. */
	show_named("perf::INSTRUCTIONS:u=1:k=0:h=0");
	show_named("perf::INSTRUCTIONS:u=1:k=1:h=1");
}

static sem_t go;

static void *wait_and_spin(void *rounds)
{
	sem_wait(&go);
	spin((unsigned long)rounds);
	return NULL;
}

static pthread_t start_worker(unsigned long rounds)
{
	pthread_t thread;

	must(pthread_create(&thread, NULL, wait_and_spin, (void *)rounds));
	return thread;
}

/* Each party has a power of two, so the sum tells who was counted. */
static void count_family(int inherit)
{
	pthread_t workers[3] = { start_worker(16 * MILLION) };
	int set = PAPI_NULL;
	long long count;

	must(PAPI_create_eventset(&set));
	must(PAPI_assign_eventset_component(set, 0));
	must(PAPI_set_opt(PAPI_INHERIT, &(PAPI_option_t){ .inherit = { set, inherit } }));
	must(PAPI_add_event(set, PAPI_TOT_INS));
	workers[1] = start_worker(8 * MILLION);
	must(PAPI_start(set));
	workers[2] = start_worker(4 * MILLION);
	for (int i = 0; i < 3; i++)
		sem_post(&go);
	for (int i = 0; i < 3; i++)
		pthread_join(workers[i], NULL);
	if (!fork()) {
		spin(2 * MILLION);
		_exit(0);
	}
	wait(NULL);
	spin(MILLION);
	must(PAPI_stop(set, &count));
	SHOW(millions(count));
	discard(set);
}

static void inheritance(void)
{
	sem_init(&go, 0, 0);
	count_family(PAPI_INHERIT_NONE);
	count_family(PAPI_INHERIT_ALL);
}

static void count_in_child(void)
{
	int set = set_of("PAPI_TOT_INS");
	long long count, cycles = 0;

	must(PAPI_start(set));
	if (!fork()) {
		SHOW(PAPI_library_init(PAPI_VER_CURRENT));
		SHOW_TEXT(modes_of(set_of("PAPI_TOT_INS")));
		exit(0);
	}
	wait(NULL);
	spin(3 * MILLION);
	SHOW(PAPI_read_ts(set, &count, &cycles));
	SHOW(millions(count));
	SHOW(cycles > 0 && cycles <= PAPI_get_real_cyc());
	SHOW(PAPI_read_ts(NO_SET, &count, &cycles));
}

static float real, cpu, rate;
static long long count;

/* An instruction takes a nanosecond and a cycle. */
static void show_rate(int status)
{
	printf("%d: %.2f s, %.2f s on the CPU, %lld million, %.1f\n", status, real, cpu,
	       millions(count), rate);
}

static void rates(void)
{
	long long cycles = 0, reference;

	SHOW(PAPI_ipc(&real, &cpu, NULL, &rate));
	show_rate(PAPI_ipc(&real, &cpu, &count, &rate));
	SHOW(PAPI_is_initialized());
	for (int i = 1; i <= 2; i++) {
		spin(20 * MILLION * i);
		usleep(100000);
		show_rate(PAPI_ipc(&real, &cpu, &count, &rate));
	}
	/* PAPI takes the Intel guest to have reference cycles, and cannot start them. */
	for (int i = 0; ON_ARM && i < 2; i++) {
		show_rate(PAPI_epc(0, &real, &cpu, &reference, &cycles, &count, &rate));
		SHOW(millions(cycles));
		spin(20 * MILLION);
	}
	SHOW(PAPI_rate_stop());
	SHOW(PAPI_rate_stop());
	SHOW(PAPI_flops_rate(PAPI_TOT_INS, &real, &cpu, &count, &rate));
	SHOW(PAPI_flips_rate(PAPI_FP_OPS, &real, &cpu, &count, &rate));
	SHOW(PAPI_flops_rate(PAPI_DP_OPS, &real, &cpu, &count, NULL));
	/* The guests count no floating-point operations, but the Intel one has events for them. */
	for (int i = 0; i < 2; i++) {
		real = cpu = 0;
		show_rate(PAPI_flops_rate(PAPI_DP_OPS, &real, &cpu, &count, &rate) ? -1 : 0);
		spin(20 * MILLION);
	}
}

/* Gives cycles as hundredths of a second at the CPU's frequency, which PAPI guesses on Arm. */
static long long hundredths(long long cycles)
{
	return (cycles / PAPI_get_opt(PAPI_CLOCKRATE, NULL) + 5000) / 10000;
}

static void clocks(void)
{
	long long real_start = PAPI_get_real_cyc(), virtual_start = PAPI_get_virt_cyc();

	spin(20 * MILLION);
	usleep(100000);
	SHOW(hundredths(PAPI_get_virt_cyc() - virtual_start));
	/* On arm64 both read the generic timer, which has a frequency of its own. */
	if (!ON_ARM || sizeof(long) == 4)
		SHOW(hundredths(PAPI_get_real_cyc() - real_start));
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (!strcmp(argv[1], "rates")) {
		rates();
		return 0;
	}
	PAPI_library_init(PAPI_VER_CURRENT);
	if (!strcmp(argv[1], "domains"))
		domains();
	else if (!strcmp(argv[1], "modifiers"))
		modifiers();
	else if (!strcmp(argv[1], "inheritance"))
		inheritance();
	else if (!strcmp(argv[1], "clocks"))
		clocks();
	else
		count_in_child();
	return 0;
}
