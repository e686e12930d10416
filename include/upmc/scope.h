/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/*
 * What UPMC_REGION() is made of, and the two switches for regions. <upmc.h> includes this. It is
 * compiled into programs, so the meaning of everything here is frozen.
 */
#ifndef UPMC_SCOPE_H
#define UPMC_SCOPE_H

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The first region call that reaches the library sets this, if UPMC_REGIONS says so. */
extern bool upmc_regions_off;

/* Gives a spelling of @name that lasts as long as the process, or NULL if no region began. */
const char *upmc_region_enter(const char *name);
/* Also ends the regions that were left open within it. */
void upmc_region_leave(const char *name);

#define UPMC_SCOPE_OBJECT (1U << 0) /* the variable may outlive the function that begins it */
#define UPMC_SCOPE_MAY_SUSPEND (1U << 1) /* if it is not on the stack, a coroutine may hold it */

/*
 * The same, for a scope that keeps the result in the @variable at this address. With the canonical
 * @frame address of its function and the return address into its @caller, later region calls can
 * tell that a longjmp() or a suspension has left the scope.
 */
const char *upmc_region_enter_scope(const char *name, uintptr_t variable, const void *frame,
				    const void *caller, unsigned int flags);
void upmc_region_leave_scope(const char *const *variable);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#ifdef UPMC_NO_REGIONS
/* Even without optimisation, nothing refers to the library. */
#define UPMC_IF_REGIONS(call, otherwise) ((void)name, otherwise)
#else
#define UPMC_IF_REGIONS(call, otherwise)                                                           \
	(__builtin_expect(__atomic_load_n(&upmc_regions_off, __ATOMIC_RELAXED), 0) ? (otherwise) : \
										     (call))
#endif

UPMC_ALWAYS_INLINE int upmc_region_begin_if_on(const char *name)
{
	return UPMC_IF_REGIONS(upmc_region_begin(name), 0);
}

UPMC_ALWAYS_INLINE int upmc_region_end_if_on(const char *name)
{
	return UPMC_IF_REGIONS(upmc_region_end(name), 0);
}

#define upmc_region_begin(...) upmc_region_begin_if_on(__VA_ARGS__)
#define upmc_region_end(...) upmc_region_end_if_on(__VA_ARGS__)

#if defined(__cpp_impl_coroutine) || defined(__cpp_coroutines)
#define UPMC_SCOPE_FLAGS UPMC_SCOPE_MAY_SUSPEND
#else
#define UPMC_SCOPE_FLAGS 0U
#endif

/* This is always inlined, so the built-ins are about the function that holds the scope. */
UPMC_ALWAYS_INLINE const char *upmc_scope_begin(const char *name, uintptr_t variable,
						unsigned int flags)
{
	(void)variable;
	(void)flags;
	return UPMC_IF_REGIONS(upmc_region_enter_scope(name, variable, __builtin_dwarf_cfa(),
						       __builtin_return_address(0), flags),
			       (const char *)0);
}

UPMC_ALWAYS_INLINE void upmc_scope_end(const char *const *variable)
{
#ifdef UPMC_NO_REGIONS
	(void)variable;
#else
	if (*variable)
		upmc_region_leave_scope(variable);
#endif
}

/* clang-format off */
#define UPMC_SCOPE_PLAIN(number, ...)                                                     \
	const char *const upmc_scope_##number                                             \
		__attribute__((__cleanup__(upmc_scope_end), __unused__)) =                \
		upmc_scope_begin((__VA_ARGS__), (uintptr_t)&upmc_scope_##number, UPMC_SCOPE_FLAGS)

#if defined(__cplusplus) || defined(__clang__) || defined(UPMC_NO_REGIONS)

/* C++ has no arrays of variable length, and clang frees the block's alloca() along with one. */
#define UPMC_SCOPE_WITH_SETJMP UPMC_SCOPE_PLAIN

#else

/*
 * A longjmp() within one function, inlined ones included, leaves no trace but the stack pointer.
 * Only an array of variable length moves that, so the variable is one where setjmp() is about.
 */
#define UPMC_SCOPE_WITH_SETJMP(number, ...)                                               \
	_Pragma("GCC diagnostic push")                                                    \
	_Pragma("GCC diagnostic ignored \"-Wvla\"")                                       \
	const char *upmc_variable_##number[upmc_scope_length()];                          \
	_Pragma("GCC diagnostic pop")                                                     \
	const char *const *const upmc_scope_##number                                      \
		__attribute__((__cleanup__(upmc_scope_end_in), __unused__)) =             \
		upmc_scope_begin_in(upmc_variable_##number, (__VA_ARGS__))
/* clang-format on */

/* Gives 1, without the compiler knowing it. */
UPMC_ALWAYS_INLINE unsigned int upmc_scope_length(void)
{
	unsigned int length = 1;

	__asm__("" : "+r"(length));
	return length;
}

UPMC_ALWAYS_INLINE const char *const *upmc_scope_begin_in(const char **variable, const char *name)
{
	*variable = upmc_scope_begin(name, (uintptr_t)variable, 0);
	return variable;
}

UPMC_ALWAYS_INLINE void upmc_scope_end_in(const char *const *const *variable)
{
	upmc_scope_end(*variable);
}

#endif

/* The guard of <setjmp.h> chooses where the macro is used. glibc makes it 1, and musl empty. */
#define UPMC_SCOPE_GUARD_1 UPMC_SCOPE_WITH_SETJMP
#define UPMC_SCOPE_GUARD_ UPMC_SCOPE_WITH_SETJMP
#define UPMC_SCOPE_GUARD__SETJMP_H UPMC_SCOPE_PLAIN
#define UPMC_SCOPE_PASTE(guard, ...) UPMC_SCOPE_GUARD_##guard(__VA_ARGS__)
#define UPMC_SCOPE_EXPAND(guard, ...) UPMC_SCOPE_PASTE(guard, __VA_ARGS__)
#define UPMC_SCOPE(...) UPMC_SCOPE_EXPAND(_SETJMP_H, __COUNTER__, __VA_ARGS__)

#endif /* UPMC_SCOPE_H */
