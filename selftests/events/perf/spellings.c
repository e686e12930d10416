// SPDX-License-Identifier: MIT OR GPL-2.0-only
/*
 * Event lists against Debian's perf, by what each of the two asks of the kernel. Perf takes every
 * list here. upmc must mean the same by it, or refuse it for the reason that the test gives.
 */
#include <linux/perf_event.h>
#include <sys/mman.h>
#include <sys/mount.h>

#include <kselftest_harness.h>
#include <upmc/events.h>
#include <upmc/machine.h>

#include "machine.h"
#include "watch.h"
#include "workload.h"

#define LOG 9 /* see spy.c */
#define MAX_LISTS 400
#define MAX_NAME 128

/* No list has this event, so it shows where one ends in perf's requests. */
#define MARK "software/config=0xabc/"
#define MARK_CONFIG 0xabc

#ifdef __x86_64__
#define PMU "cpu"
#define RAW "c0"
#define LISTED "instructions"
#define VENDOR "inst_retired.any_p"
#else
#define PMU "armv8_pmuv3"
#define RAW "08"
#define LISTED "inst_retired"
#define VENDOR "inst_retired"
#endif

struct request {
	unsigned int type;
	unsigned long long config, config1, config2;
	int user, kernel, hypervisor, host, guest, idle, exclusive;
};

static struct list {
	char text[MAX_NAME];
	const char *refusal; /* a part of the reason, or NULL */
	const char *modes; /* the letters of its modifiers, or "" */
} lists[MAX_LISTS];
static size_t nr_lists;

static void add(const char *text, const char *modes, const char *refusal)
{
	if (nr_lists == MAX_LISTS)
		abort();
	snprintf(lists[nr_lists].text, MAX_NAME, "%s", text);
	lists[nr_lists].modes = modes;
	lists[nr_lists++].refusal = refusal;
}

/* The spy's lines go to the file that this gives. */
static FILE *begin_log(void)
{
	int fd = memfd_create("requests", 0);

	if (dup2(fd, LOG) != LOG)
		abort();
	return fdopen(fd, "r");
}

static bool read_request(FILE *log, struct request *r)
{
	char line[256];

	if (!fgets(line, sizeof(line), log))
		return false;
	// NOLINTNEXTLINE(cert-err34-c)
	return sscanf(line, "%u %llx %llx %llx %d %d %d %d %d %d %d", &r->type, &r->config,
		      &r->config1, &r->config2, &r->user, &r->kernel, &r->hypervisor, &r->host,
		      &r->guest, &r->idle, &r->exclusive) == 11;
}

static bool is_mark(const struct request *request)
{
	return request->type == PERF_TYPE_SOFTWARE && request->config == MARK_CONFIG;
}

static int exec_perf(void *unused)
{
	const char *argv[4 * MAX_LISTS + 16] = { "perf", "stat", "-o", "/dev/null", "-e", MARK };
	size_t nr = 6;

	for (size_t i = 0; i < nr_lists; i++) {
		argv[nr++] = "-e";
		argv[nr++] = lists[i].text;
		argv[nr++] = "-e";
		argv[nr++] = MARK;
	}
	argv[nr] = "true";
	setenv("SPY_GRANTS_ALL", "1", 1);
	return execvp("perf", (char **)argv);
}

/* Gives what a set of one event asks for, or false if this CPU cannot count that. */
static bool ask_as_upmc(const char *name, struct request *request)
{
	const struct upmc_opts opts = { sizeof(opts), .backend = UPMC_BACKEND_PERF };
	FILE *log = begin_log();
	struct upmc_set *set;
	int err = upmc_open(&set, name, &opts);
	bool found;

	upmc_close(set);
	rewind(log);
	found = read_request(log, request);
	fclose(log);
	return found && !err;
}

/* The core's PMU has a number of its own on Arm, and takes raw events too. */
static unsigned int plain_type(unsigned int type)
{
	struct upmc_pmu_info pmu = { .size = sizeof(pmu) };

	if (!upmc_core_pmu(0, &pmu) && type == pmu.type)
		return PERF_TYPE_RAW;
	return type;
}

static bool has_selector(const char *name, const struct request *theirs)
{
	struct upmc_encoding ours = { .size = sizeof(ours) };

	if (upmc_event_encode(name, &ours))
		return false;
	return plain_type(ours.type) == plain_type(theirs->type) && ours.config == theirs->config &&
	       ours.config1 == theirs->config1 && ours.config2 == theirs->config2;
}

/*
 * The two have their own defaults for what a name leaves open: perf 6.1 counts all modes, and no
 * virtual machine. So those are compared only if @modes speak of them.
 */
