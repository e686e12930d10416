// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* /dev/upmc: takes the ioctls' arguments in and their results out. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "core.h"

static struct upmc_set **slot_of(struct file *file)
{
	return (struct upmc_set **)&file->private_data;
}

static struct upmc_set *set_of(struct file *file)
{
	/* Pairs with the release in upmc_set_create(). */
	return smp_load_acquire(slot_of(file));
}

/* No argument has grown yet, so each one's size is also the least that a caller may give. */
static int copy_argument(void *argument, size_t size, const void __user *from)
{
	u32 given;

	if (get_user(given, (const u32 __user *)from))
		return -EFAULT;
	if (given < size)
		return -EINVAL;
	if (given > PAGE_SIZE)
		return -E2BIG;
	return copy_struct_from_user(argument, size, from, given);
}

static int ioctl_info(void __user *user)
{
	struct upmc_core_type type;
	struct upmc_abi_info info;
	struct upmc_set *set;
	unsigned long id;
	unsigned int i;
	int err;

	err = copy_argument(&info, sizeof(info), user);
	if (err)
		return err;

	type = upmc_topology_common(&upmc_topology, upmc_topology_all(&upmc_topology));
	info = (struct upmc_abi_info){
		.size = info.size,
		.version = UPMC_ABI_VERSION,
		.protocol = upmc_pmu.protocol,
		.nr_core_types = upmc_topology.nr,
		.counters = type.counters,
	};
	for (i = 0; i < UPMC_NR_GENERIC; i++) {
		struct upmc_counter counter = { .event = { i, UPMC_EVENT_USER } };

		if (!upmc_pmu.encode(&counter, &type))
			info.generic |= BIT(i);
	}

	mutex_lock(&upmc_lock);
	upmc_pmu.info(&info);
	upmc_counters_info(&info);
	xa_for_each(&upmc_sets, id, set)
		info.nr_sets++;
	mutex_unlock(&upmc_lock);
	return copy_to_user(user, &info, sizeof(info)) ? -EFAULT : 0;
}

static int ioctl_create(struct file *file, void __user *user)
{
	struct upmc_abi_create request;
	int err;

	err = copy_argument(&request, sizeof(request), user);
	if (err)
		return err;
	request.refusal = UPMC_REFUSAL_NONE;
	request.culprit = 0;
	request.nr_free = 0;
	err = upmc_set_create(slot_of(file), &request);
	if (err && copy_to_user(user, &request, sizeof(request)))
		return -EFAULT;
	return err;
}

static noinline_for_stack int ioctl_read(struct upmc_set *set, void __user *user)
{
	struct upmc_abi_read result;
	int err;

	err = copy_argument(&result, sizeof(result), user);
	if (err)
		return err;
	if (result.flags & ~UPMC_READ_CONSUME)
		return -EINVAL;
	upmc_set_read(set, &result);
	if (copy_to_user(user, &result, sizeof(result)))
		return -EFAULT;
	if (result.flags & UPMC_READ_CONSUME && result.state == UPMC_STATE_COLLECTED)
		upmc_set_stop(set);
	return 0;
}

static noinline_for_stack int ioctl_collect(struct upmc_set *set, const void __user *user)
{
	struct upmc_abi_collect request;
	int err;

	err = copy_argument(&request, sizeof(request), user);
	if (err)
		return err;
	return request.flags ? -EINVAL : upmc_collect_begin(set, request.usec);
}

static int ioctl_set(struct upmc_set *set, unsigned int cmd, unsigned long arg)
{
	if (set->released)
		return -EBADFD;
	/* These two come first, since a set may count what they execute. */
	if (cmd == UPMC_IOC_START && !arg)
		return upmc_set_start(set);
	if (cmd == UPMC_IOC_STOP && !arg)
		return upmc_set_stop(set);
	if (cmd == UPMC_IOC_READ)
		return ioctl_read(set, (void __user *)arg);
	if (cmd == UPMC_IOC_COLLECT)
		return ioctl_collect(set, (const void __user *)arg);
	if (arg)
		return -EINVAL;
	if (cmd == UPMC_IOC_RESET)
		return upmc_set_reset(set);
	upmc_set_release(set);
	return 0;
}

static noinline_for_stack int ioctl_file(struct file *file, unsigned int cmd, unsigned long arg)
{
	switch (cmd) {
	case UPMC_IOC_INFO:
		return ioctl_info((void __user *)arg);
	case UPMC_IOC_CREATE:
		return ioctl_create(file, (void __user *)arg);
	case UPMC_IOC_OPEN_CYCLES:
		if (arg > 1)
			return -EINVAL;
		return capable(CAP_SYS_ADMIN) ? upmc_open_cycles(arg) : -EPERM;
	default:
		return -ENOTTY;
	}
}

static long upmc_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	struct upmc_set *set;
	int err;

	if (cmd < UPMC_IOC_RELEASE || cmd > UPMC_IOC_COLLECT)
		return ioctl_file(file, cmd, arg);

	set = set_of(file);
	if (!set)
		return -EBADFD;
	mutex_lock(&set->mutex);
	err = ioctl_set(set, cmd, arg);
	mutex_unlock(&set->mutex);
	return err;
}

static int upmc_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct upmc_set *set = set_of(file);

	if (!set)
		return -EBADFD;
	if (vma->vm_pgoff || vma_pages(vma) != 1)
		return -EINVAL;
	if (vma->vm_flags & VM_WRITE)
		return -EACCES;

	vm_flags_clear(vma, VM_MAYWRITE);
	/* Without VM_IO, madvise() could undo VM_DONTCOPY. */
	vm_flags_set(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP | VM_IO);
	return vm_insert_page(vma, vma->vm_start, virt_to_page(set->page));
}

static __poll_t upmc_poll(struct file *file, poll_table *wait)
{
	struct upmc_set *set = set_of(file);

	if (!set)
		return EPOLLERR;
	poll_wait(file, &set->waiters, wait);
	return READ_ONCE(set->state) == UPMC_STATE_COLLECTED ? EPOLLIN | EPOLLRDNORM : 0;
}

static int upmc_open(struct inode *inode, struct file *file)
{
	file->private_data = NULL;
	return nonseekable_open(inode, file);
}

static int upmc_release(struct inode *inode, struct file *file)
{
	if (file->private_data)
		upmc_set_free(file->private_data);
	return 0;
}

static const struct file_operations upmc_fops = {
	.owner = THIS_MODULE,
	.open = upmc_open,
	.release = upmc_release,
	.unlocked_ioctl = upmc_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = upmc_mmap,
	.poll = upmc_poll,
};

static struct miscdevice upmc_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "upmc",
	.fops = &upmc_fops,
	.mode = 0600,
};

int upmc_device_init(void)
{
	return misc_register(&upmc_device);
}

void upmc_device_exit(void)
{
	misc_deregister(&upmc_device);
}
