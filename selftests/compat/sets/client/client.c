// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints what PAPI's low-level calls give: "statuses", "counts" or "presets". */
#include <papi.h>
#include <pthread.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "show.h"
#include "workload.h"

#define NO_PRESET (PAPI_PRESET_MASK | 120)

static long long values[8];
static char name[PAPI_MAX_STR_LEN];
static PAPI_event_info_t info;

static void show_constants(void)
{
	static const int constants[] = { PAPI_ENOIMPL,
					 PAPI_ECOUNT,
					 PAPI_EMULPASS,
					 PAPI_NULL,
					 PAPI_NOT_INITED,
					 PAPI_LOW_LEVEL_INITED,
					 PAPI_THREAD_LEVEL_INITED,
					 PAPI_STOPPED,
					 PAPI_RUNNING,
					 PAPI_MIN_STR_LEN,
					 PAPI_HUGE_STR_LEN,
					 PAPI_VER_CURRENT,
					 PAPI_L1_DCM,
					 PAPI_TOT_CYC,
					 PAPI_REF_CYC,
					 PAPI_NATIVE_MASK,
					 sizeof(info),
					 offsetof(PAPI_event_info_t, count),
					 offsetof(PAPI_event_info_t, name) };

	for (size_t i = 0; i < sizeof(constants) / sizeof(*constants); i++)
		SHOW(constants[i]);
	for (int i = 0; !PAPI_event_code_to_name(PAPI_PRESET_MASK | i, name); i++)
		puts(name);
}

/* PAPI crashes if a set is used now. */
static void before_initialising(void)
{
	int set = PAPI_NULL, code;

	SHOW(PAPI_is_initialized());
	SHOW(PAPI_create_eventset(&set));
	SHOW(PAPI_query_event(PAPI_TOT_INS));
	SHOW(PAPI_query_named_event("PAPI_TOT_INS"));
	SHOW(PAPI_event_name_to_code("PAPI_TOT_INS", &code));
	SHOW(PAPI_thread_init(pthread_self));
	SHOW(PAPI_register_thread());
	SHOW(PAPI_library_init(PAPI_VER_CURRENT + 1));
	SHOW(PAPI_library_init(PAPI_VERSION_NUMBER(5, 7, 0, 0)));
}

static void names(void)
{
	int code = 0;

	SHOW(PAPI_query_event(PAPI_TOT_INS));
	SHOW(PAPI_query_event(PAPI_TLB_SD));
	SHOW(PAPI_query_event(NO_PRESET));
	SHOW(PAPI_query_event(0));
	SHOW(PAPI_query_event(PAPI_NULL));
	SHOW(PAPI_query_event(PAPI_NATIVE_MASK | 9999));
	SHOW(PAPI_query_named_event("perf::INSTRUCTIONS"));
	SHOW(PAPI_query_named_event("PAPI_TLB_SD"));
	/* PAPI has another code for the first unknown name than for the later ones. */
	SHOW(PAPI_query_named_event("no_such_event") < 0);
	SHOW(PAPI_query_named_event("no_such_event"));
	SHOW(PAPI_event_name_to_code("no_such_event", &code));
	SHOW(PAPI_query_named_event("PAPI_NOPE"));
	SHOW(PAPI_query_named_event(NULL));
	SHOW(PAPI_event_name_to_code("PAPI_TOT_CYC", &code));
	SHOW(code);
	SHOW(PAPI_event_name_to_code("PAPI_TLB_SD", &code));
	SHOW(code);
	SHOW(PAPI_event_name_to_code("PAPI_NOPE", &code));
	SHOW(PAPI_event_name_to_code("", &code));
	SHOW(PAPI_event_name_to_code("PAPI_TOT_CYC", NULL));
	SHOW(PAPI_event_name_to_code("perf::INSTRUCTIONS", &code));
	SHOW(code & PAPI_NATIVE_MASK);
	SHOW(PAPI_event_code_to_name(code, name));
	SHOW(strcmp(name, "perf::INSTRUCTIONS"));
	SHOW(PAPI_get_event_info(code, &info));
	SHOW(info.event_code == code);
	SHOW(PAPI_event_code_to_name(code, NULL));
	SHOW(PAPI_event_code_to_name(NO_PRESET, name));
	SHOW(PAPI_event_code_to_name(0, name));
	SHOW(PAPI_get_event_info(PAPI_TOT_INS, &info));
	SHOW(info.count);
	printf("%s %s\n", info.symbol, info.derived);
	SHOW(PAPI_get_event_info(PAPI_TLB_SD, &info));
	SHOW(info.count);
	SHOW(PAPI_get_event_info(PAPI_TOT_INS, NULL));
	SHOW(PAPI_get_event_info(0, &info));
	SHOW(PAPI_num_hwctrs() >= 4);
}

