// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A kernel at EL2 needs another filter bit, and shares PMUSERENR with KVM's guests. */
#include <errno.h>
#include <fcntl.h>
#include <kselftest_harness.h>
#include <linux/kvm.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "machine.h"
#include "workload.h"

#define SYSCALLS 1000
/* Far fewer instructions than the kernel takes to get in and out. */
#define LEAST_PER_SYSCALL 50

static const struct upmc_opts from_module = { sizeof(from_module), .backend = UPMC_BACKEND_MODULE };

static __attribute__((noinline)) int count_syscalls(struct upmc_set *set, int nr, uint64_t *counts)
{
	uint64_t before[3];
	int i, err = upmc_read(set, before, 3);

	while (nr--)
		syscall(SYS_getppid);
	if (!err)
		err = upmc_read(set, counts, 3);
	for (i = 0; i < 3; i++)
		counts[i] -= before[i];
	return err;
}

TEST(only_kernel_counting_sees_el2)
{
	uint64_t counts[3], few[3], many[3];
	struct upmc_set *set;

	ASSERT_OK(upmc_open(&set, "instructions:u,instructions:k,instructions:uk", &from_module));
	/* This spans timer interrupts. */
	ASSERT_OK(measure_spin(set, 100000, counts, 3));
	EXPECT_COUNT(counts[0], 100000 * SPIN_LENGTH);
	EXPECT_GT(counts[1], 0);

	ASSERT_OK(count_syscalls(set, 1, few));
	ASSERT_OK(count_syscalls(set, 1 + SYSCALLS, many));
	EXPECT_LT(many[0] - few[0], SYSCALLS * LEAST_PER_SYSCALL);
	EXPECT_GT(many[1], SYSCALLS * LEAST_PER_SYSCALL);
	EXPECT_EQ(many[0] + many[1], many[2]);
	upmc_close(set);
}

#ifdef __aarch64__
#define STORE_X0_AT_X1 0xf9000020
#define WAIT_FOR_INTERRUPT 0xd503207f
#define BRANCH_BACK 0x17ffffff

/* Returns a virtual CPU that repeats one instruction at address 0, in read-only memory. */
static int make_vcpu(uint32_t instruction)
{
	uint32_t *code = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	struct kvm_userspace_memory_region memory = { .flags = KVM_MEM_READONLY,
						      .memory_size = getpagesize(),
						      .userspace_addr = (uintptr_t)code };
	int vcpu, vm = ioctl(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, 0);
	struct kvm_vcpu_init init;

	code[0] = instruction;
	code[1] = BRANCH_BACK;
	vcpu = ioctl(vm, KVM_CREATE_VCPU, 0);
	if (vcpu < 0 || ioctl(vm, KVM_SET_USER_MEMORY_REGION, &memory) ||
	    ioctl(vm, KVM_ARM_PREFERRED_TARGET, &init) || ioctl(vcpu, KVM_ARM_VCPU_INIT, &init))
		return -errno;
	return vcpu;
}

TEST(running_a_vcpu_loses_the_set)
{
	/* The store leaves the guest, for this process to emulate. */
	int vcpu = make_vcpu(STORE_X0_AT_X1);
	struct upmc_set *set;
	uint64_t count;

	ASSERT_GE(vcpu, 0);
	ASSERT_OK(upmc_open(&set, "instructions", &from_module));
	ASSERT_EQ(0, ioctl(vcpu, KVM_RUN, 0));
	EXPECT_ERROR(upmc_read(set, &count, 1), ESTALE, "virtual");

	ASSERT_OK(upmc_reset(set));
	ASSERT_OK(measure_spin(set, 1000, &count, 1));
	EXPECT_COUNT(count, 1000 * SPIN_LENGTH);
	upmc_close(set);
}

static void wake(int signal)
{
}

/* Sleeps within KVM_RUN, with a set open, until a signal comes. */
static int halt_in_guest(void *ready)
{
	int vcpu = make_vcpu(WAIT_FOR_INTERRUPT);
	struct upmc_set *set;
	uint64_t count;

	sigaction(SIGUSR1, &(struct sigaction){ .sa_handler = wake }, NULL);
	if (vcpu < 0 || upmc_open(&set, "instructions", &from_module))
		return 1;
	close(*(int *)ready);
	if (!ioctl(vcpu, KVM_RUN, 0) || errno != EINTR)
		return 2;
	return upmc_read(set, &count, 1) == -ESTALE ? 0 : 3;
}

static int read_counter(void *unused)
{
	bare_read();
	return 0;
}

/* KVM puts PMUSERENR back as it found it, after the module has switched the thread out. */
TEST(a_sleeping_vcpu_leaves_no_access_behind)
{
	int ready[2];
	pid_t runner;
	char none;

	ASSERT_EQ(0, pipe(ready));
	runner = spawn(halt_in_guest, &ready[1]);
	close(ready[1]);
	ASSERT_EQ(0, read(ready[0], &none, 1));
	usleep(200000);

	EXPECT_EQ(-SIGILL, reap(spawn(read_counter, NULL)));
	kill(runner, SIGUSR1);
	EXPECT_EQ(0, reap(runner));
}
#endif

TEST_HARNESS_MAIN
