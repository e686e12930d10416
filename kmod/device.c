// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* /dev/upmc: takes the ioctls' arguments in and their results out. */
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/module.h>
#include <linux/poll.h>
#include <linux/uaccess.h>

#include "assign.h"
#include "create.h"
#include "device.h"
#include "encode.h"
#include "open_cycles.h"
#include "registry.h"

static struct upmc_set **slot_of(struct file *file)
{
	return (struct upmc_set **)&file->private_data;
}

static struct upmc_set *set_of(struct file *file)
{
	/* Pairs with the release in upmc_set_create(). */
	return smp_load_acquire(slot_of(file));
}

/* Copies in an argument that starts with its size, which must be at least @min_size. */
static int copy_in(void *argument, size_t size, size_t min_size, const void __user *from)
{
	u32 given;
	int err;

	if (get_user(given, (const u32 __user *)from))
		return -EFAULT;
	if (given < min_size)
		return -EINVAL;
	if (given > PAGE_SIZE)
		return -E2BIG;
	err = copy_struct_from_user(argument, size, from, given);
	/* Keep the size that was checked: user space may have changed it before the copy. */
	*(u32 *)argument = given;
	return err;
}

/* @last is the last member that every caller has. The later ones are optional. */
#define copy_argument(argument, last, from) \
	copy_in(argument, sizeof(*(argument)), offsetofend(typeof(*(argument)), last), from)

/* Copies back no more than the caller's version of the structure holds. */
static int copy_out(void __user *to, const void *result, size_t size, size_t callers_size)
{
	if (copy_to_user(to, result, min(size, callers_size)))
		return -EFAULT;
	return 0;
}

#define copy_result(to, result) copy_out(to, result, sizeof(*(result)), (result)->size)

static int ioctl_info(void __user *user)
{
	struct upmc_abi_info info;
	struct upmc_set *set;
	unsigned long id;
	int err;

	err = copy_argument(&info, name, user);
	if (err)
		return err;

	info = (struct upmc_abi_info){
		.size = info.size,
		.version = UPMC_ABI_VERSION,
		.protocol = upmc_pmu.protocol,
	};
	upmc_encode_info(&info);

	mutex_lock(&upmc_lock);
	upmc_pmu.info(&info);
	upmc_counters_info(&info);
	xa_for_each(&upmc_sets, id, set)
		info.nr_sets++;
	mutex_unlock(&upmc_lock);
	return copy_result(user, &info);
}

static int ioctl_create(struct file *file, void __user *user)
{
	struct upmc_abi_create request;
	int err;

	err = copy_argument(&request, nr_free, user);
	if (err)
		return err;
	request.refusal = UPMC_REFUSAL_NONE;
	request.culprit = 0;
	request.nr_free = 0;
	err = upmc_set_create(slot_of(file), &request);
	if (err) {
		if (copy_result(user, &request))
			return -EFAULT;
		return err;
	}
	/* The set exists now, so the call succeeds even if the cookie cannot be written. */
	if (request.size >= offsetofend(typeof(request), cookie))
		put_user(request.cookie, &((struct upmc_abi_create __user *)user)->cookie);
	return 0;
}

/* A caller may pass 0 in place of the set's cookie. */
static bool cookie_matches(const struct upmc_set *set, u64 cookie)
{
	return cookie == set->cookie || !cookie;
}

static int ioctl_release(struct upmc_set *set, unsigned long cookie)
{
	if (!cookie_matches(set, cookie))
		return -EINVAL;
	upmc_set_release(set);
	return 0;
}

static int ioctl_start(struct upmc_set *set, unsigned long cookie)
{
	if (!cookie_matches(set, cookie))
		return -EINVAL;
	return upmc_set_start(set);
}

static int ioctl_stop(struct upmc_set *set, unsigned long cookie)
{
	if (!cookie_matches(set, cookie))
		return -EINVAL;
	upmc_set_stop(set);
	return 0;
}

static int ioctl_reset(struct upmc_set *set, unsigned long cookie)
{
	if (!cookie_matches(set, cookie))
		return -EINVAL;
	return upmc_set_reset(set);
}

