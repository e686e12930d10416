// SPDX-License-Identifier: MIT OR GPL-2.0-only
// suspend HOW: has regions in coroutines in that way, or in objects that are like them.
#include <coroutine>
#include <functional>
#include <map>
#include <thread>
#include <vector>

#include <upmc.hpp>

#include "pages.h"

#define APART __attribute__((noinline))

namespace
{

// It starts when it is first resumed.
struct task : std::coroutine_handle<> {
	struct promise_type {
		task get_return_object()
		{
			return { std::coroutine_handle<promise_type>::from_promise(*this) };
		}
		std::suspend_always initial_suspend()
		{
			return {};
		}
		std::suspend_never final_suspend() noexcept
		{
			return {};
		}
		void return_void()
		{
		}
		void unhandled_exception()
		{
		}
	};
};

APART task job(const char *name)
{
	upmc::region region(name);

	fault_hundreds(1);
	co_await std::suspend_always{};
}

APART void resume_all(const std::vector<task> &tasks)
{
	for (const task &next : tasks)
		next.resume();
}

APART void after()
{
	UPMC_REGION("after");

	fault_hundreds(1);
}

// Every resumption comes from the same place, so nothing tells that it ever was suspended.
void alone()
{
	std::vector<task> tasks = { job("a") };
	volatile int rounds = 2;

	for (int i = 0; i < rounds; i++) {
		resume_all(tasks);
		fault_hundreds(5);
	}
}

void nested()
{
	task a = job("a"), b = job("b");

	resume_all({ a, b, b, a });
	after();
}

void many()
{
	std::vector<task> tasks(300);

	for (task &next : tasks)
		next = job("a");
	resume_all(tasks);
	after();
	resume_all(tasks);
}

void moved()
{
	task a = job("a");

	resume_all({ a });
	std::thread([a] { a.resume(); }).join();
	after();
}

struct wrapper {
	APART explicit wrapper(const char *name) : region(name)
	{
	}
	upmc::region region;
};

APART std::unique_ptr<upmc::region> begin_on_heap()
{
	return std::make_unique<upmc::region>("heap");
}

APART void begin_static()
{
	static upmc::region region("static");
}

void objects()
{
	begin_static();
	auto on_heap = begin_on_heap();
	wrapper on_stack("wrapped");

	after();
}

} // namespace

int main(int argc, char **argv)
{
	const std::map<std::string, std::function<void()>> ways = {
		{ "alone", alone }, { "nested", nested },   { "many", many },
		{ "moved", moved }, { "objects", objects },
	};

	ways.at(argv[argc - 1])();
}