static bool has_modes(const char *name, const char *modes, const struct request *theirs)
{
	struct request ours;

	if (!ask_as_upmc(name, &ours))
		return !*modes;
	if (strpbrk(modes, "uk") && (ours.user != theirs->user || ours.kernel != theirs->kernel))
		return false;
	if (strchr(modes, 'h') && !ours.hypervisor)
		return false;
	if (strpbrk(modes, "GH") && ours.guest != theirs->guest)
		return false;
	return ours.host == theirs->host && ours.idle == theirs->idle &&
	       ours.exclusive == theirs->exclusive;
}

/* Gives what is wrong with upmc's reading of @list, or NULL. */
static const char *fault_in(const struct list *list, const struct request *theirs, int nr_theirs)
{
	const char *fault = NULL;
	char **names;
	int nr = upmc_events_split(list->text, &names);

	if (nr < 0 && list->refusal && strstr(upmc_errmsg(), list->refusal))
		return NULL;
	if (nr < 0)
		return upmc_errmsg();
	if (list->refusal)
		fault = "it is taken";
	else if (nr != nr_theirs)
		fault = "it has another number of events";
	for (int i = 0; !fault && i < nr; i++) {
		if (!has_selector(names[i], &theirs[i]))
			fault = "it is another event";
		else if (!has_modes(names[i], list->modes, &theirs[i]))
			fault = "it has other modes";
	}
	free(names);
	return fault;
}

/* Reads the requests up to the next mark. Gives their number, or -1 if there is no mark. */
static int read_list(FILE *log, struct request *requests)
{
	for (int nr = 0; nr < UPMC_MAX_EVENTS && read_request(log, &requests[nr]); nr++)
		if (is_mark(&requests[nr]))
			return nr;
	return -1;
}

static void compare_lists(struct __test_metadata *_metadata)
{
	struct request theirs[UPMC_MAX_EVENTS];
	FILE *log = begin_log();

	ASSERT_EQ(0, reap(spawn(exec_perf, NULL)));
	rewind(log);
	ASSERT_LE(0, read_list(log, theirs));
	for (size_t i = 0; i < nr_lists; i++) {
		int nr = read_list(log, theirs);
		const char *fault;

		ASSERT_LE(0, nr);
		fault = fault_in(&lists[i], theirs, nr);
		EXPECT_FALSE(fault) TH_LOG("%s: %s", lists[i].text, fault);
	}
	printf("# %zu lists\n", nr_lists);
	fflush(stdout);
	fclose(log);
}

static const char *refusal_of(const char *letters)
{
	if (strchr(letters, 'I'))
		return "idle time";
	if (strchr(letters, 'e'))
		return "shares the PMU";
	if (strchr(letters, 'h') && !strchr(letters, 'k'))
		return "hypervisor only as a part of kernel mode";
	if (strchr(letters, 'G') && !strchr(letters, 'H'))
		return "virtual machines apart from their host";
	return NULL;
}

static void add_modified(const char *start, const char *letters)
{
	char text[MAX_NAME];

	snprintf(text, sizeof(text), "%s%s", start, letters);
	add(text, strdup(letters), refusal_of(letters));
}

/* Tries each of perf's letters after @start, alone and in pairs. */
static void compare_modifiers(struct __test_metadata *_metadata, const char *start)
{
	static const char all[] = "ukhpPGHSDIWe";

	nr_lists = 0;
	for (const char *first = all; *first; first++) {
		add_modified(start, (char[]){ *first, '\0' });
		for (const char *second = first + 1; *second; second++)
			add_modified(start, (char[]){ *second, *first, '\0' });
	}
	add_modified(start, "ukh");
	add_modified(start, "uppp");
	add_modified(start, "ukhGHDWS");
	compare_lists(_metadata);
}

TEST(modifiers_after_a_name)
{
	compare_modifiers(_metadata, "instructions:");
	compare_modifiers(_metadata, "page-faults:");
	compare_modifiers(_metadata, "r" RAW ":");
	compare_modifiers(_metadata, VENDOR ":");
}

TEST(modifiers_after_terms)
{
	compare_modifiers(_metadata, PMU "/event=0x" RAW "/");
	compare_modifiers(_metadata, "cycles/name=c/");
}

TEST(modifiers_after_a_group)
{
	compare_modifiers(_metadata, "{cycles," PMU "/" LISTED "/}:");
}

/* Adds the words that @command prints. */
static void add_printed(struct __test_metadata *_metadata, const char *command)
{
	FILE *pipe = popen(command, "r"); // NOLINT(cert-env33-c)
	char name[MAX_NAME];

	while (fscanf(pipe, "%127s", name) == 1) {
		if (!strcmp(name, "dummy") || !strcmp(name, "bpf-output"))
			add(name, "", "counts nothing");
		else if (strstr(name, "total-slots") || strstr(name, "recovery-bubbles"))
			add(name, "", "by a factor");
		else
			add(name, "", NULL);
	}
	ASSERT_EQ(0, pclose(pipe));
}