static int ioctl_read(struct upmc_set *set, unsigned long arg)
{
	void __user *user = (void __user *)arg;
	struct upmc_abi_read result;
	int err;

	err = copy_argument(&result, values, user);
	if (err)
		return err;
	if (result.flags & ~UPMC_READ_CONSUME || !cookie_matches(set, result.cookie))
		return -EINVAL;
	upmc_set_read(set, &result);
	if (copy_result(user, &result))
		return -EFAULT;
	if (result.flags & UPMC_READ_CONSUME && result.state == UPMC_STATE_COLLECTED)
		upmc_set_stop(set);
	return 0;
}

static int ioctl_collect(struct upmc_set *set, unsigned long arg)
{
	const void __user *user = (const void __user *)arg;
	struct upmc_abi_collect request;
	int err;

	err = copy_argument(&request, usec, user);
	if (err)
		return err;
	if (request.flags || !cookie_matches(set, request.cookie))
		return -EINVAL;
	return upmc_collect_begin(set, request.usec);
}

static int ioctl_open_cycles(unsigned long mode)
{
	if (mode && mode != UPMC_OPEN_CYCLES_ON &&
	    mode != (UPMC_OPEN_CYCLES_ON | UPMC_OPEN_CYCLES_WRITABLE))
		return -EINVAL;
	if (!capable(CAP_SYS_ADMIN))
		return -EPERM;
	return upmc_open_cycles(mode);
}

/* Runs the @handler of an ioctl on the file's set, under the set's mutex. */
static int with_set(struct file *file, int (*handler)(struct upmc_set *set, unsigned long arg),
		    unsigned long arg)
{
	struct upmc_set *set = set_of(file);
	int err;

	if (!set)
		return -EBADFD;
	mutex_lock(&set->mutex);
	if (set->released)
		err = -EBADFD;
	else
		err = handler(set, arg);
	mutex_unlock(&set->mutex);
	return err;
}

static long upmc_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	switch (cmd) {
	case UPMC_IOC_INFO:
		return ioctl_info((void __user *)arg);
	case UPMC_IOC_CREATE:
		return ioctl_create(file, (void __user *)arg);
	case UPMC_IOC_RELEASE:
		return with_set(file, ioctl_release, arg);
	case UPMC_IOC_START:
		return with_set(file, ioctl_start, arg);
	case UPMC_IOC_STOP:
		return with_set(file, ioctl_stop, arg);
	case UPMC_IOC_RESET:
		return with_set(file, ioctl_reset, arg);
	case UPMC_IOC_READ:
		return with_set(file, ioctl_read, arg);
	case UPMC_IOC_COLLECT:
		return with_set(file, ioctl_collect, arg);
	case UPMC_IOC_OPEN_CYCLES:
		return ioctl_open_cycles(arg);
	default:
		return -ENOTTY;
	}
}

/*
 * A mapping holds the file, and so the page. It therefore needs neither a reference to the page nor
 * a reverse map, which a bare frame is spared.
 */
static int map_page(struct vm_area_struct *vma, struct page *page)
{
	if (UPMC_SLOW_TO_MAP_FRAMES)
		return vm_insert_page(vma, vma->vm_start, page);
	return remap_pfn_range(vma, vma->vm_start, page_to_pfn(page), PAGE_SIZE, vma->vm_page_prot);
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
	return map_page(vma, virt_to_page(set->page));
}

static __poll_t upmc_poll(struct file *file, poll_table *wait)
{
	struct upmc_set *set = set_of(file);

	if (!set)
		return EPOLLERR;
	poll_wait(file, &set->waiters, wait);
	if (READ_ONCE(set->state) == UPMC_STATE_COLLECTED)
		return EPOLLIN | EPOLLRDNORM;
	return 0;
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
	int err;

	err = misc_register(&upmc_device);
	if (err)
		pr_err("cannot register %s: error %d\n", UPMC_DEVICE, err);
	return err;
}

void upmc_device_exit(void)
{
	misc_deregister(&upmc_device);
}