/* Every call that leaves the set as it is, or fails, in the states that it is used for. */
static void misuse(int set)
{
	int state = 0, codes[4], nr = 4;

	SHOW(PAPI_num_events(set));
	SHOW(PAPI_state(set, &state));
	SHOW(state);
	SHOW(PAPI_state(set, NULL));
	SHOW(PAPI_list_events(set, codes, &nr));
	SHOW(nr);
	SHOW(PAPI_read(set, values));
	SHOW(PAPI_read(set, NULL));
	SHOW(PAPI_accum(set, values));
	SHOW(PAPI_accum(set, NULL));
	SHOW(PAPI_reset(set));
	SHOW(PAPI_add_event(set, 0));
	SHOW(PAPI_add_event(set, PAPI_TLB_SD));
	SHOW(PAPI_add_event(set, NO_PRESET));
	SHOW(PAPI_add_named_event(set, "no_such_event"));
	SHOW(PAPI_add_named_event(set, NULL));
	SHOW(PAPI_add_events(set, NULL, 1));
	SHOW(PAPI_add_events(set, codes, 0));
	SHOW(PAPI_remove_event(set, PAPI_TLB_SD));
	SHOW(PAPI_remove_event(set, 0));
}

static void states(void)
{
	int set = 0, other = PAPI_NULL, absent = NO_SET;
	int codes[] = { PAPI_TOT_CYC, PAPI_TLB_SD, PAPI_TOT_INS };

	SHOW(PAPI_create_eventset(NULL));
	SHOW(PAPI_create_eventset(&set));
	for (int i = 0; i < 2; i++, absent = PAPI_NULL) {
		puts("no set");
		misuse(absent);
		SHOW(PAPI_start(absent));
		SHOW(PAPI_stop(absent, values));
		SHOW(PAPI_cleanup_eventset(absent));
		SHOW(PAPI_destroy_eventset(&absent));
	}
	SHOW(PAPI_destroy_eventset(NULL));

	puts("empty");
	set = PAPI_NULL;
	SHOW(PAPI_create_eventset(&set));
	SHOW(set);
	SHOW(PAPI_start(set));
	SHOW(PAPI_stop(set, values));
	SHOW(PAPI_read(set, values));
	SHOW(PAPI_accum(set, values));
	SHOW(PAPI_reset(set));
	SHOW(PAPI_cleanup_eventset(set));

	puts("never started");
	SHOW(PAPI_add_events(set, codes, 3));
	SHOW(PAPI_add_events(set, codes + 1, 2));
	SHOW(PAPI_add_named_event(set, "PAPI_TOT_INS"));
	SHOW(PAPI_add_event(set, PAPI_TOT_INS));
	misuse(set);
	SHOW(PAPI_stop(set, values));
	SHOW(PAPI_destroy_eventset(&set));

	puts("running");
	SHOW(PAPI_start(set));
	misuse(set);
	SHOW(PAPI_start(set));
	SHOW(PAPI_remove_event(set, PAPI_TOT_INS));
	SHOW(PAPI_cleanup_eventset(set));
	SHOW(PAPI_destroy_eventset(&set));
	SHOW(PAPI_create_eventset(&other));
	SHOW(other);
	SHOW(PAPI_add_named_event(other, "perf::INSTRUCTIONS"));
	SHOW(PAPI_start(other));
	SHOW(PAPI_stop(set, NULL));

	puts("stopped");
	misuse(set);
	SHOW(PAPI_start(other));
	SHOW(PAPI_stop(other, values));
	SHOW(PAPI_remove_event(set, PAPI_TOT_CYC));
	SHOW(PAPI_num_events(set));
	SHOW(PAPI_start(set));
	SHOW(PAPI_stop(set, values));
	SHOW(PAPI_cleanup_eventset(set));
	SHOW(PAPI_num_events(set));
	SHOW(PAPI_start(set));
	SHOW(PAPI_stop(set, values));
	SHOW(PAPI_read(set, values));
	SHOW(PAPI_reset(set));
	SHOW(PAPI_destroy_eventset(&set));
	SHOW(set);
}

