// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Lists with metrics, the formulas in them, and their division into passes. */
#include <kselftest_harness.h>
#include <linux/perf_event.h>
#include <locale.h>
#include <math.h>

#include "metrics/passes.h"
#include "metric_file.h"
#include "workload.h"

static char text[2 * UPMC_MAX_LIST_BYTES];

/* Gives the events and then each formula, or the error message. */
static const char *planned(const char *list)
{
	static char all[4 * UPMC_MAX_LIST_BYTES];
	struct upmc_plan *plan;
	char *end;

	if (upmc_plan_open(&plan, list))
		return upmc_errmsg();
	end = stpcpy(all, plan->events);
	for (const struct upmc_pair *formula = plan->formulas; formula; formula = formula->next)
		end += sprintf(end, "; %s = %s", formula->key, formula->value);
	upmc_plan_close(plan);
	return all;
}

static int plan_error(const char *list)
{
	struct upmc_plan *plan;
	int err = upmc_plan_open(&plan, list);

	upmc_plan_close(plan);
	return err;
}

TEST(metrics_stand_where_events_do)
{
	EXPECT_STREQ("instructions,cycles; ipc = instructions / cycles", planned(" 'IPC', "));
	EXPECT_STREQ("cycles,instructions,ticks; ipc = instructions / cycles",
		     planned("cycles ipc;instructions,ticks,ipc"));
	EXPECT_STREQ("instructions:uk,cycles:uk; ipc:uk = instructions:uk / cycles:uk",
		     planned("ipc:ku"));
	EXPECT_STREQ("cycles,cycles,ticks:k", planned("cycles,cycles,{ticks}:k"));
	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	EXPECT_STREQ(
		"branch-misses,branches,instructions; branch.miss_rate = 100 * branch-misses / branches; branch.mpki = 1000 * branch-misses / instructions",
		planned("branch"));
}

TEST(formulas_are_read_as_people_type_them)
{
	EXPECT_STREQ("instructions,branch-misses,cycles; x = instructions - branch-misses - 1",
		     planned("x=Instructions-branch-misses-1,cycles"));
	EXPECT_STREQ(
		"instructions,cycles,ticks; a = max(1 / (instructions / cycles), 2e3); b = -(max(1 / (instructions / cycles), 2e3)) * time",
		planned("a = max(1/ipc,2e3) ticks b=-a*time"));
	EXPECT_STREQ("cpu/event=0x11,event=8/u,cycles:k; x = cpu/event=0x11,event=8/u / cycles:k",
		     planned("x=cpu/event=0x11,event=8/u/cycles:k"));
}

TEST(arithmetic_is_the_usual)
{
	static const char *const names[] = { "a", "a-b", "b", "zero" };
	static const double values[] = { 12, 100, 4, 0 };
	static const struct {
		const char *formula;
		double value;
	} cases[] = {
		{ "a - b - 1", 7 },
		{ "a-b - 1", 99 },
		{ "a / b / 2", 1.5 },
		{ "1 + a * b", 49 },
		{ "(1 + a) * -b", -52 },
		{ "min(a, b) + max(a, .5)", 16 },
		{ "zero / a", 0 },
		{ "a / zero", NAN },
		{ "zero / zero", NAN },
		{ "max(a / zero, 0)", NAN },
		{ "1 / (a / zero)", NAN },
		{ "a + missing", NAN },
		{ "a +", NAN },
		{ "a b", NAN },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		double value =
			upmc_formula_value(cases[i].formula, names, values, ARRAY_SIZE(names));

		EXPECT_TRUE(isnan(cases[i].value) ? isnan(value) : value == cases[i].value)
		TH_LOG("%s is %f", cases[i].formula, value);
	}
}

