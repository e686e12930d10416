// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* What keeps this user from counting, or from counting cheaply, and what to do about it. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include <upmc/events.h>

#include "machine/child.h"
#include "machine/facts.h"

#define SECURE_BOOT_VARIABLE \
	"/sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c"

static void add(json_t *obstacles, const char *id, const char *problem, const char *remedy)
{
	json_array_append_new(obstacles, json_pack("{sssoss}", "id", id, "problem",
						   json_text(problem), "remedy", remedy));
}

static bool secure_boot_is_on(void)
{
	FILE *file = fopen(SECURE_BOOT_VARIABLE, "re");
	unsigned char bytes[5] = { 0 }; /* four of attributes, then the value */
	size_t size;

	if (!file)
		return false;
	size = fread(bytes, 1, sizeof(bytes), file);
	fclose(file);
	return size == sizeof(bytes) && bytes[4] == 1;
}

static const char *signature_problem(void)
{
	char line[64];

	if (secure_boot_is_on())
		return "Secure Boot is on, so the kernel rejects a module without a trusted signature.";
	if (read_line(line, sizeof(line), "/sys/kernel/security/lockdown") &&
	    !strstr(line, "[none]"))
		return "The kernel is locked down, as under Secure Boot, and rejects unsigned modules.";
	if (read_line(line, sizeof(line), "/sys/module/module/parameters/sig_enforce") &&
	    line[0] == 'Y')
		return "The kernel enforces signatures, as under Secure Boot, and rejects unsigned modules.";
	return NULL;
}

static void check_loading(json_t *obstacles)
{
	const char *signature = signature_problem();

	if (!access("/sys/module/upmc", F_OK)) {
		add(obstacles, "no-device",
		    "The module is loaded, but " UPMC_DEVICE " is missing here.",
		    "Give the container the device, as with \"--device " UPMC_DEVICE "\".");
		return;
	}
	add(obstacles, "not-loaded", "The upmc module is not loaded.",
	    "Run \"sudo modprobe upmc\". If that fails, \"sudo dmesg | grep upmc\" says why.");
	if (signature)
		add(obstacles, "secure-boot", signature,
		    "Install the module through DKMS, which signs it. Then run \"sudo mokutil --import /var/lib/dkms/mok.pub\" (on Ubuntu, /var/lib/shim-signed/mok/MOK.der), reboot, and enrol the key.");
}

static bool module_could_load(const struct facts *facts)
{
	if (UPMC_ARCH_PROTOCOL == UPMC_PROTOCOL_NONE)
		return false;
	return facts->nr_pmus || !(facts->machine.flags & UPMC_MACHINE_NEEDS_PERF_DRIVER);
}

static void check_module(json_t *obstacles, const struct facts *facts)
{
	if (facts->module_error == -EACCES)
		add(obstacles, "permission", "This user may not open " UPMC_DEVICE ".",
		    "Run \"sudo usermod -aG upmc $USER\" and log in again. Without the installed udev rule, only root may open it.");
	if (facts->module_error == -ENODEV && module_could_load(facts))
		check_loading(obstacles);
	if (counters_left_to_perf(facts) == 0)
		add(obstacles, "perf-starved",
		    "A set holds the lowest counter, so perf has no general counter for events that are not pinned.",
		    "Close a set; \"sudo upmc ps\" lists them. One that is opened again takes the highest free counters.");
	if (!facts->module_error && facts->module.flags & UPMC_INFO_SYSCTL_FAULTS)
		add(obstacles, "sysctl-faults",
		    "The module could not guard against writes to kernel.perf_user_access.",
		    "Do not write that setting while a set is open, or boot a kernel that has kprobes (Arm), or tracepoints and SMP (RISC-V).");
}

static bool perf_denies(const char *events)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .backend = UPMC_BACKEND_PERF };
	struct upmc_set *set;
	int err = upmc_open(&set, events, &opts);

	upmc_close(set);
	return err == -EACCES || err == -EPERM;
}

static void check_perf(json_t *obstacles, const struct facts *facts)
{
	bool denied = perf_denies("task-clock");

	if (denied && facts->paranoid > 2)
		add(obstacles, "paranoid",
		    "kernel.perf_event_paranoid denies this user the perf back end and all software events.",
		    "Run \"sudo sysctl kernel.perf_event_paranoid=2\", or 1 to count context switches too.");
	else if (denied)
		add(obstacles, "policy",
		    "A seccomp filter or security policy denies this process the perf back end and all software events.",
		    "Give the container CAP_PERFMON, as with \"--cap-add PERFMON\".");
	else if (perf_denies("context-switches"))
		add(obstacles, "paranoid",
		    "kernel.perf_event_paranoid denies this user context-switches and cpu-migrations.",
		    "Run \"sudo sysctl kernel.perf_event_paranoid=1\" if you need them.");

	if (facts->module_error && facts->nr_pmus && facts->user_access == 0)
		add(obstacles, "user-access",
		    "kernel.perf_user_access is 0, so each read through perf is a system call.",
		    "Use the module, or run \"sudo sysctl kernel.perf_user_access=1\".");
}

/* Only root may read the knob, but the module's refusal names it for anyone. */
static bool rdpmc_is_off(const struct facts *facts)
{
	const struct upmc_opts opts = { .size = sizeof(opts), .backend = UPMC_BACKEND_MODULE };
	struct upmc_set *set;
	int err;

	if (facts->rdpmc != NO_SETTING || facts->module_error)
		return facts->rdpmc == 0;
	err = upmc_open(&set, "cycles", &opts);
	upmc_close(set);
	return err == -EACCES;
}

static json_t *read_once(const void *unused)
{
	struct upmc_set *set;
	uint64_t cycles;

	if (!upmc_open(&set, upmc_default_events(1), NULL))
		upmc_read(set, &cycles, 1);
	upmc_close(set);
	return json_object();
}

static bool reads_fault(void)
{
	int signal;

	json_decref(run_in_child(read_once, NULL, &signal));
	return signal != 0;
}

json_t *find_obstacles(const struct facts *facts)
{
	json_t *obstacles = json_array();

	if (!facts->nr_pmus && facts->module_error == -ENODEV)
		add(obstacles, "no-pmu", "The kernel drives no PMU, as in most virtual machines.",
		    "Have the host pass its PMU on (QEMU: -cpu host,pmu=on), or use a bare-metal machine. \"ticks\" and the software events work without one.");
	check_module(obstacles, facts);
	if (rdpmc_is_off(facts))
		add(obstacles, "rdpmc",
		    "The rdpmc knob is 0, so the module refuses thread sets and each read through perf is a system call.",
		    "Run \"echo 1 | sudo tee /sys/bus/event_source/devices/cpu*/rdpmc\".");
	if (reads_fault())
		add(obstacles, "reads-fault", "Reading a counter from user mode kills the program.",
		    READS_FAULT_REMEDY);
	check_perf(obstacles, facts);
	return obstacles;
}