/* The same event under ever longer names. */
static void too_many(void)
{
	int set = PAPI_NULL, status = PAPI_create_eventset(&set);

	for (int digits = 2; !status && digits <= 14; digits++) {
		snprintf(name, sizeof(name), "r%0*x", digits,
			 strcmp(ORACLE_EVENT, "r00") ? 0xc4 : 0x08);
		status = PAPI_add_named_event(set, name);
	}
	/* PAPI passes on perf's EINVAL if the group could never fit. */
	SHOW(status == PAPI_EINVAL ? PAPI_ECNFLCT : status);
	SHOW(PAPI_num_events(set) >= 4);
	SHOW(PAPI_cleanup_eventset(set));
	SHOW(PAPI_destroy_eventset(&set));
}

static void *in_a_thread(void *unused)
{
	int set = PAPI_NULL;

	SHOW(PAPI_register_thread());
	SHOW(PAPI_thread_id() == pthread_self());
	SHOW(PAPI_create_eventset(&set));
	SHOW(PAPI_add_event(set, PAPI_TOT_INS));
	SHOW(PAPI_start(set));
	SHOW(PAPI_stop(set, values));
	SHOW(PAPI_cleanup_eventset(set));
	SHOW(PAPI_destroy_eventset(&set));
	SHOW(PAPI_unregister_thread());
	return NULL;
}

static void statuses(void)
{
	pthread_t thread;

	before_initialising();
	SHOW(PAPI_library_init(PAPI_VER_CURRENT));
	SHOW(PAPI_library_init(PAPI_VER_CURRENT));
	SHOW(PAPI_is_initialized());
	show_constants();
	names();
	states();
	too_many();
	SHOW(PAPI_thread_id());
	SHOW(PAPI_thread_init(pthread_self));
	SHOW(PAPI_is_initialized());
	if (pthread_create(&thread, NULL, in_a_thread, NULL) || pthread_join(thread, NULL))
		abort();
	PAPI_shutdown();
	SHOW(PAPI_is_initialized());
	SHOW(PAPI_num_events(1));
	SHOW(PAPI_library_init(PAPI_VER_CURRENT));
}

static long long counted[5];

/* Each figure has a constant overhead, and @rounds times 1, 2, 1, 2 and 2 rounds of work. */
static void count(int set, unsigned long rounds)
{
	must(PAPI_start(set));
	spin(rounds);
	must(PAPI_read(set, &counted[0]));
	spin(rounds);
	counted[1] = 0;
	must(PAPI_accum(set, &counted[1]));
	spin(rounds);
	must(PAPI_read(set, &counted[2]));
	must(PAPI_reset(set));
	spin(2 * rounds);
	must(PAPI_stop(set, &counted[3]));
	spin(rounds);
	must(PAPI_read(set, &counted[4]));
}

static void counts(void)
{
	long long before[5], clocks[3];
	int set = PAPI_NULL;

	PAPI_library_init(PAPI_VER_CURRENT);
	must(PAPI_create_eventset(&set));
	must(PAPI_add_event(set, PAPI_TOT_INS));
	count(set, 1);
	count(set, 1);
	memcpy(before, counted, sizeof(before));
	count(set, 1001);
	for (int i = 0; i < 5; i++)
		SHOW(counted[i] - before[i]);

	/* An instruction takes a nanosecond, and interrupts add a little. */
	clocks[0] = PAPI_get_real_usec();
	clocks[1] = PAPI_get_virt_nsec();
	clocks[2] = PAPI_get_real_cyc();
	spin(400000);
	SHOW((PAPI_get_real_nsec() / 1000 - clocks[0] + 5000) / 10000);
	SHOW((PAPI_get_virt_usec() - clocks[1] / 1000 + 5000) / 10000);
	SHOW(PAPI_get_real_cyc() > clocks[2]);
}

static void presets(void)
{
	PAPI_library_init(PAPI_VER_CURRENT);
	for (int i = 0; !PAPI_event_code_to_name(PAPI_PRESET_MASK | i, name); i++)
		if (!PAPI_query_event(PAPI_PRESET_MASK | i))
			puts(name);
}

int main(int argc, char **argv)
{
	setvbuf(stdout, NULL, _IOLBF, 0);
	if (argc == 2 && !strcmp(argv[1], "statuses"))
		statuses();
	else if (argc == 2 && !strcmp(argv[1], "counts"))
		counts();
	else
		presets();
	return 0;
}