TEST(every_name_that_perf_lists)
{
	add_printed(
		_metadata,
		"SPY_GRANTS_ALL=1 perf list --raw-dump hw sw cache 9>/dev/null | xargs -n 1 | grep -v _time");
	ASSERT_LT(50, nr_lists);
	add_printed(_metadata, "ls /sys/bus/event_source/devices/" PMU
			       "/events | grep -vF . | sed 's|.*|" PMU "/&/ " PMU "/&,name=n/|'");
	compare_lists(_metadata);
}

TEST(every_word_for_a_cache)
{
	/* clang-format off */
	static const char *const caches[] = {
		"L1-dcache", "l1-d", "l1d", "L1-data", "L1-icache", "l1-i", "l1i", "L1-instruction",
		"LLC", "L2", "dTLB", "d-tlb", "Data-TLB", "iTLB", "i-tlb", "Instruction-TLB",
		"branch", "bpu", "btb", "bpc", "node",
	};
	static const char *const endings[] = {
		"-load", "-read", "-refs", "-Reference", "-ops", "-access", "-miss", "-misses-loads",
	};
	static const char *const of_data[] = {
		"l1d-write", "l1d-stores-miss", "l1d-prefetches", "l1d-speculative-read",
		"l1d-speculative-load-misses",
	};
	/* clang-format on */

	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		add(caches[i], "", "-loads\"");
		for (size_t j = 0; j < ARRAY_SIZE(endings); j++) {
			char text[MAX_NAME];

			snprintf(text, sizeof(text), "%s%s", caches[i], endings[j]);
			/* Perf takes its start for the generic event, and stumbles over the rest. */
			if (strcmp(text, "branch-misses-loads") != 0)
				add(text, "", NULL);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(of_data); i++)
		add(of_data[i], "", NULL);
	compare_lists(_metadata);
}

TEST(terms_and_groups)
{
	/* clang-format off */
	static const char *const taken[] = {
		"cycles,instructions,cs", "cpu-cycles,idle-cycles-frontend,faults,migrations",
		"r" RAW, "r00" RAW, PMU "/r" RAW "/", PMU "/r0x" RAW "/",
		PMU "/config=0x" RAW "/", PMU "/event=17/", PMU "/event=0x" RAW ",period=1000/",
		PMU "/event=0x" RAW ",name='a.b:k'/", PMU "/name=first,event=0x" RAW ",metric-id=m/",
		"cycles//", "instructions/period=1000/", "cs/name=switches/", "task-clock/period=9/",
		"L1-dcache-loads/name=loads/", "r" RAW "/name=raw/", VENDOR "/name=v/", VENDOR "//",
		"{cycles,instructions}", "{cycles},{instructions,faults},cs", "work{cycles,instructions}",
#ifdef __x86_64__
		"cpu/event=0xc2,umask=0x2,cmask=1,inv,edge/", "cpu/event=0x3c,any=1/",
		"cpu/instructions,cmask=2/", "uops_issued.any/cmask=1/", "uops_issued.any/cmask=1,inv/",
		"UOPS_ISSUED.ANY", "mem_load_retired.l1_miss/period=7,name=m/",
		"cpu/event=0xb7,umask=1,offcore_rsp=0x10001/", "cpu/config=0x1b7,config1=0x10001/",
#else
		PMU "/cpu_cycles,long/", "cpu_cycles/long=1/", "INST_RETIRED", "sw_incr",
#endif
	};
	/* clang-format on */

	for (size_t i = 0; i < ARRAY_SIZE(taken); i++)
		add(taken[i], "", NULL);
	add("{cycles:k,instructions:u}:u", "uk", NULL);
	add("{cycles:H,instructions:uH}:k", "ukH", NULL);
	add("{" VENDOR ":u}:e", "", "shares the PMU");
	add("cycles/config=1/", "", "a selector of its own");
	add("cycles/percore=1/", "", "the threads of a core");
	compare_lists(_metadata);
}

TEST(what_a_set_cannot_count)
{
	ASSERT_EQ(0, mount("none", "/sys/kernel/tracing", "tracefs", 0, NULL));
	add("sched:sched_switch", "", "tracepoints are left to perf");
	add("syscalls:sys_enter_read:u", "", "tracepoints are left to perf");
	add("mem:0x1000", "", "a breakpoint");
	add("mem:0x1000/8:w", "", "a breakpoint");
	add("1:2", "", "perf's number for a PMU");
	add("software/config=2/", "", "no PMU of the CPU's cores");
	if (ON_X86) {
		add("topdown-total-slots", "", "by a factor");
		add("msr/tsc/", "", "no PMU of the CPU's cores");
		add("tsc", "", "belongs to the PMU \"msr\"");
	}
	compare_lists(_metadata);
	ASSERT_EQ(0, umount("/sys/kernel/tracing"));
}

/* It starts itself again under the spy. */
int main(int argc, char **argv)
{
	if (!getenv("LD_PRELOAD")) {
		setenv("LD_PRELOAD", "./spy.so", 1);
		return execv(argv[0], argv);
	}
	return test_harness_run(argc, argv);
}