TEST(a_formula_without_a_value_has_a_reason)
{
	static const char *const names[] = { "a", "zero", "nil", "lost", "time" };
	static const double values[] = { 12, 0, 0, NAN, 0 };
	static const char *const cases[][2] = {
		{ "a / zero", "zero counted nothing" },
		{ "nil / a + 0 / zero", "zero counted nothing" },
		{ "a / (4 * zero * (1 + a))", "zero counted nothing" },
		{ "a / (zero + nil)", "zero counted nothing" },
		{ "a / min(a, nil)", "nil counted nothing" },
		{ "a / (a + zero - a)", "the formula divides by zero" },
		{ "a / time", "the time is zero" },
		{ "a / zero + lost", "lost was not counted" },
		{ "a / zero + (branch-misses)", "branch-misses was not counted" },
		{ "max(cpu/event=1,umask=2/u, a)", "cpu/event=1,umask=2/u was not counted" },
		{ "1e308 * a", "the value is too large" },
		{ "a ^ 2", "this version of upmc cannot read the formula" },
	};
	const size_t n = ARRAY_SIZE(names);
	char reason[UPMC_REASON_SIZE];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		EXPECT_TRUE(isnan(upmc_formula_value(cases[i][0], names, values, n)));
		EXPECT_STREQ(
			cases[i][1],
			upmc_formula_reason(reason, sizeof(reason), cases[i][0], names, values, n) ?:
				"a value");
	}
	EXPECT_STREQ("zero", upmc_formula_reason(reason, 5, "a / zero", names, values, n));
	EXPECT_EQ(NULL, upmc_formula_reason(reason, sizeof(reason), "zero / a + 0 / (a + nil)",
					    names, values, n));
	EXPECT_STREQ("zero", reason);
}

TEST(bad_formulas_name_their_fault)
{
	EXPECT_ERROR(plan_error("x="), EINVAL,
		     "\"x\": expected an event, a metric or a number at its end");
	EXPECT_ERROR(plan_error("x=(cycles"), EINVAL, "')'");
	EXPECT_ERROR(plan_error("x=cycles^2"), EINVAL, "an operator at \"^2\"");
	EXPECT_ERROR(plan_error("x=2cycles"), EINVAL, "a number");
	EXPECT_ERROR(plan_error("x=1/branch-mises"), ENOENT, "\"branch-misses\"");
	EXPECT_ERROR(plan_error("x = cs:kh - cs:kH"), EINVAL, "drop the h");
	EXPECT_ERROR(plan_error("cs:kH, x = cs:kh"), EINVAL, "drop the h");
	EXPECT_ERROR(plan_error("x=1,x=2"), EINVAL, "two formulas");
	EXPECT_ERROR(plan_error("time=1"), EINVAL, "cannot be named");
	EXPECT_ERROR(plan_error(" , "), EINVAL, "empty");
}

TEST(limits_are_stated)
{
	char *end = stpcpy(text, "x=");

	end = stpcpy(memset(end, '(', 31) + 31, "1");
	*(char *)(memset(end, ')', 31) + 31) = '\0';
	EXPECT_EQ(0, plan_error(text));
	memset(text + 2, '(', 2000);
	EXPECT_ERROR(plan_error(text), E2BIG, "32 deep");
	end = text;
	for (int i = 0; i < 65; i++)
		end += sprintf(end, "x%d=1,", i);
	EXPECT_ERROR(plan_error(text), E2BIG, "64 metrics");
	EXPECT_ERROR(
		plan_error(
			"a=1+1+1+1+1+1+1+1,b=a+a+a+a+a+a+a+a,c=b+b+b+b+b+b+b+b,d=c+c+c+c+c+c+c+c"),
		E2BIG, "4096 bytes");
}

TEST(the_deepest_formula_has_a_value)
{
	char *end = text;

	/* Each level leaves as many operands waiting as it can. */
	for (int i = 1; i < UPMC_MAX_FORMULA_DEPTH; i++)
		end = stpcpy(end, "1 + 1 * max(0, ");
	end = stpcpy(end, "1 + 1 * -1");
	for (int i = 1; i < UPMC_MAX_FORMULA_DEPTH; i++)
		end = stpcpy(end, ")");
	EXPECT_TRUE(upmc_formula_value(text, NULL, NULL, 0) == UPMC_MAX_FORMULA_DEPTH - 1);
}

