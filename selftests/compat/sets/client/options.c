// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Prints the statuses of PAPI's "options", of its calls for "threads", and of those that "sample". */
#include <pthread.h>
#include <string.h>
#include <unistd.h>

#include "show.h"

static PAPI_option_t option;

static void before_initialising(void)
{
	void *data;

	SHOW(PAPI_get_opt(PAPI_LIB_VERSION, NULL));
	SHOW(PAPI_get_opt(PAPI_DEFDOM, NULL));
	SHOW(PAPI_set_domain(PAPI_DOM_ALL));
	SHOW(PAPI_set_debug(PAPI_QUIET));
	SHOW(PAPI_get_thr_specific(PAPI_USR1_TLS, &data));
	SHOW(PAPI_set_thr_specific(PAPI_USR1_TLS, NULL));
	SHOW(PAPI_rate_stop());
}

static void defaults(void)
{
	SHOW(PAPI_set_debug(PAPI_VERB_ESTOP + 1));
	SHOW(PAPI_set_debug(PAPI_VERB_ECONT));
	SHOW(PAPI_get_opt(PAPI_DEBUG, &option));
	SHOW(option.debug.level);
	SHOW(PAPI_get_opt(PAPI_DEBUG, NULL));
	SHOW(PAPI_get_opt(99, &option));
	SHOW(PAPI_set_opt(99, &option));
	SHOW(PAPI_set_opt(PAPI_DEFDOM, NULL));
	SHOW(PAPI_set_opt(PAPI_CLOCKRATE, &option));
	for (int domain = 0; domain <= PAPI_DOM_ALL + 1; domain++) {
		/* PAPI takes this one, and then counts nothing. */
		if (domain == PAPI_DOM_SUPERVISOR)
			continue;
		SHOW(PAPI_set_domain(domain));
		SHOW(PAPI_get_opt(PAPI_DEFDOM, NULL));
		SHOW(PAPI_get_component_info(0)->default_domain);
	}
	SHOW(PAPI_set_cmp_domain(PAPI_DOM_USER, 99));
	SHOW(PAPI_set_cmp_domain(PAPI_DOM_USER, 0));
	SHOW(PAPI_set_granularity(0));
	SHOW(PAPI_set_granularity(PAPI_GRN_PROC));
	SHOW(PAPI_set_granularity(PAPI_GRN_THR));
	SHOW(PAPI_set_cmp_granularity(PAPI_GRN_THR, 99));
	SHOW(PAPI_get_opt(PAPI_DEFGRN, &option));
	SHOW(PAPI_multiplex_init());
}

static void show_options(int set)
{
	int state = 0;

	option = (PAPI_option_t){ .domain = { .eventset = set, .domain = 99 } };
	SHOW(PAPI_get_opt(PAPI_DOMAIN, &option));
	SHOW(option.domain.domain);
	option = (PAPI_option_t){ .granularity = { .eventset = set, .granularity = 99 } };
	SHOW(PAPI_get_opt(PAPI_GRANUL, &option));
	SHOW(option.granularity.granularity);
	option = (PAPI_option_t){ .inherit = { .eventset = set, .inherit = 99 } };
	SHOW(PAPI_get_opt(PAPI_INHERIT, &option));
	SHOW(option.inherit.inherit);
	option = (PAPI_option_t){ .attach.eventset = set };
	SHOW(PAPI_get_opt(PAPI_ATTACH, &option));
	SHOW(PAPI_get_opt(PAPI_DETACH, &option));
	SHOW(PAPI_get_opt(PAPI_MULTIPLEX, &option));
	SHOW(PAPI_get_multiplex(set));
	SHOW(PAPI_state(set, &state));
	SHOW(state);
}

static void change_options(int set)
{
	show_options(set);
	option = (PAPI_option_t){ .domain = { .eventset = set, .domain = 99 } };
	SHOW(PAPI_set_opt(PAPI_DOMAIN, &option));
	option.domain.domain = PAPI_DOM_ALL;
	SHOW(PAPI_set_opt(PAPI_DOMAIN, &option));
	option = (PAPI_option_t){ .granularity = { .eventset = set, .granularity = PAPI_GRN_THR } };
	SHOW(PAPI_set_opt(PAPI_GRANUL, &option));
	option.granularity.granularity = PAPI_GRN_PROC;
	SHOW(PAPI_set_opt(PAPI_GRANUL, &option));
	option = (PAPI_option_t){ .inherit = { .eventset = set, .inherit = PAPI_INHERIT_ALL } };
	SHOW(PAPI_set_opt(PAPI_INHERIT, &option));
	SHOW(PAPI_set_multiplex(set));
	SHOW(PAPI_set_multiplex(set));
	SHOW(PAPI_detach(set));
	show_options(set);
}

