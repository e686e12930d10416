// SPDX-License-Identifier: MIT OR GPL-2.0-only
// upmc for C++11 and later: sets and regions that close themselves, and benchmarks from lambdas.
#ifndef UPMC_HPP
#define UPMC_HPP

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <system_error>

#include <upmc.h>
#include <upmc/bench.h>
#include <upmc/region.h>

namespace upmc
{

// A call that failed. For a call of the library, what() is the sentence of upmc_errmsg().
class error : public std::runtime_error {
public:
	explicit error(int err) : error(err, upmc_errmsg())
	{
	}

	error(int err, const char *message)
	    : std::runtime_error(message), code_(-err, std::generic_category())
	{
	}

	const std::error_code &code() const noexcept
	{
		return code_;
	}

private:
	std::error_code code_;
};

namespace detail
{

[[noreturn]] __attribute__((__cold__, __noinline__)) inline void fail(int err, const char *message)
{
#ifdef __cpp_exceptions
	throw error(err, message);
#else
	std::fprintf(stderr, "upmc: %s (error %d)\n", message, err);
	std::abort();
#endif
}

UPMC_ALWAYS_INLINE void check(int err)
{
	if (__builtin_expect(err, 0))
		fail(err, upmc_errmsg());
}

// A function of a benchmark may take the size, or nothing. Callers pass 0 as the last argument, so
// the overload with an int wins wherever f can take the size.
template <typename F> UPMC_ALWAYS_INLINE auto call(F &f, size_t n, int) -> decltype(void(f(n)))
{
	f(n);
}

template <typename F> UPMC_ALWAYS_INLINE void call(F &f, size_t, long)
{
	f();
}

} // namespace detail

template <size_t N> using counts = std::array<uint64_t, N>;

// Owns a set. A call that fails throws upmc::error, or aborts in a program without exceptions.
// Once it has been moved from, it has no set and no events, and the calls that need a set fail.
class set {
public:
	explicit set(const std::string &events, const upmc_opts *opts = nullptr)
	{
		upmc_set *opened;

		detail::check(upmc_open(&opened, events.c_str(), opts));
		set_.reset(opened);
	}

	upmc_set *get() const noexcept
	{
		return set_.get();
	}

	size_t size() const noexcept
	{
		if (!set_)
			return 0;
		return upmc_num_events(get());
	}

	// If GCC saw this nullptr, it would warn wherever a name is passed to printf().
	__attribute__((__noinline__)) const char *name(unsigned int i) const noexcept
	{
		if (!set_)
			return nullptr;
		return upmc_event_name(get(), i);
	}

	void start()
	{
		detail::check(upmc_start(owned()));
	}

	void stop()
	{
		detail::check(upmc_stop(owned()));
	}

	void reset()
	{
		detail::check(upmc_reset(owned()));
	}

	// The totals of the first N events.
	template <size_t N> __attribute__((__always_inline__)) counts<N> read() const
	{
		counts<N> totals;

		detail::check(upmc_read(owned(), totals.data(), N));
		return totals;
	}

	// What the first N events count during one call of f.
	template <size_t N, typename F> counts<N> measure(F &&f) const
	{
		upmc_set *const counting = owned();
		counts<N> sums = { {} };
		upmc_mark mark;

		detail::check(upmc_begin(counting, &mark, N));
		f();
		detail::check(upmc_end(counting, &mark, sums.data(), N));
		return sums;
	}

private:
	struct closer {
		void operator()(upmc_set *opened) const noexcept
		{
			upmc_close(opened);
		}
	};

	__attribute__((__always_inline__)) upmc_set *owned() const
	{
		if (__builtin_expect(!set_, 0))
			detail::fail(
				-EBADF,
				"this upmc::set has been moved from; assign another set to it first");
		return get();
	}

	std::unique_ptr<upmc_set, closer> set_;
};

// A region for as long as it lives, as UPMC_REGION() is. It never throws.
class region {
public:
	__attribute__((__always_inline__)) explicit region(const char *name) noexcept
	    : name_(upmc_scope_begin(name, reinterpret_cast<uintptr_t>(&name_),
				     flags(reinterpret_cast<uintptr_t>(this))))
	{
	}

	__attribute__((__always_inline__)) explicit region(const std::string &name) noexcept
	    : region(name.c_str())
	{
	}

	region(const region &) = delete;
	region &operator=(const region &) = delete;

	__attribute__((__always_inline__)) ~region()
	{
		upmc_scope_end(&name_);
	}

#if UPMC_SCOPE_FLAGS
	// A region made with "new" is off the stack, as one in a coroutine is. This tells them apart.
	template <typename... Place>
	static void *operator new(std::size_t size,
				  Place... place) noexcept(noexcept(::operator new(size, place...)))
	{
		newest() = ::operator new(size, place...);
		return newest();
	}

	static void operator delete(void *address) noexcept
	{
		::operator delete(address);
	}
#endif

private:
	__attribute__((__always_inline__)) static unsigned int flags(uintptr_t self) noexcept
	{
		if (UPMC_SCOPE_FLAGS == 0 || self != reinterpret_cast<uintptr_t>(newest()))
			return UPMC_SCOPE_OBJECT | UPMC_SCOPE_FLAGS;
		newest() = nullptr;
		return UPMC_SCOPE_OBJECT;
	}

	__attribute__((__always_inline__)) static void *&newest() noexcept
	{
		static thread_local void *address;

		return address;
	}

	const char *const name_;
};

// Measures body, which is compiled into the runner's loop. upmc_bench_result() returns any error.
template <typename Body> void run(upmc_bench *bench, const upmc_job &job, Body body)
{
	UPMC_BENCH_JOB(bench, job)
		detail::call(body, upmc_n, 0);
}

// The same, with a set-up before each sample that is not measured.
template <typename Setup, typename Body>
void run(upmc_bench *bench, upmc_job job, Setup setup, Body body)
{
	job.arg = &setup;
	job.setup = [](void *arg, size_t n) { detail::call(*static_cast<Setup *>(arg), n, 0); };
	run(bench, job, std::move(body));
}

// Either of those, for a job that has only a name.
template <typename... Functions>
void run(upmc_bench *bench, const std::string &name, Functions... functions)
{
	upmc_job job = upmc_job();

	job.size = sizeof(job);
	job.name = name.c_str();
	run(bench, job, std::move(functions)...);
}

// upmc_bench_main() for any function of a upmc_bench *, such as a lambda that captures.
template <typename F>
int bench_main(int argc, char **argv, F benchmarks, const upmc_bench_opts *opts = nullptr)
{
	static F *current;
	int status;

	current = &benchmarks;
	status = upmc_bench_main(argc, argv, opts, [](upmc_bench *bench) { (*current)(bench); });
	current = nullptr;
	return status;
}

} // namespace upmc

#endif // UPMC_HPP