TEST(a_metric_that_the_cpu_lacks_lists_those_that_it_has)
{
	setenv("UPMC_CPUID", "AuthenticAMD-21-1-0/cpu", 1);
	EXPECT_ERROR(plan_error("topdown"), EOPNOTSUPP,
		     "lacks the metric \"topdown\", and has ipc, branch");
	EXPECT_ERROR(plan_error("flops"), EOPNOTSUPP, "has ipc");
	EXPECT_EQ(NULL, strstr(strstr(upmc_errmsg(), "has ipc"), "flops"));
}

/* Gives the value of a metric whose event @zero counted nothing, and the others 1,000 each. */
static double value_without(const char *metric, const char *zero)
{
	double values[UPMC_MAX_EVENTS], value;
	struct upmc_plan *plan;

	if (upmc_plan_open(&plan, metric))
		return -1;
	for (size_t i = 0; i < plan->nr_events; i++)
		values[i] = strcmp(plan->names[i], zero) ? 1000 : 0;
	value = upmc_formula_value(plan->formulas->value, plan->names, values, plan->nr_events);
	upmc_plan_close(plan);
	return value;
}

TEST(a_count_that_may_truly_be_zero_gives_a_value)
{
	setenv("UPMC_CPUID", "GenuineIntel-6-5E-3/cpu", 1);
	EXPECT_TRUE(value_without("cache.l1d_miss_rate", "r0151") == 0);
	EXPECT_TRUE(value_without("branch.mpki", "branch-misses") == 0);
	EXPECT_TRUE(value_without("topdown.frontend", "r019c") == 0);
	EXPECT_TRUE(value_without("topdown.bad_speculation", "r010d") == 0);
	EXPECT_TRUE(isnan(value_without("topdown.backend", "r010e")));
}

static bool is_raw(const char *event)
{
	struct upmc_encoding encoding = { .size = sizeof(encoding) };

	return !upmc_event_encode(event, &encoding) && encoding.type == PERF_TYPE_RAW;
}

/* The kernel has drivers of their own for these. On Apple's cores, for one, event 2 is cycles. */
TEST(arms_event_numbers_are_not_used_on_cores_with_other_numbers)
{
	static const char *const ids[] = { "0x611f0231/apple_firestorm_pmu", "0x611f0320/cpu",
					   "0x410fb767/armv6_1176", "0x512f06f1/armv7_krait" };

	for (size_t i = 0; i < ARRAY_SIZE(ids); i++) {
		const struct upmc_metrics_entry *entry;
		struct upmc_metrics *metrics;

		setenv("UPMC_CPUID", ids[i], 1);
		ASSERT_OK(upmc_metrics_open(&metrics));
		for (size_t j = 0; (entry = upmc_metrics_get(metrics, j)); j++) {
			struct upmc_plan *plan;

			if (upmc_metrics_plan(&plan, metrics, j, 0))
				continue;
			for (size_t k = 0; k < plan->nr_events; k++) {
				EXPECT_FALSE(is_raw(plan->names[k]))
				TH_LOG("%s: %s counts %s", ids[i], entry->name, plan->names[k]);
			}
			upmc_plan_close(plan);
		}
		upmc_metrics_close(metrics);
		EXPECT_STREQ("cycles; PAPI_TOT_CYC = cycles", planned("PAPI_TOT_CYC"));
	}
}

TEST(a_refusal_names_what_to_ask_for_instead)
{
	setenv("UPMC_CPUID", "0x410fd0b1/cpu", 1);
	EXPECT_ERROR(plan_error("topdown.frontend"), EOPNOTSUPP, "topdown.frontend_cycles");
	EXPECT_ERROR(plan_error("cache.miss_rate"), EOPNOTSUPP, "cache.l1d_miss_rate");
	setenv("UPMC_CPUID", "AuthenticAMD-23-31-0/cpu", 1);
	EXPECT_ERROR(plan_error("cache.miss_rate"), EOPNOTSUPP, "perf.cache_miss_rate");
	EXPECT_ERROR(plan_error("L1-icache-loads"), EOPNOTSUPP, "counts wrongly");
}