static void options(void)
{
	int set = PAPI_NULL;

	defaults();
	puts("no set");
	change_options(NO_SET);
	puts("new");
	must(PAPI_create_eventset(&set));
	change_options(set);
	puts("assigned");
	must(PAPI_assign_eventset_component(set, 0));
	change_options(set);
	discard(set);

	puts("running");
	set = set_of("PAPI_TOT_INS");
	must(PAPI_start(set));
	change_options(set);
	must(PAPI_stop(set, (long long[1]){ 0 }));
	puts("stopped");
	change_options(set);
	SHOW(PAPI_num_events(set));
	puts("cleaned up");
	must(PAPI_cleanup_eventset(set));
	show_options(set);
	puts("used again");
	must(PAPI_add_event(set, PAPI_TOT_INS));
	show_options(set);
}

static volatile int total;

static void *add_slowly(void *own)
{
	void *data = own;

	must(PAPI_get_thr_specific(PAPI_USR1_TLS, &data));
	if (data)
		return NULL;
	must(PAPI_set_thr_specific(PAPI_USR1_TLS, own));
	for (int i = 0; i < 20; i++) {
		int before;

		must(PAPI_lock(PAPI_USR2_LOCK));
		before = total;
		usleep(100);
		total = before + 1;
		must(PAPI_unlock(PAPI_USR2_LOCK));
	}
	must(PAPI_get_thr_specific(PAPI_USR1_TLS, &data));
	return data;
}

static void threads(void)
{
	pthread_t ids[2];
	char own[2];
	void *data;

	must(PAPI_thread_init(pthread_self));
	SHOW(PAPI_lock(-1));
	SHOW(PAPI_unlock(99));
	SHOW(PAPI_set_thr_specific(-1, NULL));
	SHOW(PAPI_get_thr_specific(9, &data));
	SHOW(PAPI_set_thr_specific(PAPI_USR1_TLS, &option));
	SHOW(PAPI_get_thr_specific(PAPI_USR2_TLS, &data));
	SHOW(!data);
	for (int i = 0; i < 2; i++)
		must(pthread_create(&ids[i], NULL, add_slowly, &own[i]));
	for (int i = 0; i < 2; i++) {
		must(pthread_join(ids[i], &data));
		SHOW(data == &own[i]);
	}
	SHOW(total);
	SHOW(PAPI_get_thr_specific(PAPI_USR1_TLS, &data));
	SHOW(data == &option);
	PAPI_shutdown();
	PAPI_library_init(PAPI_VER_CURRENT);
	SHOW(PAPI_get_thr_specific(PAPI_USR1_TLS, &data));
	SHOW(!data);
}

static void on_overflow(int set, void *address, long long events, void *context)
{
}

static void try_sampling(int set)
{
	static unsigned short buckets[64];
	PAPI_sprofil_t buffer = { buckets, sizeof(buckets), NULL, 2 };

	SHOW(PAPI_overflow(set, PAPI_TOT_INS, 1000000, 0, on_overflow));
	SHOW(PAPI_profil(buckets, sizeof(buckets), NULL, 2, set, PAPI_TOT_INS, 1000000, 0));
	SHOW(PAPI_sprofil(&buffer, 1, set, PAPI_TOT_INS, 1000000, 0));
	SHOW(PAPI_attach(set, getppid()));
	SHOW(PAPI_get_overflow_event_index(set, 0, (int[1]){ 0 }, (int[1]){ 1 }));
}

/* Only in these states does PAPI refuse too. */
static void sample(void)
{
	int set = PAPI_NULL;

	try_sampling(NO_SET);
	must(PAPI_create_eventset(&set));
	try_sampling(set);
	must(PAPI_add_event(set, PAPI_TOT_INS));
	must(PAPI_start(set));
	try_sampling(set);
}

int main(int argc, char **argv)
{
	before_initialising();
	PAPI_library_init(PAPI_VER_CURRENT);
	if (!strcmp(argv[1], "options"))
		options();
	else if (!strcmp(argv[1], "threads"))
		threads();
	else
		sample();
	return 0;
}
