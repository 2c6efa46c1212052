/* Run-time choice between builds of a kernel.
 *
 * A source in a kernel/ folder is compiled once for each CPU level, with WF_LEVEL set to the
 * level's name. It exports one table of functions, named WF_AT_LEVEL(table). */
#ifndef WF_BASE_CPU_H
#define WF_BASE_CPU_H

#include <wayfield/base.h>

#define WF_JOIN_(a, b) a##_##b
#define WF_JOIN(a, b) WF_JOIN_(a, b)
#define WF_AT_LEVEL(table) WF_JOIN(table, WF_LEVEL)

#define WF_DECLARE_KERNEL(type, table)                                                             \
    extern const type table##_baseline, table##_avx2, table##_avx512

/* A pointer to the table for a level other than WF_CPU_BEST. */
#ifdef __x86_64__
#define WF_KERNEL(table, cpu)                                                                      \
    ((cpu) == WF_CPU_AVX512 ? &table##_avx512                                                      \
     : (cpu) == WF_CPU_AVX2 ? &table##_avx2                                                        \
                            : &table##_baseline)
#else
#define WF_KERNEL(table, cpu) ((void)(cpu), &table##_baseline)
#endif

/* Gives the level that one stands for, or refuses it if the processor lacks it. */
wf_status wf_settle_cpu(wf_cpu asked, wf_cpu *level, wf_error *error);

/* For the one body behind several variants of a hot loop. */
#define WF_INLINE static inline __attribute__((always_inline))

#endif