TEST(a_file_adds_metrics_and_overrides_ours)
{
	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	use_file(
		"\ufeff# mine\r\ncpu mine = Mine-\r\ncpu other = Other\n[other mine+other]\nipc = 1\n[other mine]\nipc = 2 * _half # twice\r\n[]\n_half = ticks/2\nloop = loop + 1");
	EXPECT_STREQ("ticks; ipc = 2 * (ticks / 2)", planned("ipc"));
	EXPECT_ERROR(plan_error("loop"), E2BIG, "uses itself");
	use_file("a = 1\nb\n");
	EXPECT_ERROR(plan_error("ipc"), EINVAL, "line 2: expected NAME = FORMULA");
	setenv("UPMC_METRICS", "/nonesuch", 1);
	EXPECT_ERROR(plan_error("ipc"), EINVAL, "cannot read /nonesuch");
}

/* Gives the plan of "yes", which is 1 if the heading applies to this CPU, and else 0. */
static const char *under_heading(const char *heading)
{
	char content[256];

	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	sprintf(content, "cpu me = Mine\n%s\nyes = 1\n[]\nyes = 0\nCPU\tother = Other", heading);
	use_file(content);
	return planned("yes");
}

TEST(a_heading_is_read_as_people_type_it)
{
	static const char *const applying[] = { "[me]",	       "[ ME ]",      "[me, other]",
						"[other,me]",  "[other; me]", "[other | me]",
						"[me+!other]", "[! other]",   "[other\u00a0me] # a",
						"[ ]",	       "[zen4 me]" };
	static const char *const others[] = { "[other]",     "[other+me]",  "[other + me]",
					      "[me +other]", "[me+ other]", "[!me]" };

	for (size_t i = 0; i < ARRAY_SIZE(applying); i++) {
		EXPECT_STREQ("; yes = 1", under_heading(applying[i])) TH_LOG("%s", applying[i]);
	}
	for (size_t i = 0; i < ARRAY_SIZE(others); i++) {
		EXPECT_STREQ("; yes = 0", under_heading(others[i])) TH_LOG("%s", others[i]);
	}
}

TEST(a_line_that_could_never_apply_is_an_error)
{
	static const char *const cases[][2] = {
		{ "[em]", "line 2: no line \"cpu NAME = PATTERN\" defines \"em\"" },
		{ "[me othre]", "defines \"othre\"" },
		{ "[me and other]", "defines \"and\"" },
		{ "[me & other]", "line 2: expected a heading" },
		{ "[me!other]", "line 2: expected a heading" },
		{ "[me+]", "line 2: the heading has no name after" },
		{ "[me", "line 2: a heading ends with" },
		{ "[me] [other]", "line 2: a heading ends with" },
		{ "cpu a = \"Mine\"", "line 2: a pattern for CPU IDs has no spaces or quotation" },
		{ "cpu a = Other | Mine", "line 2: a pattern for CPU IDs has no spaces" },
		{ "cpu a = (", "line 2: \"(\" is not a regular expression" },
		{ "time = 1", "line 2: that name stands for the elapsed time" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		under_heading(cases[i][0]);
		EXPECT_ERROR(plan_error("yes"), EINVAL, cases[i][1]);
	}
}

TEST(a_file_may_have_any_line_ends_and_spaces)
{
	static const char *const files[] = {
		"g.a = 1 # one\ng.b = 2\n",
		"g.a = 1 # one\r\ng.b = 2\r\n",
		"g.a = 1 # one\rg.b = 2\r",
		"\ufeffg.a\u00a0=\u00a01\n\ufeff\tg.b=2",
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		use_file(files[i]);
		EXPECT_STREQ("; g.a = 1; g.b = 2", planned("g"));
	}
	use_file("a = 1\r\n\rb");
	EXPECT_ERROR(plan_error("a"), EINVAL, "line 3");
}

TEST(several_lines_may_name_the_same_cpus)
{
	setenv("UPMC_CPUID", "Mine-1/cpu", 1);
	use_file("cpu mine = Other\ncpu mine = Mine\n[mine]\nyes = 1");
	EXPECT_STREQ("; yes = 1", planned("yes"));
}

TEST(a_users_names_leave_the_built_in_formulas_alone)
{
	char *own;

	setenv("UPMC_CPUID", "AuthenticAMD-25-11-0/cpu", 1);
	own = strdup(planned("topdown"));
	EXPECT_NE(NULL, strstr(own, "6 * cycles"));
	use_file("_slots = 4 * cycles\ncpu zen4 = Other\n[zen4]\nyes = 1\n[]\nyes = 0");
	EXPECT_STREQ(own, planned("topdown"));
	EXPECT_STREQ("; yes = 0", planned("yes"));
	free(own);
}

TEST(a_dash_for_a_formula_refuses_a_metric)
{
	use_file("g.a = - # it is broken here\ng.b = 1\nc = 2 * g.a");
	EXPECT_ERROR(plan_error("g.a"), EOPNOTSUPP, ": it is broken here");
	EXPECT_ERROR(plan_error("c"), EOPNOTSUPP, ": it is broken here");
	EXPECT_STREQ("; g.b = 1", planned("g"));
}

TEST(a_metric_within_another_keeps_its_precedence)
{
	use_file("one = page-faults\ntwo = page-faults-ticks\nthree = ticks-1");
	EXPECT_STREQ("page-faults,ticks; x = 2 * page-faults * (page-faults - ticks) * (ticks - 1)",
		     planned("x = 2 * one * two * three"));
}

TEST(a_misspelt_name_is_no_raw_event)
{
	EXPECT_ERROR(
		plan_error("reads = ticks, per = read / ticks"), ENOENT,
		"\"read\"; the nearest metric is \"reads\", and the raw event is written r0ead");
	EXPECT_ERROR(plan_error("reads = ticks, read:u"), ENOENT, "\"reads\"");
	EXPECT_ERROR(plan_error("ra = ticks, x = rb / ra"), ENOENT, "\"ra\"");
	EXPECT_ERROR(plan_error("x = READ2"), ENOENT, "write r0EAD2");
	EXPECT_ERROR(plan_error("{ticks,ref}"), ENOENT, "write r0ef");
	EXPECT_STREQ("r00c0,r1a,rca,r0ead; l1a = r00c0 + r1a + rca + r0ead; x = r1a",
		     planned("l1a = r00c0 + r1a + rca + r0ead, x = r1a"));
	EXPECT_STREQ("ticks; read = ticks; x = ticks", planned("read = ticks, x = read"));
}

TEST(a_list_may_define_a_name_with_a_dot)
{
	EXPECT_STREQ("; l2.rate = 5; x = 2 * 5", planned("l2.rate=5,x=2*l2.rate"));
	EXPECT_STREQ("ticks; cycles.per.tick = 5 / ticks; a.c = ticks",
		     planned("cycles.per.tick = 5 / ticks, a.c = ticks"));

	/* These are events with modifiers, as upmc_open() reads them. */
	EXPECT_STREQ("cycles.k=1", planned("cycles.k=1"));
	EXPECT_ERROR(plan_error("nonesuch.CMASK=1"), ENOENT, "unknown event");
	EXPECT_ERROR(plan_error("nonesuch.any.cmsk=1"), ENOENT, "unknown event");
}

static bool three_fit(const char *list, void *arg)
{
	int commas = 0;

	for (; *list; list++)
		commas += *list == ',';
	return commas < 3;
}

static const char *passes(const char *list)
{
	struct upmc_divider pass = { 0 };
	struct upmc_plan *plan;
	char *end = text;

	if (upmc_plan_open(&plan, list))
		return upmc_errmsg();
	while (upmc_plan_next_pass(plan, &pass, three_fit, NULL))
		end += sprintf(end, "%s ", pass.list);
	upmc_plan_close(plan);
	return text;
}

TEST(a_metrics_events_share_a_pass_if_they_can)
{
	EXPECT_STREQ("r1,r2,r3 r4 ", passes("r1,r2,r3,r4"));
	EXPECT_STREQ("r1,r2 r3,r4 ", passes("r1,r2,x=r3/r4"));
	EXPECT_STREQ("r1,r2,r3 r1,r4 ", passes("x=r1/r2,r3,y=r4/r1,r2"));
	EXPECT_STREQ("r1 r2,r3,r4 r5,r6 ", passes("r1,x=r2+r3+r4+r5,r6"));
}

TEST_HARNESS_MAIN
